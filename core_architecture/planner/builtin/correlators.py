"""Two- and three-point functions."""

import re
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.planner.builtin import currents, ends, kinematics, links, operands, spin, states
from core_architecture.planner.builtin.facts import ENDS, XYZ, Topic
from core_architecture.planner.builtin.operands import Operands

Entry = dict[str, Any]
_LABELS = {"amplitude": "da", "pdf": "quasi_pdf", "gpd": "quasi_gpd"}


def two_point(topic: Topic, named: str | None) -> Entry:
    line = (
        named == "amplitude"
        or topic.has(*links.LINE_SLOTS, "separation")
        or (topic.has("r") and topic.has("direction"))
    )
    found = operands.of_two_point(topic, line)
    sinks = found.operators["sink"]
    if named in ("amplitude", "decay_constant") and not topic.has("operator", "gamma", "structure"):
        sinks[:] = [text.replace("bar g5", "bar gt g5") for text in sinks]
        topic.note("operator", f"at the sink it is {sinks[0]}")
    entry = _correlator(topic, found, []) | {"momenta": kinematics.two_point_momenta(topic, named)}
    _check_total_momentum(topic, entry)
    if line := line or any(" W " in text for text in sinks):
        sinks[:] = _displace(topic, sinks, entry)
    _check_flavours(entry)
    label = _LABELS.get(named or "", named or ("nonlocal" if line else ""))
    _check_longitudinal(topic, entry)
    return entry | {"kind": "two_point", "name": f"{entry['name']}_{label}".rstrip("_")} | _window(topic, "t", entry)


def three_point(topic: Topic, named: str | None) -> Entry:
    found = operands.of_three_point(topic)
    source, sink = (found.operators[end][0] for end in ENDS)
    p, q = kinematics.three_point_momenta(topic, named)
    fermionic = parse_operator(sink).fermionic
    needed = currents.needed_polarisations(topic, named, q) if fermionic else []
    if found.currents:
        found.currents = currents.as_written(topic, found.currents, source)
    else:
        axes = [way[1] for _, way in (spin.polarisations(topic) if fermionic else []) + needed if way]
        found.currents = currents.compose(topic, named, source, sink, p == q == [AT_REST], [*axes, "z"][0])
    if named == "charge" and fermionic:
        needed = spin.polarisations_for(found.currents)
    if stray := [text for text in found.currents if not currents.joins(text, source, sink)]:
        raise Refusal(
            f"The current `{stray[0]}` can't turn `{source}` into `{sink}`, so the result is exactly zero.",
            "In abar G b, the source's quark b becomes the sink's quark a.",
        )
    entry = _correlator(topic, found, needed)
    entry |= {"currents": found.currents, "t_seq": kinematics.separations(topic), "momenta": p, "transfers": q}
    if named in ("pdf", "gpd") or topic.has(*links.LINE_SLOTS) or any(" W " in text for text in found.currents):
        entry["currents"] = _displace(topic, found.currents, entry)
    _check_longitudinal(topic, entry)
    structure = [fact.values[0] for fact in topic.peek("structure")[:1] if named]
    name = "_".join([entry["name"], *structure, _LABELS.get(named or "", named or "3pt")])
    return entry | {"kind": "three_point", "name": name} | _window(topic, "tau", entry)


def _correlator(topic: Topic, found: Operands, needed: list[tuple[str, str]]) -> Entry:
    """What both kinds have. `needed` are the polarisations to take if the request gives none."""
    operators = found.operators
    everything = operators["source"] + operators["sink"]
    states.check_body(topic, everything)
    entry: Entry = {}
    if fermionic := parse_operator(everything[0]).fermionic:
        entry |= {"projectors": spin.projectors(topic, everything, needed, found.currents), "spin": _spin(topic, found)}
    _polarise(topic, [*operators.values(), found.currents], fermionic)
    entry |= ends.dress(topic, operators) | {"pairs": _pairs(topic, [len(operators[end]) for end in ENDS])}
    wall = "wall" in (entry["source"]["shape"], entry["sink"]["shape"])
    entry["gauge_fixing"] = links.gauge_fixing(topic, "coulomb" if wall or topic.has("no_links") else None)
    if found.written:
        topic.accept("descriptor")  # it says what the operator beside it shows
    if topic.has("gamma"):
        topic.accept("placeholder")
    topic.accept("average", "nothing")
    for slot in ("connected", "local", "vague", "spatial_sum", "current", "arrow"):
        topic.accept(slot)
    names = [found.hadrons[end].name if end in found.hadrons else states.name_of(operators[end]) for end in ENDS]
    return entry | {"name": "_to_".join(dict.fromkeys(names if found.currents else names[:1]))}


def _pairs(topic: Topic, sizes: list[int]) -> str:
    size, matrix = topic.take("matrix_size"), topic.take("matrix")
    size = size or (topic.take("sizes") if matrix else None)
    if topic.accept("cross") and not matrix and sizes != [1, 1]:
        return "matrix"
    if (size and list(size.value) != sizes) or (matrix and matrix.value == "yes" and sizes == [1, 1]):
        raise Refusal(
            f"That matrix needs more operators than {sizes[0]}, or fewer." if size else "A matrix needs operators.",
            "List them, as in `matrix of dbar g5 u and dbar gt g5 u`. Each smearing is a measurement of its own.",
        )
    if not matrix and sizes[0] == sizes[1] > 1:
        topic.note("operator", "each is paired with itself alone; ask for the `matrix` to get all pairs")
    return "matrix" if (matrix.value == "yes" if matrix else sizes[0] != sizes[1]) else "diagonal"


def _spin(topic: Topic, found: Operands) -> str | None:
    asked = topic.one("spin")
    if asked == "none":
        return None
    if asked == "1/2" and all("C g5" in text and not has_index(text) for text in found.operators["sink"]):
        return None
    hadrons = [found.hadrons.get(end) for end in ENDS]
    usual = all(
        h and h.spin_three_halves and found.operators[end] == [h.operator] for end, h in zip(ENDS, hadrons, strict=True)
    )
    written = [text for fact in topic.peek("operator") + topic.peek("operator", *ENDS) for text in fact.values]
    if usual and not asked and found.operators["sink"][0] not in written:
        topic.note("projector", "on spin 3/2")
        return "3/2"
    return asked


def _polarise(topic: Topic, groups: list[list[str]], fermionic: bool) -> None:
    """Decides what becomes of each `gi`: a mean over i, one direction, or all three side by side."""
    asks_mean = any(fact.values in (("unsaid",), ("polarisations",)) for fact in topic.peek("average"))
    if asks_mean and not (fermionic or groups[2] or topic.has("count", "grid", "random", "position", "matrix")):
        merged = [re.sub(r"\bgx\b", "gi", group[0]) for group in groups[:2]]  # `gx, gy and gz, averaged`
        if all(ops == [states.along_axis(one, mu) for mu in "xyz"] for ops, one in zip(groups, merged, strict=False)):
            groups[0][:], groups[1][:] = merged[:1], merged[1:]
    indexed = [group for group in groups if any(map(has_index, group))]
    if not indexed:
        if topic.has("named") and not fermionic:
            topic.accept("polarisation", "none")
        written = "".join(groups[0] + groups[1])  # `polarised along z, that is sbar gz s`
        if not fermionic:
            if any(f"g{axis}" in written for axis in "xyz"):
                topic.accept("polarisations")
            topic.accept("polarisation", *(("difference", f"+{axis}") for axis in "xyz" if f"g{axis}" in written), "")
        return
    topic.used.update(fact for fact in topic.peek("direction") if fact.values == XYZ)  # `with i = x, y, z`
    asked = [] if fermionic else spin.polarisations(topic)
    averaged = topic.accept("average", "polarisations") or ("none", "") in asked
    averaged = averaged or (not topic.has("count", "grid", "random") and topic.accept("average", "unsaid"))
    if any(how in ("up", "down") for how, _ in asked):
        raise Refusal("A boson has no spin up or down here.", "Ask for `polarised along z`, which is gz.")
    # `Don't average` is about the polarisations if there is nothing else to average.
    several = topic.has("count", "grid", "position", "random", "momentum", "t", "source_time")
    separately = topic.accept("polarisations") or (not several and topic.accept("average", "nothing"))
    axes = "".join(way[1] for _, way in asked if way) or "xyz" * (separately and not averaged)
    if axes and averaged:
        raise Refusal(
            "The request both averages and selects polarisations.", "Choose one, or write gi where you mean it."
        )
    if not (axes or averaged) and len(indexed) == 1:
        topic.note("operator", "gi has no partner, so gx, gy and gz are stored side by side")
        axes = "xyz"
    elif not (axes or averaged or fermionic):
        topic.note("operator", "gi is the mean over i = x, y, z")
    for group in indexed if axes else []:
        group[:] = dict.fromkeys(states.along_axis(text, axis) for text in group for axis in axes)


def _displace(topic: Topic, operators: list[str], entry: Entry) -> list[str]:
    if not all(len(term.fields) == 2 or " W " in text for text in operators for term in parse_operator(text).terms):
        raise Refusal(
            f"Can't put a Wilson line into `{operators[0]}`.",
            "A line joins the two fields of a bilinear: a meson's sink, or the current of a three-point function.",
        )
    currents.check_displaced(topic.take("displaced"), operators)
    entry["line"] = links.wilson_line(topic, smeared=any("smearing" in entry[end] for end in ENDS))
    return list(map(currents.displaced, operators))


def _check_total_momentum(topic: Topic, entry: Entry) -> None:
    """Two momenta beside two hadrons may be one for each."""
    momenta, stated = entry["momenta"], topic.peek("momentum") + topic.peek("momentum", *ENDS)
    if momenta == [AT_REST] or len(parse_operator(entry["sink"]["operators"][0]).terms[0].factors) == 1:
        return
    apart = any(fact.values == ("nothing",) for fact in topic.peek("average"))
    each = any(fact.words.lower() == "each" for fact in topic.peek("all"))
    opposite = len(momenta) == 2 and not any(map(sum, zip(*momenta, strict=True)))
    listed = len(momenta) == 2 and not topic.has("local", "operator")
    if (apart or each or opposite or listed) and not any("total" in fact.words.lower() for fact in stated):
        raise Refusal(
            "We lack hadrons with their own momenta, which is what this may ask for.",
            "The hadrons stand at one point. Write `total momentum (0,0,1)` if that is what you mean.",
        )


def _check_longitudinal(topic: Topic, entry: Entry) -> None:
    """The default polarisation is along z."""
    if (fact := topic.take("longitudinal")) and any(p[0] or p[1] for p in entry["momenta"]):
        raise Refusal(f"Can't tell the direction of `{fact.words}`.", "Name it, as in `polarised along x`.")


def _check_flavours(entry: Entry) -> None:
    sinks, sources = (entry[end]["operators"] for end in ("sink", "source"))
    matrix = [(sink, source) for sink in sinks for source in sources]
    for sink, source in matrix if entry["pairs"] == "matrix" else zip(sinks, sources, strict=False):
        contents = [[term.flavour_numbers for term in parse_operator(text).terms] for text in (sink, source)]
        if not any(content in contents[1] for content in contents[0]):
            raise Refusal(
                f"The flavours of the source `{source}` and the sink `{sink}` differ: the correlator is exactly zero.",
                "Write both as they annihilate the hadron; for a transition, ask for a three-point function.",
            )


def _window(topic: Topic, time: str, entry: Entry) -> Entry:
    positions = entry["source"].get("positions", [])
    count = positions.get("random", 2) if isinstance(positions, dict) else len(positions)
    return kinematics.window(topic, time, several_sources=count > 1)
