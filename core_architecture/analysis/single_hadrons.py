"""The energies of the hadrons that make up the pairs of a basis, each from the mean over equivalent momenta."""

from dataclasses import replace
from typing import Any

from core_architecture.analysis.averaging import orbit
from core_architecture.analysis.data import Data, channels
from core_architecture.analysis.findings import Finding, Unsupported
from core_architecture.analysis.spectrum import find_energy
from core_architecture.analysis.statistics import Estimate
from core_architecture.analysis.study import Study
from core_architecture.analysis.two_point import TwoPointAnalysis
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.ends import Sink, Source
from core_architecture.plan.irreps.hadrons import operator_named
from core_architecture.plan.irreps.projection import Shell
from core_architecture.plan.kinds.distillation import Distillation
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.operators import Momentum


def view(m: Distillation) -> TwoPoint:
    """The two-point function that has the same symmetries."""
    shared = {key: getattr(m, key) for key in ("name", "reduce", "pairs", "projectors", "spin", "momenta", "line")}
    source, sink = (
        Source.model_construct(operators=m.source.operators),
        Sink.model_construct(operators=m.sink.operators),
    )
    return TwoPoint.model_construct(source=source, sink=sink, **shared)


class SingleHadrons:
    def __init__(self, finding: Finding, study: Study) -> None:
        self.chain, self.steering, self.study = finding.chain, finding.steering, study
        self.fitted: dict[Any, Estimate] = {}

    def of(self, shell: Shell) -> list[Estimate]:
        return [self.energy(name, p) for name, p in zip(shell.names, shell.momenta, strict=True)]

    def has(self, name: str) -> bool:
        return bool(self._measured(name, AT_REST))

    def energy(self, name: str, p: Momentum = AT_REST) -> Estimate:
        key = operator_named(name), orbit(p, self.study.ensemble.dims)
        if key not in self.fitted:
            self.fitted[key] = self._fit(name, p)
        return self.fitted[key]

    def _measured(self, name: str, p: Momentum) -> list[tuple[Any, Data]]:
        ends = [operator_named(name)] * 2
        distilled = [(m, data) for m, data in self.study.measured if hasattr(m, "vectors") and m.operators == ends]
        whole = [(m, data) for m, data in distilled if getattr(m, "diagrams", None) == ["all"] and "t" in data.axes]
        return [(m, data) for m, data in whole if data.axes["config"] == self.chain.configs and self._like(data, p)]

    def _like(self, data: Data, p: Momentum) -> list[int]:
        dims = self.study.ensemble.dims
        return [n for n, own in enumerate(data.axes.get("p", [])) if orbit(own, dims) == orbit(p, dims)]

    def _fit(self, name: str, p: Momentum) -> Estimate:
        what = f"the energy of one {name} with p^2 = {sum(n * n for n in p)}"
        if not (found := self._measured(name, p)):
            raise Unsupported(f"It needs {what}, from a distilled correlator on the same configurations.")
        m, data = found[0]
        if m.has_vacuum and m.sink.operators == [operator_named("f0")]:
            raise Unsupported(f"It needs {what}, which is not fitted beside a vacuum value.")
        rows, axis = self._like(data, p), list(data.axes).index("p")
        mean = data.values.take(rows, axis).mean(axis, keepdims=True)
        one = next(channels(replace(data, values=mean, axes=data.axes | {"p": [data.axes["p"][rows[0]]]}), "t"))
        fits = Finding(m.name, m.kind, self.chain, steering=self.steering.under(m.steering))
        decay = TwoPointAnalysis(fits, data, view(m), self.study.ensemble).decay(one, "re", "")
        if energy := find_energy(fits, "", decay):
            return energy.estimate
        raise Unsupported(f"It needs {what}. {fits.reason}")
