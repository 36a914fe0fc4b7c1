"""A plan, an ensemble or a cluster as it enters a stored digest.

The keys that a model had at version 1 always count. Any later key counts only where it differs from its default, so
that a release which adds one leaves every stored digest as it was. Never change the table, or a later key's default.
"""

from typing import Any

from pydantic import BaseModel

_MEASUREMENT = "name kind notes auxiliary gauge_fixing reduce"
_CORRELATOR = f"{_MEASUREMENT} source sink pairs projectors spin momenta line times"
_QUEUE = "partition account qos constraint time"
# A model is known by its keys, and so may be renamed or moved.
_VERSION_1 = (
    "version request ensemble configs quarks measurements",
    _MEASUREMENT,
    _CORRELATOR,
    f"{_CORRELATOR} currents t_seq transfers",
    f"{_MEASUREMENT} links",
    f"{_MEASUREMENT} links planes",
    f"{_MEASUREMENT} links planes R T",
    f"{_MEASUREMENT} action step steps at observables",
    f"{_MEASUREMENT} description source propagators observables per_time_slice gauge_invariant",
    "shape positions shift_seed smearing",
    "shape operators smearing",
    "grid origin",
    "random seed",
    "width steps boost boosts links",
    "kind steps directions rho",
    "kind steps directions alpha",
    "kind steps directions alpha1 alpha2 alpha3",
    "paths links unit",
    "gauge tolerance max_steps",
    "mass kappa csw tolerance tuned",
    "version name dims t_boundary csw link_smearing masses gauge_file configs gauge_fixed beta spacing_fm multigrid "
    "tolerance max_iterations",
    _QUEUE,
    f"{_QUEUE} version name scheduler engine test nodes ranks_per_node threads memory_gb gpus_per_node gpu_request "
    "gpu_type gpu_memory_gb exclusive sbatch grid multigrid mrhs contractions modules environment preamble wrapper "
    "python launcher mpi launcher_args configs_per_task max_array_size max_queued max_running restarts "
    "max_local_minutes max_local_memory_gb",
)
_KEY_SETS = [set(keys.split()) for keys in _VERSION_1]


def frozen(model: BaseModel, exclude: Any = None) -> dict[str, Any]:
    """`exclude` is as in `model_dump`, and names no items of lists."""
    return _pruned(model, model.model_dump(mode="json", exclude=exclude))


def _pruned(value: Any, dump: Any) -> Any:
    if isinstance(value, BaseModel):
        keys = _counted(value)
        return {key: _pruned(getattr(value, key), item) for key, item in dump.items() if key in keys}
    if isinstance(value, dict):
        return {key: _pruned(item, dump[key]) for key, item in zip(dump, value.values(), strict=True)}
    if isinstance(value, list | tuple):
        return list(map(_pruned, value, dump))
    return dump


def _counted(model: BaseModel) -> set[str]:
    fields = type(model).model_fields
    known = [keys for keys in _KEY_SETS if keys <= fields.keys()]
    if "auxiliary" in fields:  # a kind that gains a key may come to hold all those of a smaller kind
        known = [max(known, key=len)]
    first = {"kind"}.union(*known)
    defaults = {key: field.get_default(call_default_factory=True) for key, field in fields.items()}
    return first | {key for key, default in defaults.items() if getattr(model, key) != default}
