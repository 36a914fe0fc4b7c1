"""One measurement on many configurations, as a labelled array."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from core_architecture.analysis.observables import observables
from core_architecture.analysis.reweighting import Factors, relative_weights, reweighted
from core_architecture.analysis.statistics import MIN_FOR_ERRORS, Array, Chain, pyerrors
from core_architecture.analysis.symmetry import Members, Part, parts
from core_architecture.errors import Refusal
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.documents import suggest
from core_architecture.plan.measurement import Measurement

TIME_AXES = ("t", "tau")


@dataclass(frozen=True, repr=False)
class Data:
    """`values`, with the labels of each of its `axes`. The first axis is `config`."""

    values: Array
    axes: dict[str, list[Any]]
    _ensemble: str
    _measurement: Measurement | None = None
    _chosen: dict[str, Any] = field(default_factory=dict)
    _factors: Factors | None = None
    _short: dict[str, str] = field(default_factory=dict)
    """For reweighting. `load` leaves `values` as they are stored; in an analysis they are already reweighted."""

    def __repr__(self) -> str:
        return f"Data({', '.join(f'{axis}: {len(labels)}' for axis, labels in self.axes.items())})"

    def select(self, **labels: Any) -> Data:
        """Picks one label on each axis named, and drops that axis: `select(p=(0, 0, 1))`."""
        labels = {axis: tuple(label) if isinstance(label, list) else label for axis, label in labels.items()}
        if "config" in labels:
            labels["config"] = str(labels["config"])
        for axis, label in labels.items():
            if axis not in self.axes:
                raise Refusal(f"There is no axis `{axis}`.", suggest(axis, self.axes))
            if label not in self.axes[axis]:
                raise Refusal(f"The axis `{axis}` has no label {label!r}.", f"Its labels are {self.axes[axis]}.")
        index = tuple(values.index(labels[a]) if a in labels else slice(None) for a, values in self.axes.items())
        axes = {axis: values for axis, values in self.axes.items() if axis not in labels}
        return replace(self, values=self.values[index], axes=axes, _chosen=self._chosen | labels)

    def corr(self, part: Part | None = None) -> Any:
        """A `pyerrors.Corr` along the last axis, averaged over sources and hits, reweighted, and not folded.

        `part` is "re" or "im". By default it is the one that the symmetries leave.
        """
        names = list(self.axes)
        if len(names) < 2 or len(self.axes.get("config", [])) < MIN_FOR_ERRORS:
            raise Refusal(f"A Corr needs a time axis and {MIN_FOR_ERRORS} configurations.", "Use `values` instead.")
        if open_axes := [axis for axis in names[1:-1] if axis not in ("source", "hit") and len(self.axes[axis]) > 1]:
            raise Refusal(f"This holds many correlators, along {', '.join(open_axes)}.", "Pick one with `select`.")
        (one,) = channels(self, "source", "hit", names[-1])
        m = self._measurement
        choices = (part,) if part else parts(cast(Correlator, m), members(one)) if m and m.operators else ("re",)
        if not part and "sink_spin" in self._chosen:
            choices = ("re", "im")
        if choices not in (("re",), ("im",)):
            raise Refusal("The symmetries single out no part of this correlator.", 'Pass part="re" or part="im".')
        labels = self.axes[names[-1]]
        values = take(one.values, choices[0]).reshape(len(one.values), -1, len(labels)).mean(axis=1)
        slots = labels if names[-1] in (*TIME_AXES, "T") else range(len(labels))
        chain = chain_of(self)
        content = dict(zip(slots, observables(reweighted(values, chain.weights), chain, self._ensemble), strict=True))
        corr = pyerrors().Corr([np.array([content[n]]) if n in content else None for n in range(max(content) + 1)])
        corr.gamma_method()
        return corr


def chain_of(data: Data) -> Chain:
    """In a run, each name is a gauge file of its own. In an outside table it may be a source."""
    configs = data.axes["config"]
    return Chain(configs, data._measurement is None, relative_weights(data._factors, configs))


def with_factors(data: Data, factors: Factors | None) -> Data:
    return data if factors is None else replace(data, _factors=factors)


def for_analysis(data: Data) -> Data:
    """With values whose plain mean is the reweighted one."""
    return replace(data, values=reweighted(data.values, relative_weights(data._factors, data.axes["config"])))


def take(values: Array, part: Part) -> Array:
    return values.real if part == "re" else values.imag


def channels(data: Data, *kept: str) -> Iterator[Data]:
    """Each choice of labels on the axes other than `config` and those kept."""
    axes = {axis: labels for axis, labels in data.axes.items() if axis != "config" and axis not in kept}
    for labels in itertools.product(*axes.values()):
        yield data.select(**dict(zip(axes, labels, strict=True)))


def chosen(data: Data) -> dict[str, Any]:
    return data._chosen


def channel_name(whole: Data, one: Data, part: str = "") -> str:
    """The labels that tell a channel from the others of its measurement."""
    words = [
        label if axis == "observable" else f"{axis.removesuffix('_operator')} {whole._short.get(str(label), label)}"
        for axis, label in one._chosen.items()
        if len(whole.axes.get(axis, [])) > 1
    ]
    return ", ".join(filter(None, [*words, part.capitalize()]))


def members(data: Data) -> Members:
    """The operators, momenta and paths that a channel of a correlator is made of."""
    m = cast(Correlator, data._measurement)
    every: Members = {
        "sink_operator": m.sink.operators,
        "source_operator": m.source.operators,
        "projector": m.spin_projectors,
        "p": m.momenta,
        "displacement": m.line.paths if m.line else [],
        "current": m.insertions,
        "q": getattr(m, "transfers", []),
    }
    picked = dict(data._chosen)
    if m.pairs == "diagonal" and "sink_operator" in picked:
        picked["source_operator"] = m.source.operators[m.sink.operators.index(picked["sink_operator"])]
    return {axis: [picked[axis]] if axis in picked else list(labels) for axis, labels in every.items() if labels}
