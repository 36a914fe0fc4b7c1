"""The matrices of `spectrum` and `phase shift`, and the single hadrons that the analysis of a pair needs."""

import re

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.momenta import momenta_up_to
from core_architecture.plan.clauses.wording import Entry
from core_architecture.plan.irreps.channel import Channel, channel_of, is_fermion
from core_architecture.plan.irreps.hadrons import operator_named
from core_architecture.plan.irreps.waves import hadron_pair, is_pion_pair, lowest_wave, pairs_in
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.quantities.distillation import or_distilled
from core_architecture.plan.quantities.two_point import two_point


def spectrum(draft: Draft) -> list[Entry]:
    if draft.values.setdefault("pairs", "matrix") != "matrix":
        raise draft.refusal("pairs", "A spectrum needs the whole matrix of its operators.", "Leave that out.")
    entries = or_distilled(two_point)(draft)
    entries[0]["leading"] = True
    return entries + (_single_hadrons(entries[0], []) if "basis" in entries[0] else [])


def phase_shift(draft: Draft) -> list[Entry]:
    ensemble = draft.ensemble()
    if ensemble and ensemble.anisotropy:
        cause = "On an anisotropic lattice a phase shift needs the renormalised anisotropy, and is not built."
        raise Refusal(cause, "A `spectrum` of the same basis gives its energies.")
    draft.values.setdefault("pairs", "matrix")
    entries = _in_lowest_wave(draft)
    entries[0]["leading"] = True
    channel = _channel(entries[0])
    has_kaons = is_pion_pair(channel) and channel.isospin < 4 and ensemble and "strange" in ensemble.masses
    return entries + _single_hadrons(entries[0], ["pi", "K"] if has_kaons else ["pi"])


def _channel(entry: Entry) -> Channel:
    return channel_of(entry["basis"], entry["momenta"][0])


def _in_lowest_wave(draft: Draft) -> list[Entry]:
    given = draft.has("basis.irrep")
    pair = hadron_pair(draft.values["subject"][0])
    irreps = ["G1-", "G1+", "H-", "H+"] if is_fermion(pair) else ["A1+", "T1-", "T1+"]
    if any(draft.values.get("total") or ()):
        irreps = ["A1"]
    draft.own.add("basis.irrep")
    refusals = []
    for irrep in [draft.values["basis.irrep"]] if given else irreps:
        draft.values["basis.irrep"] = irrep
        try:
            entries = or_distilled(two_point)(draft)
            wave = lowest_wave(_channel(entries[0]))
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        draft.note(f"Phase shift: that of the {wave.name} wave in {irrep}; higher waves are neglected.")
        return entries
    raise refusals[0]


def _single_hadrons(matrix: Entry, thresholds: list[str]) -> list[Entry]:
    """Each at the momenta that it has in a pair. Those that only set a threshold are at rest."""
    squares: dict[str, set[int]] = {operator_named(name): {0} for name in thresholds}
    names = {operator_named(name): name for name in thresholds}
    for shell in pairs_in(_channel(matrix)):
        for name, square in zip(shell.names, shell.squares, strict=True):
            squares.setdefault(operator_named(name), {0}).add(square)
            names.setdefault(operator_named(name), name)
    own = {"basis", "diagrams", "pairs", "as", "leading"}
    shared = {key: value for key, value in matrix.items() if key not in own}
    shared |= {"kind": "distillation", "auxiliary": True, "notes": ["It gives the energies of a single hadron."]}
    entries = []
    for text, wanted in squares.items():
        momenta = [p for p in momenta_up_to(max(wanted)) if sum(n * n for n in p) in wanted]
        ends = {"source": matrix["source"] | {"operators": [text]}, "sink": {"operators": [text]}}
        spin = "3/2" if has_index(text) and parse_operator(text).fermionic else None
        name = "single_" + re.sub("[^A-Za-z0-9]", "", names[text].replace("*", "star"))
        entries.append(shared | ends | {"name": name, "momenta": momenta, "spin": spin})
    return entries
