"""What is said beside the physics: `so that I can extract the mass`, `split over 4 jobs`.

A remark is set aside only if it can state nothing of a measurement, and the plan's notes quote it.
"""

import itertools
import re
from dataclasses import replace
from functools import cache

from core_architecture.errors import Refusal
from core_architecture.plan import catalogue
from core_architecture.planner.builtin import lexicon
from core_architecture.planner.builtin.tokens import lex
from core_architecture.planner.builtin.values import Token

_CLAUSE = re.compile(r"(?:(?! so (?!that|i |we |far))[^,;!?.()]|\.(?=[\w/.])|(?<=\.)\.)+")
_SOFT = {"and", "or", "all", "both", "also", "mass", "analysis", "correlator", "later", "ensemble", "meson", "baryon"}
_STUDIED = {"quark", "quark_mass", "kappa", "solver", "configs", "action", "s", "c", "b_quark", "light", "t", "t0"}
_OF_JOBS = {"and", "or", "all", "also", "no", "single", "correlator", "later", "configs", "same", "upto", "below"}
_BESIDE_UNKNOWN = {"analysis", "later", "ensemble"}
_TALKED_OF = {"propagator", "source", "single", "volume", "quark"}
_MEASUREMENTS = {"two_point", "three_point", "decay_constant", "dispersion", "potential", "form_factor", "charge"}
_SUBJECTS = {"HADRON", "OP", "loop", "potential", "plaquette", "polyakov", "flow", "wilson_flow", "symanzik"}
_QUALIFY_NOTHING = {"UNKNOWN", "chat", "and", "or", "no", "comma", "stop", "close", "analysis", "later"}
_SAVING = (
    'For propagators, write the request language, as in `two-point of pion; save propagators to "DIR"`. '
    'For fixed or smeared links, the clause is `save gauge fields to "DIR"`.'
)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\n\s*", "", lexicon.table("remarks")[name]), re.IGNORECASE)


def without_jobs(text: str) -> tuple[str, list[str]]:
    """The text, with blanks in place of each remark on jobs and files, and the notes that quote them."""
    notes = []
    for clause in _CLAUSE.finditer(text):
        words = clause[0]
        if _names_stored_fields(words, text):
            if not _pattern("unwanted").fullmatch(words):
                raise Refusal(f"Can't honour `{words.strip()}`: prose can't ask to save or load fields.", _SAVING)
            words = _pattern("fields").sub(lambda found: "files".ljust(len(found[0])), words)
        starts = [0, *(found.start() for found in _pattern("opening").finditer(words))]
        start = next((at for at in starts if _is_about_jobs(words[at:], whole=not at)), None)
        if start is not None:
            start += clause.start()
            remark = text[start : clause.end()].strip()
            notes.append(f"Remark: `{remark}` is not part of the plan. --cluster and --run-dir decide jobs and files.")
            text = text[:start] + " " * (clause.end() - start) + text[clause.end() :]
    return text, notes


def _names_stored_fields(words: str, text: str) -> bool:
    """After a gauge fixing or a flow, `write it to disk` may mean the links."""
    if _pattern("handed").search(words) or (_pattern("saved").search(words) and _pattern("changed").search(text)):
        return True
    return bool(_pattern("storing").search(words) and _pattern("fields").search(words))


def _is_about_jobs(words: str, whole: bool) -> bool:
    """An unknown word may stand only in a whole clause that orders nothing."""
    rest, count = _pattern("machine").subn(" ", words)
    orders = _pattern("order").search(words) or _pattern("storing").match(words.strip())
    harmless = _OF_JOBS | {"chat"} | ({"UNKNOWN"} if whole and not orders else set())
    return count > 0 and all(token.symbol in harmless for token in lex(_pattern("scheduling").sub(" ", rest)))


def without_reasons(tokens: list[Token], text: str) -> tuple[list[Token], list[str]]:
    notes = []
    for kind in ("elsewhere", "reason"):
        for opening in _pattern(kind).finditer(text):
            closing = _pattern("closing").search(text, opening.end())
            start, end = opening.start(), closing.start() if closing else len(text)
            inside, outside = _parted(tokens, start, end)
            known = [token for token in inside if token.symbol != "UNKNOWN"]
            plain = known == inside or _is_everyday(text[start:end], inside)
            if (
                inside
                and plain
                and not _pattern("order").search(text[opening.end() : end])
                and _is_idle(kind, known, outside)
            ):
                tokens = outside
                notes.append(f"Remark: `{text[start:end].strip()}` is read as a reason, and changes nothing.")
    for clause in _pattern("clause").finditer(text):
        inside, outside = _parted(tokens, *clause.span())
        if _is_aside(clause[0].strip(), inside, outside, text[: clause.start()].rstrip()[-1:]):
            tokens = outside
            notes.append(f"Remark: `{clause[0].strip()}` is read as an aside, and changes nothing.")
    return [replace(token, symbol="UNKNOWN") if token.symbol == "chat" else token for token in tokens], notes


def refuse_doubts(tokens: list[Token], text: str) -> None:
    """Wordings whose filler would change the plan: `P- and the usual projector`, `the pion next week`."""
    for name, mend in lexicon.table("remarks")["mends"].items():
        if found := _pattern(name).search(text):
            raise Refusal(f"`{found[0].strip(', ')}` can be read in two ways.", mend)
    for clause in _pattern("stretch").finditer(text):
        untimely = _pattern("untimely").search(clause[0]) or _pattern("superseded").match(text, clause.end())
        if untimely and not _pattern("taken_up").match(text, clause.end()):
            inside, outside = _parted(tokens, *clause.span())
            repeated = {token.text.lower() for token in outside}
            new = [token for token in inside if token.text.lower() not in repeated and token.symbol not in _TALKED_OF]
            if any(token.symbol in _SUBJECTS for token in outside) and not _is_idle("reason", new, outside):
                raise Refusal(f"`{clause[0].strip()}` may or may not be asked for now.", "Say only what you do want.")


def _parted(tokens: list[Token], start: int, end: int) -> tuple[list[Token], list[Token]]:
    inside = [token for token in tokens if start <= token.start < end]
    return inside, [token for token in tokens if not start <= token.start < end]


def _is_aside(words: str, inside: list[Token], outside: list[Token], mark: str) -> bool:
    """A clause of small talk, with no value. The less we know of its words, the less physics it may name."""
    strange = any(token.symbol == "UNKNOWN" for token in inside)
    said = [token for token in inside if token.symbol not in ("UNKNOWN", "chat", "and", "or", "close")]
    said = [token for token in said if not _pattern("goal").fullmatch(token.text)]
    symbols = {token.symbol for token in said if token.symbol != "all" or token.lead}
    ordered, told = _pattern("wish").search(words), _pattern("story").match(words)
    if not _is_everyday(words, inside):
        return False
    if "no" in symbols:
        denials = all(_pattern("denial").fullmatch(token.text) for token in said if token.symbol == "no")
        plain = denials and mark not in ("?", ":", "(") and len(words.split()) > 3 and not ordered
        return plain and bool(told or not strange) and symbols <= {"no", "analysis", "later"}
    if strange:
        stated = _pattern("statement").match(words) and not symbols - {"analysis"}
        echoed = symbols <= _BESIDE_UNKNOWN | {"HADRON", "mass", "correlator"} and _is_idle("reason", said, outside)
        return bool(told or stated) and not ordered and (symbols <= _BESIDE_UNKNOWN or ("HADRON" in symbols and echoed))
    if not any(token.symbol == "chat" for token in inside):
        return False
    if ordered or not told:
        return symbols <= _BESIDE_UNKNOWN | {"solver", "propagator"}
    return _is_idle("reason", [token for token in said if token.symbol not in _TALKED_OF], outside)


def _is_everyday(words: str, inside: list[Token]) -> bool:
    """No unknown word looks like a term or a slip, or stands where it could qualify a word of physics."""
    for token, after in itertools.zip_longest(inside, inside[1:]):
        if token.symbol == "UNKNOWN":
            qualifies = after and after.start <= token.end + 1 and after.symbol not in _QUALIFY_NOTHING
            if qualifies or _pattern("topical").search(words) or _is_term(token.text):
                return False
    return not _pattern("weighty").search(words)


def _is_term(word: str) -> bool:
    slips = [word[:at] + word[at + 1 :] for at in range(len(word))] if len(word) > 4 else []
    return bool(_pattern("term").search(word) or lexicon.nearest(word, 0.85) or any(map(catalogue.find, slips)))


def _is_idle(kind: str, inside: list[Token], outside: list[Token]) -> bool:
    """It may name what the rest names, and hold no value."""
    named = {token.symbol for token in outside}
    free = _SOFT | _STUDIED | {"chat"} | (named & _MEASUREMENTS)
    free -= {"t0"} if named & {"flow", "wilson_flow", "symanzik"} or "HADRON" not in named else set()
    if kind == "elsewhere" and named & {"HADRON", "OP"}:
        free |= {"HADRON", "two_point"}
    hadrons = {catalogue.find(token.value)[0] for token in outside if token.symbol == "HADRON"}
    known = [token for token in inside if token.symbol == "HADRON" and hadrons & set(catalogue.find(token.value))]
    return all(token.symbol in free or token in known or _pattern("goal").fullmatch(token.text) for token in inside)
