"""Three-point functions, and the matrix elements that have names: charges, form factors and quasi-PDFs."""

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.correlator import correlator, ends
from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.lines import straight
from core_architecture.plan.clauses.momenta import momenta_up_to
from core_architecture.plan.clauses.quark_flow import quark_flow
from core_architecture.plan.clauses.spin import UNPOLARISED, Polarisation
from core_architecture.plan.clauses.states import change, joins
from core_architecture.plan.clauses.walls import following_the_walls
from core_architecture.plan.clauses.wording import Entry
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.four_quark import is_four_quark
from core_architecture.plan.language import has_index, parse_operator
from core_architecture.plan.quantities.lengths import line_lengths, separations
from core_architecture.plan.quantities.matrix_elements import (
    bilinear,
    current,
    flavour_weights,
    gammas_of,
    polarisations_for,
    structures_of,
)
from core_architecture.plan.quantities.partners import partners
from core_architecture.plan.quantities.reduced import normalisations

Vectors = list[tuple[int, ...]]
_DISTRIBUTIONS = {"unpolarised": "vector", "helicity": "axial", "transversity": "tensor"}


def named_structure(draft: Draft) -> str | None:
    """Such as `axial`, if the line names its current and does not write it out."""
    said = {draft.one_of(key, "structure") for key in ("currents", "gammas") if draft.has(key)}
    structure = None if said - {"structure"} else draft.take("structure")
    if not (structure or draft.has("currents", "gammas")):
        raise Refusal("This correlator needs a current.", "Add a clause such as `current ubar gt u`.")
    return structure


def three_point(draft: Draft) -> list[Entry]:
    structure = named_structure(draft)
    if not draft.has("t_seq"):
        raise Refusal("A three-point function needs its separation.", "Add a clause such as `t_seq 8`.")
    entry = _entry(draft, "3pt", structure)
    conserved = any(parse_operator(text).conserved for text in entry["currents"])
    return [entry, *(partners(entry) if draft.take("normalised", conserved) else [])]


def charges(draft: Draft) -> list[Entry]:
    structures = [draft.take("charge")] if draft.has("charge") else ["vector", "axial", "scalar", "tensor"]
    entries = [_entry(draft, "charge", structure) for structure in structures]
    return entries + partners(entries[0])


def form_factor(draft: Draft) -> list[Entry]:
    entry = _entry(draft, "form_factor", draft.take("structure"))
    return [entry, *partners(entry)]


def distribution(draft: Draft) -> list[Entry]:
    if not draft.has("line.paths"):
        if draft.take("distribution") == "TMD":
            raise Refusal("A TMD needs its staple.", "Add a clause such as `staple along z with L = 4, b = 1..3`.")
        draft.values["line.paths"] = straight("+z", line_lengths(draft))
    named = "quasi_gpd" if draft.take("distribution") == "GPD" else "quasi_pdf"
    entry = _entry(draft, named, _DISTRIBUTIONS.get(draft.take("polarised")))
    if draft.take("distribution") != "PDF" or entry["transfers"] != [AT_REST] or "line" not in entry:
        return [entry | {"quantities": None}, *partners(entry)]
    return [entry, *partners(entry), *normalisations(entry, "three_point")]


def _entry(draft: Draft, named: str, structure: str | None) -> Entry:
    entry = with_current(draft, named, structure, ["t_seq", "current", "q", "tau"]) | quark_flow(draft)
    entry["t_seq"] = draft.take("t_seq") or separations(draft)
    if min(entry["t_seq"]) < 0:
        raise _backward(draft, entry["t_seq"])
    return entry | draft.given("coherent_sinks", *["separations"] * any(map(is_four_quark, entry["currents"])))


def _backward(draft: Draft, t_seq: list[int]) -> Refusal:
    ensemble, mend = draft.ensemble(), "For a sink n slices before the source, give Lt - n."
    if ensemble and ensemble.t_boundary == "dirichlet":
        mend = "With a Dirichlet boundary, put the sink after the source."
    elif ensemble and -min(t_seq) < (extent := ensemble.dims[3]):
        forward = dict.fromkeys(t + extent * (t < 0) for t in t_seq)
        mend = f"For a sink before the source on Lt = {extent}, write `t_seq {', '.join(map(str, forward))}`."
    return draft.refusal("t_seq", f"t_seq counts forwards from the source, so it can't be {min(t_seq)}.", mend)


def with_current(draft: Draft, named: str, structure: str | None, axes: list[str]) -> Entry:
    """All but its times. `named` ends its default name, and `axes` are those of its own that can be summed over."""
    written = _stated(draft, "currents", structure) if draft.one_of("currents", "gammas") == "currents" else None
    source, sink, name = ends(draft, written or [])
    start, end = source.operators[0], sink.operators[0]
    p, q = _momenta(draft, recoiling=named in ("form_factor", "quasi_gpd"))
    needed = _needed(draft, named, structure, q) if parse_operator(end).fermionic else []
    currents = written or _currents(draft, named, structure, (start, end), p == q == [AT_REST], needed)
    stray = [text for text in currents if not joins(text, start, end)]
    if stray and (source.hadron or sink.hadron):
        cause = f"The current `{stray[0]}` can't turn `{start}` into `{end}`, so the result is exactly zero."
        raise draft.refusal("currents", cause, "In abar G b, the source's quark b becomes the sink's quark a.")
    needed = polarisations_for(currents) if named == "charge" else needed
    entry = correlator(draft, source, sink, currents, needed, axes)
    shown = [structure] if structure and structure != "conserved" and named != "3pt" else []
    entry |= {"name": "_".join([name, *shown, named]), "momenta": p, "transfers": q}
    return following_the_walls(draft, entry)


def _stated(draft: Draft, key: str, structure: str | None) -> list[str] | None:
    """The `currents` or `gammas`. A line that names a structure takes none of another."""
    texts = draft.values.get(key, [])
    operators = texts if key == "currents" else [bilinear("u", text, "u") for text in texts]
    if not structure or all(structure in structures_of(text) for text in operators):
        return draft.take(key)
    if key in draft.own:
        raise draft.refusal(key, f"This is no {structure} current.", "Mend it, or write a plain `three-point`.")
    return None


def _momenta(draft: Draft, recoiling: bool) -> tuple[Vectors, Vectors]:
    """p and q, where the source has p - q."""
    p = draft.take("momenta", [AT_REST])
    if draft.one_of("transfers", "source momenta") != "source momenta":
        return p, draft.take("transfers", momenta_up_to(1) if recoiling else [AT_REST])
    if len(p) > 1 or not draft.has("momenta"):
        cause = "With the source's momenta, the sink needs exactly one."
        raise draft.refusal("source momenta", cause, "Add `sink at rest` or `sink momentum (0,0,1)`.")
    return p, [tuple(a - b for a, b in zip(p[0], start, strict=True)) for start in draft.take("source momenta")]


def _needed(draft: Draft, named: str, structure: str | None, transfers: Vectors) -> list[Polarisation]:
    """The polarisations without which a baryon's named matrix element is zero."""
    spinning = structure in ("axial", "tensor", "pseudoscalar")
    if named == "form_factor":
        along_z = not any(q[0] or q[1] for q in transfers)  # the magnetic form factor needs a spin across q
        return [UNPOLARISED, ("difference", "+x" if along_z and not spinning else "+z")]
    if named in ("3pt", "fh") or not spinning:
        return []
    usual = "x" if named != "charge" and structure == "tensor" else "z"
    axes = [axis for axis in draft.values.get("components", []) if axis != "t"]
    return [("difference", f"+{axis}") for axis in axes or [usual]]


def _currents(
    draft: Draft, named: str, structure: str | None, states: tuple[str, str], static: bool, needed: list[Polarisation]
) -> list[str]:
    source, sink = states
    fermionic = parse_operator(source).fermionic
    spinning = fermionic or has_index(source) or has_index(sink)
    matrices = _stated(draft, "gammas", structure)
    vector = structure in (None, "conserved") or (structure == "vector" and not fermionic)
    charged = named == "form_factor" and vector and not matrices
    if not matrices:
        # A weak transition has axial form factors too, unless both hadrons are spinless.
        weak = named == "form_factor" and bool(change(source, sink)) and spinning
        ways = [way for _, way in (draft.values.get("polarisations", []) if fermionic else []) + needed if way]
        only_time = (static or (named == "form_factor" and not spinning)) and source == sink
        matrices = []
        for one in [structure] if structure else ["vector", "axial"][: 1 + weak]:
            matrices += _matrices(draft, named, one, only_time, [*ways, "+z"][0][1])
    sums = flavour_weights(draft, source, sink, structure, charged)
    currents = [current(weights, matrix) for weights in sums for matrix in matrices]
    draft.note(f"Current: {', '.join(currents[:4])}{', and so on' * (len(currents) > 4)}.")
    return currents


def _matrices(draft: Draft, named: str, structure: str, only_time: bool, axis: str) -> list[str]:
    """`axis` is that of the polarisation."""
    vector, distributed = structure in ("vector", "conserved"), named.startswith("quasi")
    asked = "" if structure.endswith("scalar") else "".join(draft.take("components", []))
    if distributed and structure == "tensor" and not asked:
        return [f"gt g{axis} g5"]
    if not asked and (named == "charge" or distributed or (only_time and vector)):
        asked = "t" if vector else axis
    return gammas_of(structure, asked or "xyzt")
