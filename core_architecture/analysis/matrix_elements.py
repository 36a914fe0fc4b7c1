"""Which two-point functions give a decay constant or a PCAC mass. Where one can't be given, the finding says why."""

from __future__ import annotations

from collections.abc import Callable

from core_architecture.analysis.currents import channels_at_rest
from core_architecture.analysis.data import Data
from core_architecture.analysis.decay_constant import find_decay_constant
from core_architecture.analysis.findings import Finding, Quantity, Unsupported
from core_architecture.analysis.pcac import find_pcac_mass
from core_architecture.analysis.renormalisation import constant, renormalised
from core_architecture.analysis.study import Study
from core_architecture.plan.currents import SMEARED_CURRENT, axial_sinks, current_of, is_local, names_a_matrix_element
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.two_point import TwoPoint
from core_architecture.plan.language import has_index

_BARE = "The bare current is neither improved nor renormalised."
_QUANTITIES = {
    "bare_decay_constant": ("decay constant", find_decay_constant, ("A_t", "V_i")),
    "bare_pcac_mass": ("PCAC mass", find_pcac_mass, ("A_t",)),
}


def find_matrix_elements(
    finding: Finding, data: Data, m: TwoPoint, two_points: list[tuple[TwoPoint, Data]], ensemble: Ensemble
) -> None:
    """Of an axial sink that is no interpolator, and of any sink whose measurement is named for such a quantity."""
    named = names_a_matrix_element(m.name)
    currents = m.sink.operators if named else axial_sinks(m.source, m.sink)
    if m.auxiliary or not currents:
        return
    if not is_local(m.sink):
        finding.say(SMEARED_CURRENT)
        return
    others = [one for other in two_points for one in channels_at_rest(*other)]
    measured = [one for one in channels_at_rest(m, data) if one.sink in currents]
    for key, (name, find, structures) in _QUANTITIES.items():
        fitting = [one for one in measured if current_of(one.sink) in structures]
        if key.removeprefix("bare_") in m.name.lower() and not fitting:
            finding.say(f"No {name}: it is fitted only for one bilinear {' or '.join(structures)} at rest, unsummed.")
        for one in fitting:
            try:
                quantity = find(finding, one, others, ensemble)
            except Unsupported as reason:
                finding.say(f"No {name}. {reason}", one.name)
                continue
            finding.quantities.append(quantity)
            finding.headline.setdefault(key, quantity)
            finding.say(_BARE)


def answer_with_current(
    finding: Finding,
    data: Data,
    m: TwoPoint,
    study: Study,
    key: str,
    find: Callable[..., Quantity],
    powers: dict[str, dict[str, int]],
) -> None:
    """The bare number of the first sink that is one of these currents, and the same times their powers of Z."""
    if not is_local(m.sink):
        raise Unsupported(SMEARED_CURRENT)
    if m.disconnected:
        raise Unsupported("It is not fitted beside disconnected diagrams.")
    fitting = [one for one in channels_at_rest(m, data) if current_of(one.sink) in powers]
    if not fitting:
        raise Unsupported(f"It is fitted only for one bilinear {' or '.join(powers)} at rest, unsummed.")
    one, ensemble = fitting[0], study.ensemble
    others = [channel for other in study.two_points for channel in channels_at_rest(*other)]
    bare = finding.headline.get(f"bare_{key}")
    if not bare or bare.channel != one.name:
        bare = find(finding, one, others, ensemble)
    finding.say(f"Averaged before the fit: {'the three polarisations, and ' * has_index(one.sink)}t with T - t.")
    finding.say(_BARE)

    current = str(current_of(one.sink))
    c_a = constant(ensemble, "c_A") if current == "A_t" else None
    try:
        improved = bare if c_a is None else find(finding, one, others, ensemble, c_a)
        if result := renormalised(finding, improved, ensemble, **powers[current]):
            finding.say("The current is not improved." if c_a is None else f"Improved with c_A = {c_a}.")
            finding.answer(key, result)
    except Unsupported as reason:
        finding.say(f"It stays bare, since the current can't be improved. {reason}")
    finding.answer(f"bare_{key}", bare, finding.plot_of(bare.name.removeprefix("bare "), one.name))
