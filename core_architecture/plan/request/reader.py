"""From a text in the request language to a plan."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic import ValidationError

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Keys, Piece, PlacedRefusal, Said, refuse_repeats
from core_architecture.plan.clauses.settings import quarks
from core_architecture.plan.clauses.wording import Entry, Head
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.model import Plan
from core_architecture.plan.registry import KINDS
from core_architecture.plan.request.grammar import HEAD, SETTING, WORDINGS, parse
from core_architecture.plan.request.mistakes import headless, unbuilt, unreadable
from core_architecture.plan.request.names import MAX_MEASUREMENTS, Made, named
from core_architecture.plan.request.text import MAX_CLAUSES, Line, lines_of, plain

EnsembleOf = Callable[[str | None], Ensemble]
"""The ensemble on which a plan runs if it names this preset, or none."""
_KIND_OF = {head: kind for kind, wording in WORDINGS.items() for head in wording.heads}


@dataclass(frozen=True)
class Statement:
    """The line of a measurement."""

    line: Line
    head: Head
    keys: Keys
    clauses: list[Said]
    settings: list[Said]

    @property
    def kind(self) -> str:
        return _KIND_OF[self.head]


def read_request(text: str, ensemble: Ensemble | EnsembleOf | None = None) -> Plan:
    """The ensemble is consulted only for a length that the text leaves open."""
    lines = lines_of(text)
    shared = [piece for line in lines if line.shared for piece in line.pieces]
    measured = [line for line in lines if not line.shared]
    if not measured or len(measured) > MAX_MEASUREMENTS or len(shared) > MAX_CLAUSES:
        cause = f"The request has {len(measured):,} measurements, and {len(shared):,} clauses after `all:`."
        raise Refusal(cause, f"Write 1 to {MAX_MEASUREMENTS} lines such as `two-point of pion`, and fewer clauses.")
    statements = list(map(statement, measured))
    settings = Draft(_settings(statements, shared), [], lambda: None)

    @cache
    def lattice() -> Ensemble | None:
        return ensemble(settings.take("ensemble")) if callable(ensemble) else ensemble

    made: list[Made] = []
    unused = [piece for piece in shared if clause(piece, SETTING) is None]
    for one in statements:
        offered = [(piece, keys) for piece in shared if (keys := clause(piece, one.kind)) is not None]
        draft = Draft([(one.line.pieces[0], one.keys), *one.clauses], offered, lattice)
        made += _measurements(one, draft)
        unused = [piece for piece in unused if not any(piece == p and honoured(draft, keys) for p, keys in offered)]
    if unused:
        raise _idle(unused[0], statements, "any line")
    measurements = named(made)
    used = list(dict.fromkeys(quark for m in measurements for quark in m.quarks))
    entry = {"request": text.strip(), "measurements": measurements, **settings.given("ensemble", "configs")}
    return _validated(Plan, entry | {"quarks": quarks(settings, used)}, settings)


def statement(line: Line) -> Statement:
    if not line.pieces or len(line.pieces) > MAX_CLAUSES:
        cause = f"it needs a head, and at most {MAX_CLAUSES} clauses."
        raise Piece("", line.number, 1).refusal(cause, f"Write one such as `{line.name}: two-point of pion`.")
    first, *others = line.pieces
    with _at(first):
        found = parse(plain(first.text), HEAD)
    if not found:
        raise headless(first, line.name)
    read = Statement(line, found[0], found[1], [], [])
    for piece in others:
        if (keys := clause(piece, read.kind)) is not None:
            read.clauses.append((piece, keys))
        elif (keys := clause(piece, SETTING)) is not None:
            read.settings.append((piece, keys))
        else:
            raise unreadable(piece, [read.kind], first.quoted)
    return read


def clause(piece: Piece, start: str) -> Keys | None:
    """The keys that it sets, if it is a clause of this kind."""
    with _at(piece):
        found = parse(plain(piece.text), start)
    return found[1] if found else None


def honoured(draft: Draft, keys: Keys) -> bool:
    """A clause that only says `no` holds wherever there is none."""
    return bool(draft.taken & keys.keys()) or all(value is None for value in keys.values())


def _settings(statements: list[Statement], shared: list[Piece]) -> list[Said]:
    own = [said for one in statements for said in one.settings]
    if own and len(statements) > 1:
        raise own[0][0].refusal(f"{own[0][0].quoted} holds for the whole plan.", "Move it to a line after `all:`.")
    found = [(piece, keys) for piece in shared if (keys := clause(piece, SETTING)) is not None] + own
    refuse_repeats(found)
    return found


def _measurements(one: Statement, draft: Draft) -> list[Made]:
    head = one.line.pieces[0]
    with _at(head):
        entries = one.head.expand(draft)
    for piece, keys in one.clauses:
        if not honoured(draft, keys):
            raise _idle(piece, [one], head.quoted)
    made: list[Made] = []
    asked = [entry for entry in entries if "kind" not in entry]
    for entry in entries:
        # An entry with a kind of its own is a correlator that the line needs beside those that it asks for.
        added = "kind" in entry
        given = None if added else one.line.name
        name = f"{given}_{entry['name']}"[:60] if given and len(asked) > 1 else given or entry["name"][:50]
        notes = [f"It normalises {made[0].measurement.name}."] if added else draft.notes
        with _at(head):
            m = _validated(KINDS[entry.get("kind", one.kind)], entry | {"name": name, "notes": notes}, draft)
        made.append(Made(m, head, given is not None, added))
    return made


def _idle(piece: Piece, statements: list[Statement], subject: str) -> Refusal:
    kinds = dict.fromkeys(one.kind for one in statements)
    if all(clause(piece, kind) is None for kind in kinds):
        return unreadable(piece, kinds, subject)
    mend = "Leave it out, or add what it is about: a seed needs random sources, a boost a smearing and that field, "
    mend += "a projector a baryon, and a Wilson line a bilinear at one point."
    return piece.refusal(f"{piece.quoted} does not apply to {subject}.", mend)


def _validated(model: Any, entry: Entry, draft: Draft) -> Any:
    try:
        return model.model_validate(entry)
    except ValidationError as error:
        problem = error.errors()[0]
    where = [part for part in problem["loc"] if isinstance(part, str) and part != "quarks"]
    keys = [".".join(where[:length]) for length in range(len(where), 0, -1)]
    key = next((key for key in keys if key in draft.places), "")
    cause = problem["msg"].removeprefix("Value error, ")
    raise draft.refusal(key, f"{' '.join(where)}{': ' * bool(where)}{cause}.", "Mend that part of the request.")


@contextmanager
def _at(piece: Piece) -> Iterator[None]:
    """Gives any refusal from within the place of this piece."""
    try:
        yield
    except PlacedRefusal:
        raise
    except Refusal as refusal:
        raise unbuilt(piece) or piece.refusal(refusal.cause, refusal.mend) from None
