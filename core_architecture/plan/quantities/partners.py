"""The local two-point functions that normalise a matrix element."""

import numpy as np

from core_architecture.plan.clauses.states import name_of
from core_architecture.plan.clauses.valence import flavours_of, inherited
from core_architecture.plan.clauses.walls import can_have
from core_architecture.plan.clauses.wording import Entry
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.ends import SHAPES
from core_architecture.plan.gamma import P_PLUS
from core_architecture.plan.language import parse_operator, parse_spin


def partners(entry: Entry) -> list[Entry]:
    """Equal ends need their own correlator. Unequal ends need one each, dressed on both sides as that end is."""
    source, sink = entry["source"], entry["sink"]
    noisy = {key: source[key] for key in ("shape", "noise")} if source.get("noise") else {}
    source = source | {"shape": "point"} if noisy else source  # which its mean is
    momenta, transfers = entry["momenta"], entry.get("transfers", [AT_REST])
    starts = [tuple(a - b for a, b in zip(p, q, strict=True)) for p in momenta for q in transfers]
    same_state = "currents" not in entry or source["operators"] == sink["operators"]
    wanted = [(source, sink, momenta)] if same_state and AT_REST in transfers else []
    if not same_state or transfers != [AT_REST]:
        for side, at in zip((source, sink), (starts, momenta), strict=True):
            if possible := [p for p in at if can_have(side, p)]:
                wanted.append((side, side, possible))
    # A projector meets the source on its left and the sink on its right.
    projectors = [parse_spin(text) for text in entry.get("projectors", [])]
    parities = dict.fromkeys("P-" if np.allclose(m, 0) else "P+" for p in projectors for m in (P_PLUS @ p, p @ P_PLUS))
    found: dict[str, Entry] = {}
    for start, end, at in wanted:
        operators = start["operators"]
        # A wall can't stand where a point source does.
        fits = SHAPES[start["shape"]].local or start["shape"] == source["shape"]
        placement = ("positions", "shift_seed") if fits else ("shift_seed",)
        partner: Entry = {
            "name": f"{name_of(operators)}_2pt",
            "kind": "two_point",
            "auxiliary": True,
            "source": {key: source[key] for key in placement if key in source}
            | {"operators": operators, "shape": start["shape"], "smearing": start.get("smearing")},
            "sink": {"operators": operators, "shape": end["shape"], "smearing": end.get("smearing")},
            "projectors": list(parities) or None,
            "spin": entry.get("spin"),
            "gauge_fixing": entry["gauge_fixing"],
            "reduce": {axis: how for axis, how in entry["reduce"].items() if axis == "source"},
            **inherited(entry, flavours_of(operators)),
        }
        if any(parse_operator(text).has_derivative for text in operators):
            partner["derivative_links"] = entry["derivative_links"]
            partner["smear_first"] = entry.get("smear_first", False) and start is source
        if fits and entry.get("sloppy"):
            partner["sloppy"] = entry["sloppy"]
        if noisy and SHAPES[start["shape"]].local:
            partner["source"] |= noisy
            partner["reduce"] |= {axis: how for axis, how in entry["reduce"].items() if axis == "hit"}
        for name, side in (("source", start), ("sink", end)):
            partner[name]["quark_momenta"] = side.get("quark_momenta")
        merged = found.setdefault(str(partner), partner | {"momenta": []})
        merged["momenta"] = list(dict.fromkeys([*merged["momenta"], *at]))
    return list(found.values())
