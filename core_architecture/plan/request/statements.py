"""The line of one measurement: its head and clauses, and the measurements that they make."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Keys, Piece, PlacedRefusal, Said
from core_architecture.plan.clauses.steering import steering
from core_architecture.plan.clauses.wording import Entry, Head
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.quantities.names import QUANTITIES
from core_architecture.plan.registry import KINDS
from core_architecture.plan.request.grammar import HEAD, SETTING, WORDINGS, parse
from core_architecture.plan.request.mistakes import headless, unbuilt, unreadable
from core_architecture.plan.request.names import Made
from core_architecture.plan.request.text import MAX_CLAUSES, Line, plain

Layers = tuple[Sequence[Piece], ...]
"""Lists of clauses, each of which rules over those before it."""
_KIND_OF = {head: kind for kind, wording in WORDINGS.items() for head in wording.heads}


@dataclass(frozen=True)
class Statement:
    line: Line
    head: Head
    keys: Keys
    """Those that the head sets."""
    shared: Layers
    """What held for all lines when it was written."""
    later: Layers = ()
    """Feedback since."""

    @property
    def kind(self) -> str:
        return _KIND_OF[self.head]

    @property
    def place(self) -> Piece:
        return self.line.pieces[0]

    def draft(self, ensemble: Callable[[], Ensemble | None]) -> Draft:
        own = [(self.place, self.keys), *clauses(self.line.pieces[1:], self.kind)]
        shared, later = ([clauses(layer, self.kind) for layer in layers] for layers in (self.shared, self.later))
        return Draft([*shared, own, *later], len(shared), ensemble)

    def measurements(self, draft: Draft) -> list[Made]:
        with _at(self.place):
            entries = self.head.expand(draft)
        made: list[Made] = []
        asked = [entry for entry in entries if "kind" not in entry]
        for entry in entries:
            added = "kind" in entry  # a correlator that the line needs, beside those that it asks for
            given = None if added else self.line.name
            alone = entry.pop("leading", False) or len(asked) == 1  # the one that reports for all bears the name
            name = f"{given}_{entry['name']}"[:60] if given and not alone else given or entry["name"][:50]
            notes = entry.get("notes", [f"It normalises {made[0].measurement.name}."]) if added else draft.notes
            with _at(self.place):
                kind = entry.pop("as", entry.get("kind", self.kind))  # a clause may make the line another kind's
                fit = {} if added else steering(draft, entry.get("reduce", ()))
                purpose = {} if added else {"quantities": self._quantities(draft, kind)} | fit
                m = validated(KINDS[kind], purpose | entry | {"name": name, "notes": notes}, draft)
            made.append(Made(m, self.place, given is not None, added))
        return made

    def _quantities(self, draft: Draft, kind: str) -> list[str]:
        possible = [name for name, quantity in QUANTITIES.items() if kind in quantity.kinds]
        return [name for name in possible if draft.take(f"for.{name}") or name == self.head.quantity]


def statement(line: Line, shared: Layers) -> Statement:
    if not line.pieces or len(line.pieces) > MAX_CLAUSES:
        cause = f"it needs a head, and at most {MAX_CLAUSES} clauses."
        raise Piece("", line.number, 1).refusal(cause, "Write one such as `pi: two-point of pion; wall source`.")
    first, *others = line.pieces
    with _at(first):
        found = parse(plain(first.text), HEAD)
    if not found:
        raise headless(first, line.name)
    read = Statement(line, *found, shared)
    for piece in others:
        if not (clauses([piece], read.kind) or clauses([piece], SETTING)):
            raise unreadable(piece, [read.kind], first.quoted)
    return read


def clauses(pieces: Sequence[Piece], start: str) -> list[Said]:
    """Those that are clauses of this kind, each with the keys that it sets."""
    said = []
    for piece in pieces:
        with _at(piece):
            found = parse(plain(piece.text), start)
        said += [(piece, found[1])] if found else []
    return said


def validated(model: Any, entry: Entry, draft: Draft) -> Any:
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
