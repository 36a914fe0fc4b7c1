"""The ratio of a three-point function to the two-point functions of its source (i) and its sink (f):

    R = C3(tau) / Cf(ts) sqrt[ Ci(ts - tau) Cf(tau) Cf(ts) / (Cf(ts - tau) Ci(tau) Ci(ts)) ]

The root is 1 for equal ends. Far from both ends, R of a meson is <f|J|i> / (2 sqrt(Ei Ef)).
A wall source sums over its slice and a point source does not. So where one end alone is a wall, the root holds half of
the volume that C3 has or lacks.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from core_architecture.analysis.data import Data, members
from core_architecture.analysis.decay import Decay, folded, forward_slices
from core_architecture.analysis.findings import Finding, Unsupported
from core_architecture.analysis.fitting import require_samples
from core_architecture.analysis.spectrum import find_energy
from core_architecture.analysis.statistics import Array, Chain, Samples, resample
from core_architecture.analysis.symmetry import boosts, is_odd_baryon, mirror_image
from core_architecture.analysis.tree_level import projector_of
from core_architecture.analysis.valence import same_quarks
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.currents import dressing
from core_architecture.plan.ends import Sink, Source
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.gamma import P_MINUS, P_PLUS
from core_architecture.plan.kinds.three_point import ThreePoint
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.language import parse_spin


@dataclass(frozen=True)
class Norm:
    """An unpolarised two-point function."""

    measurement: TwoPoint
    data: Data
    values: Array
    """[configuration, t] for all t, and NaN where it was not kept."""
    parity: int
    """Of a baryon's projector, and the sign of its correlator."""


class Norms:
    """Finds the two-point functions that a ratio needs, among those of a run."""

    def __init__(self, two_points: list[tuple[TwoPoint, Data]], ensemble: Ensemble, chain: Chain) -> None:
        self.two_points, self.ensemble, self.chain = two_points, ensemble, chain
        self._forward: dict[str, Samples] = {}

    def of(self, m: ThreePoint, one: Data) -> tuple[Norm, Norm]:
        """Of the source and of the sink: the same object if the ends hold the same state."""
        made_of = members(one)
        if any(len(made_of[axis]) > 1 for axis in ("sink_operator", "source_operator", "p", "q")):
            raise Unsupported("No ratio: the result is a sum over operators or momenta.")
        (sink,), (source,), (p,), (q,) = (made_of[axis] for axis in ("sink_operator", "source_operator", "p", "q"))
        # In Tr[P <O_sink Obar_source>], P meets the source on its left and the sink on its right.
        projector = projector_of(m, made_of)
        before, after = (-1 if np.allclose(side, 0) else 1 for side in (P_PLUS @ projector, projector @ P_PLUS))
        if (sink, after) == (source, before) and not any(q):
            norm = self._find(m, sink, p, (m.source, m.sink), after)
            return norm, norm
        start = tuple(a - b for a, b in zip(p, q, strict=True))
        return self._find(m, source, start, (m.source,) * 2, before), self._find(m, sink, p, (m.sink,) * 2, after)

    def _find(self, m: ThreePoint, operator: str, p: Any, ends: tuple[Source | Sink, ...], parity: int) -> Norm:
        found, unpolarised = [], P_PLUS if parity > 0 else P_MINUS
        for two, data in self.two_points:
            projectors = [text for text in two.spin_projectors if np.allclose(parse_spin(text), unpolarised)]
            rows = {config: row for row, config in enumerate(data.axes["config"])}
            momentum = p if p in two.momenta or boosts(two) else tuple(-n for n in p)  # equal by parity
            if (
                (operator, operator) in two.operator_pairs
                and momentum in two.momenta
                and rows.keys() >= set(self.chain.configs)
                and _dressing(two.source, two.sink) == _dressing(*ends)
                and two.derivative_dressing(operator) == m.derivative_dressing(operator, ends[0] is m.source)
                and bool(projectors) == m.fermionic
                and two.spin == m.spin
                and same_quarks(two, m, operator, self.ensemble)
                and set(two.reduce) <= {"source", "hit"}
                and (two.gauge_fixing == m.gauge_fixing or all(end.local for end in ends))
            ):
                labels = {"sink_operator": operator, "source_operator": operator, "p": momentum}
                labels |= {"projector": projectors[0]} if projectors else {}
                one = data.select(**{axis: label for axis, label in labels.items() if axis in data.axes})
                values = np.full((self.chain.size, self.ensemble.dims[3]), np.nan, dtype=complex)
                values[:, one.axes["t"]] = one.values[[rows[config] for config in self.chain.configs]]
                found.append(Norm(two, one, values, parity))
        if not found:
            if not (ends[0].local or ends[0].quark_momenta) and any(p):
                raise Unsupported("No ratio: a wall source has no momentum, and p - q is not zero.")
            source, sink = (f"{'smeared ' * bool(end.smearing)}{end.shape}" for end in ends)
            projected = f" with P{'+-'[parity < 0]}" * m.fermionic
            raise Unsupported(
                f"No ratio: the run has no two-point function of `{operator}`{projected} at p = {p}, from a {source} "
                f"to a {sink}, with the same quarks, smearing, {'quark momenta, ' * bool(m.wall_momenta)}gauge "
                "and configurations. Add it to the plan."
            )
        return max(found, key=lambda norm: same_sources(norm.measurement, m))

    def forward(self, norm: Norm) -> Samples:
        """Without the state that runs backwards, which has no share in C3. A meson's is known, and is divided out.
        A baryon's has the other parity, so the slices that it reaches become NaN."""
        key = f"{norm.measurement.name} {members(norm.data)}"
        if key not in self._forward:
            samples, period = resample(norm.values.real), self.ensemble.dims[3]
            sign, _ = mirror_image(norm.measurement, members(norm.data), self.ensemble.boundary_sign)
            t = np.array(sorted(norm.data.axes["t"]), dtype=int)
            if norm.measurement.fermionic:
                clean = forward_slices(Decay(t, samples[:, t]), self.chain, period, is_odd_baryon(members(norm.data)))
                samples[:, ~np.isin(np.arange(period), clean.t)] = np.nan
            elif sign:
                require_samples(self.chain)
                fits = Finding("", "", self.chain, steering=norm.measurement.steering)
                energy = find_energy(fits, "", folded(t, samples[:, t], period, sign))
                if not energy:
                    raise Unsupported(
                        f"No ratio: `{norm.measurement.name}` gives no energy, which the removal of its backward "
                        "state needs."
                    )
                samples /= 1 + sign * np.exp(-energy.estimate.samples[:, None] * (period - 2 * np.arange(period)))
            self._forward[key] = samples
        return self._forward[key]

    def ratio(self, ends: tuple[Norm, Norm], three: Samples, tau: Array, t_seq: int) -> Samples:
        initial, final = (self.forward(norm) for norm in ends)
        if ends[0] is ends[1]:
            return three / final[:, [t_seq]]
        # Quotients of like with like, so that nothing underflows.
        quotient = final / initial * ends[0].parity * ends[1].parity
        at_source, at_sink = (not norm.measurement.source.local for norm in ends)
        volume = float(math.prod(self.ensemble.dims[:3])) ** (at_sink - at_source)
        root = np.sqrt(volume * quotient[:, tau] / quotient[:, t_seq - tau] * quotient[:, [t_seq]])
        return three / final[:, [t_seq]] * root


def _dressing(*ends: Source | Sink) -> list[Any]:
    return list(map(dressing, ends))


def same_sources(a: Correlator, b: Correlator) -> bool:
    first, second = ((m.source.positions, m.source.shift_seed, m.source.noise, m.sloppy) for m in (a, b))
    return first == second
