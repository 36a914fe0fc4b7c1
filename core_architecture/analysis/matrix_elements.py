"""Which two-point functions give a decay constant or a PCAC mass. Where one can't be given, the finding says why."""

from __future__ import annotations

from core_architecture.analysis.currents import channels_at_rest
from core_architecture.analysis.data import Data
from core_architecture.analysis.decay_constant import find_decay_constant
from core_architecture.analysis.findings import Finding, Unsupported
from core_architecture.analysis.pcac import find_pcac_mass
from core_architecture.plan.currents import SMEARED_CURRENT, axial_sinks, current_of, is_local, names_a_matrix_element
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.kinds.two_point import TwoPoint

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
            finding.say("The current is neither improved nor renormalised.")
