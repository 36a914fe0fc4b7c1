"""The clauses on spin: a baryon's projectors, and the direction of a vector meson."""

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.spin import UNPOLARISED, Polarisation, projector
from core_architecture.plan.language import has_index, parse_operator, parse_spin
from core_architecture.plan.quantities.matrix_elements import polarisations_for
from core_architecture.planner.builtin.facts import XYZ, Topic, contradict

_PARITIES = {"positive": "P+", "negative": "P-"}


def clauses(topic: Topic, operators: list[str], currents: list[str]) -> list[str]:
    if not parse_operator(operators[0]).fermionic:
        return _of_boson(topic, operators + currents)
    spin = topic.one("spin")
    line = [f"spin {spin}"] * bool(spin and (spin == "3/2" or any(map(has_index, operators))))
    parities, asked = topic.gathered("parity"), _polarisations(topic, currents)
    named = [projector(_PARITIES[word], *how) for word in parities or ["positive"] for how in asked or [UNPOLARISED]]
    if written := topic.take("projector"):
        if any(len(text) == 2 and text[0] == "g" for text in written.values):
            raise Refusal(f"`{written.words}` is no projector.", "Write `unpolarised` or `polarised along z`.")
        agrees = all(any(np.allclose(parse_spin(one), parse_spin(text)) for text in written.values) for one in named)
        for fact in [] if agrees else topic.peek("parity") + topic.peek("polarisation"):
            contradict(written, fact)
        return [*line, f"projectors {', '.join(written.values)}"]
    if len(parities) > 1 or (len(asked) > 1 and not parities):
        return [*line, f"projectors {', '.join(named)}"]
    return line + [f"{word} parity" for word in parities] + list(map(_said, asked))


def _said(polarisation: Polarisation) -> str:
    how, way = polarisation
    return "unpolarised" if how == "none" else f"{'polarised' if how == 'difference' else f'spin {how}'} along {way}"


def _polarisations(topic: Topic, currents: list[str]) -> list[Polarisation]:
    """With no direction, it is the one in which the current is felt, or else z for `spin up`."""
    felt = [way for _, way in polarisations_for(currents) if way]
    found = []
    for value in topic.gathered("polarisation"):
        how, way = UNPOLARISED if value == "none" else value
        open_way = way is None and how != "none" and len(felt) != 1
        if open_way and (how == "difference" or len(topic.peek("polarisation")) > 1):
            raise Refusal("The polarisation has no direction.", "Write `polarised along z` or `spin up along x`.")
        found.append((how, [*felt, "+z"][0] if way is None else way))
    return list(dict.fromkeys(found))


def _of_boson(topic: Topic, operators: list[str]) -> list[str]:
    if not any(map(has_index, operators)):  # `polarised along z, that is sbar gz s`
        written = [("difference", f"+{axis}") for axis in "xyz" if f"g{axis}" in " ".join(operators)]
        if written or topic.has("named"):
            topic.accept("polarisation", "none", *written)
        return []
    topic.used.update(fact.origin for fact in topic.peek("direction") if fact.values == XYZ)  # `with i = x, y, z`
    several = topic.has("count", "grid", "random") or any(len(fact.values) > 1 for fact in topic.peek("position"))
    averaged = topic.accept("average", "polarisations") or (not several and topic.accept("average", "unsaid"))
    asked = _polarisations(topic, [])
    each = topic.accept("polarisations") or asked == [("difference", way) for way in XYZ]
    each = each or (not several and not topic.has("momentum") and topic.accept("average", "nothing"))
    line = ["each polarisation"] if each else list(map(_said, asked))
    return list(dict.fromkeys(line + ["unpolarised"] * averaged))
