"""Three-point functions in an outside file. One whose name ends in T15 holds tau = 0..15 for t_seq = 15.

Its ends are the two-point functions whose ground states give it its slope in tau and in t_seq.
"""

from __future__ import annotations

import itertools
import re

import numpy as np

from core_architecture.analysis.data import Data
from core_architecture.analysis.decay import Decay
from core_architecture.analysis.findings import Band, Finding, Plot, Quantity, Series, Unsupported
from core_architecture.analysis.fitting import require_samples, say_if_poor
from core_architecture.analysis.spectrum import STATES
from core_architecture.analysis.statistics import Array, Samples, resample
from core_architecture.analysis.transition import Threes, fit_transition
from core_architecture.analysis.two_point import larger_part

_NAME = re.compile(r"(.*?)[-_.]?(?:T|t_?se[pq])[-_=]?(\d{1,3})")
MAX_SLOPE, RIVAL = 0.15, 0.03
"""Of the logarithm of a ratio, for each slice: for the right ends, and between them and the next best."""
End = tuple[Finding, Decay]


def three_point_groups(correlators: dict[str, Data]) -> list[dict[int, str]]:
    """For each stem of a name, the correlators by t_seq. Without a two-point function beside them there are none."""
    groups: dict[str, dict[int, str]] = {}
    for name, data in correlators.items():
        if (found := _NAME.fullmatch(name)) and data.axes.get("t") == list(range(int(found[2]) + 1)):
            groups.setdefault(found[1], {})[int(found[2])] = name
    return list(groups.values()) if sum(map(len, groups.values())) < len(correlators) else []


def analyze_three_points(findings: dict[int, Finding], correlators: dict[str, Data], two_points: list[End]) -> None:
    """One matrix element from all t_seq, which each of their findings holds."""
    parts = {t_seq: larger_part(one, correlators[one.name].values) for t_seq, one in findings.items()}
    threes = {t_seq: (np.arange(t_seq + 1), resample(values)) for t_seq, values in parts.items()}
    first = next(iter(findings.values()))
    chain = first.chain
    for t_seq, finding in findings.items():
        finding.say(f"By its name and its length, it is a three-point function with t_seq = {t_seq}.")
        finding.plots.append(Plot("", "tau", "three-point function", [Series.of("", *threes[t_seq], finding.chain)]))
    try:
        require_samples(chain)
        if any(one.chain.configs != chain.configs for one in findings.values()):
            raise Unsupported("Its values of t_seq differ in their configurations.")
        usable = [end for end in two_points if _can_be_an_end(end, chain.configs)]
        source, sink = _ends(usable, threes, first.name)
        ends = [source[1]] if source is sink else [source[1], sink[1]]
        estimate, quality = fit_transition(ends, threes, chain, False, first.steering, STATES)
    except Unsupported as reason:
        for finding in findings.values():
            finding.say(f"No matrix element. {reason}")
        return
    for t_seq, finding in findings.items():
        finding.quantities.append(Quantity("bare matrix element", "", estimate, quality=quality))
        finding.headline["bare_matrix_element"] = finding.quantities[-1]
        finding.say(
            f"By its slope it runs from `{source[0].name}` to `{sink[0].name}`. The result is the ground states' "
            f"amplitude over the root of theirs, from one fit to them and to t_seq = {', '.join(map(str, findings))}."
        )
        say_if_poor(finding, quality, "")
        tau, three = threes[t_seq]
        ratio = Series.of("", tau, three / _ground(source, tau) / _ground(sink, t_seq - tau), finding.chain)
        band = Band(np.array([1, t_seq - 1]), np.full(2, estimate.value), np.full(2, estimate.error))
        finding.plots[-1].drawn = False
        finding.plots.append(Plot("", "tau", "ratio to the ground states", [ratio], band))


def _can_be_an_end(end: End, configs: list[str]) -> bool:
    finding = end[0]
    return "energy" in finding.headline and finding.chain.configs == configs and _ground(end, np.zeros(1))[0, 0] > 0


def _ends(candidates: list[End], threes: Threes, name: str) -> tuple[End, End]:
    if not candidates:
        raise Unsupported("The file has no positive two-point function with an energy on the same configurations.")
    slopes = [(_slope(source, sink, threes), source, sink) for source, sink in itertools.product(candidates, repeat=2)]
    least = min(slope for slope, _, _ in slopes)
    if not least < MAX_SLOPE:
        raise Unsupported("No two of the file's two-point functions give it its slope. Add those of its ends.")
    rivals = [(source, sink) for slope, source, sink in slopes if slope < least + RIVAL]
    named = [pair for pair in rivals if all(end[0].name in name for end in pair)]
    if len(rivals) > 1 and len(named) != 1:
        raise Unsupported("Several two-point functions could be its ends. Give it in a file with its own alone.")
    return (named if len(rivals) > 1 else rivals)[0]


def _slope(source: End, sink: End, threes: Threes) -> float:
    """Over an even number of slices in the middle, where excited states are least and oscillations cancel."""
    middles, slopes = [], []
    for t_seq, (tau, three) in threes.items():
        ratio = three[0] / _ground(source, tau)[0] / _ground(sink, t_seq - tau)[0]
        smooth = np.log(np.abs(np.convolve(ratio, [0.25, 0.5, 0.25], "same")))
        early = max(t_seq // 2 - 1, 0)
        slopes.append((smooth[t_seq - early] - smooth[early]) / (t_seq - 2 * early))
        middles.append(smooth[t_seq // 2])
    if len(threes) > 1:
        slopes.append(np.polyfit(list(threes), np.nan_to_num(middles, neginf=0), 1)[0] / 2)
    return float(np.nan_to_num(np.abs(slopes).max(), nan=np.inf))


def _ground(end: End, t: Array) -> Samples:
    """sqrt(A) exp(-E t), with A from two slices early in the fit's later half."""
    energy, decay = end[0].headline["energy"], end[1]
    assert energy.quality
    energies = energy.estimate.samples[:, None]
    pair = decay.where(np.searchsorted(decay.t, np.mean(energy.quality.window)) - np.arange(2))
    amplitude = np.mean(pair.samples / pair.state(energies, pair.t)[0], axis=1, keepdims=True)
    return np.sqrt(amplitude) * np.exp(-energies * t)
