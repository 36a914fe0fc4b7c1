"""job.json: the numbers that a bundle's code leaves open, so that the same code runs on any lattice."""

import itertools
from dataclasses import dataclass
from typing import Any, Literal

from core_architecture import __version__
from core_architecture.plan.custom_code import code_of_step
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fingerprint import fingerprint, retracted_fingerprint
from core_architecture.plan.identity import digest, identity_of
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.plan.shape import Site
from core_architecture.plan.twists import mass_of

JOB_VERSION = 1
BYTES_PER_SITE = 144 * 16  # of a propagator


@dataclass(frozen=True)
class Layout:
    """How a job meets its machine. None of this changes a number beyond rounding."""

    grid: Site = (1, 1, 1, 1)
    mrhs: int = 12
    """Columns solved at once."""
    contractions: Literal["auto", "einsum"] = "auto"
    multigrid: bool = True


@dataclass(frozen=True)
class Cost:
    """Of one configuration."""

    solves: dict[str, int]
    """Of twelve columns each, by mass."""
    forward: int
    sequential: int
    peak_propagators: float
    """All fields that are alive at once, in propagators. A solve adds 4 mrhs / 12, and QUDA's own memory."""
    output_bytes: int
    sources: int
    site_flops: float
    """Of the contractions and of the work on gauge fields."""
    noise_solves: int = 0
    """Those of the forward solves that take volume noise, in up to twelve columns."""
    noise_columns: int = 0


def describe_job(plan: Plan, ensemble: Ensemble, layout: Layout, custom_code: str = "") -> dict[str, Any]:
    """`custom_code` is the text of custom.py, which decides the numbers of the custom measurements."""
    measurements = {m.name: _describe(m, ensemble, custom_code) for m in plan.measurements}
    quarks = dict.fromkeys(itertools.chain(*(m.quarks for m in plan.measurements)))
    blocks = {"light": [list(block) for block in ensemble.multigrid]} if layout.multigrid else {}
    identity = ("fingerprint", "positions", "shift_seed", "reduce")
    asked = [[name, *map(entry.get, identity), *_samples(entry)] for name, entry in measurements.items()]
    distilled = any("vectors" in entry for entry in measurements.values())  # its files record the links
    return {
        "version": JOB_VERSION,
        "generator": __version__,
        "digest": digest([asked, ensemble.gauge_fixed]),  # a new claim about the files has them read again
        "ensemble": ensemble.name,
        "dims": list(ensemble.dims),
        "t_boundary": ensemble.boundary_sign,
        "gauge_file": ensemble.gauge_file,
        "gauge_fixed": ensemble.gauge_fixed,
        "grid": list(layout.grid),
        "mrhs": layout.mrhs,
        "contractions": layout.contractions,
        "max_iterations": ensemble.max_iterations,
        "quarks": {
            name: ensemble.action(name).identity() | {"multigrid": blocks.get(mass_of(name)) or None} for name in quarks
        },
        **({"action_links": identity_of(ensemble.link_smearing)} if distilled else {}),
        "measurements": measurements,
        "configs": ensemble.configs,
        **({"folders": plan.folders} if plan.folders else {}),
    }


def _describe(m: Measurement, ensemble: Ensemble, custom_code: str) -> dict[str, Any]:
    """The order of the keys is under the seal."""
    axes = {axis: list(map(_as_json, labels)) for axis, labels in m.axes(ensemble.dims).items()}
    vacuum = {axis: list(map(_as_json, labels)) for axis, labels in m.vacuum_axes(ensemble.dims).items()}
    identity, retracted = fingerprint(m, ensemble), retracted_fingerprint(m, ensemble)
    return {
        "kind": m.kind,
        "fingerprint": digest([identity, code_of_step(custom_code, m.name)]) if m.own_code else identity,
        "masses": m.quarks,
        "gauge_fixing": m.gauge_fixing and m.gauge_fixing.identity() | {"max_steps": m.gauge_fixing.max_steps},
        "positions": axes.pop("source", []),
        "axes": axes,
        "reduce": dict(m.reduce),
        **m.parameters(),
        **({"vacuum_axes": vacuum} if vacuum else {}),
        **({"replaces": retracted} if retracted else {}),
    }


def _samples(entry: dict[str, Any]) -> list[Any]:
    """What says which samples there are, beside the positions. No fingerprint holds it."""
    found = entry["axes"].get("hit"), entry.get("exact_sources"), entry.get("exact_seed")
    return list(found) if any(found) else []


def _as_json(label: Any) -> Any:
    return list(label) if isinstance(label, tuple) else label
