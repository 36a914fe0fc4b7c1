"""The keys that the clauses of one line have set, with the place of each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble

Keys = dict[str, Any]


class PlacedRefusal(Refusal):
    """One that already names its line and column."""


@dataclass(frozen=True)
class Piece:
    """A head or a clause, as it was typed."""

    text: str
    line: int
    column: int

    @property
    def quoted(self) -> str:
        return f"`{self.text[:80]}{'...' * (len(self.text) > 80)}`"

    def refusal(self, cause: str, mend: str) -> PlacedRefusal:
        return PlacedRefusal(f"Line {self.line}, column {self.column}: {cause}", mend)


Said = tuple[Piece, Keys]


class Draft:
    def __init__(self, layers: Sequence[Sequence[Said]], own: int, ensemble: Callable[[], Ensemble | None]) -> None:
        """Each layer of clauses rules over those before it: `all:`, then the line's `own`, then feedback."""
        self.layers = layers
        self.ensemble = ensemble
        self.notes: list[str] = []
        self.taken: set[str] = set()
        self.values: Keys = {}
        self.places: dict[str, Piece] = {}
        self.ranks: dict[str, int] = {}
        for rank, layer in enumerate(layers):
            _refuse_repeats(layer)
            for piece, keys in layer:
                self.values |= keys
                self.places |= dict.fromkeys(keys, piece)
                self.ranks |= dict.fromkeys(keys, rank)
        self.own = {key for key, rank in self.ranks.items() if rank == own}

    def has(self, *keys: str) -> bool:
        return any(self.values.get(key) is not None for key in keys)

    def take(self, key: str, default: Any = None) -> Any:
        self.taken.add(key)
        return self.values.get(key, default)

    def given(self, *keys: str) -> Keys:
        """Those of these keys that are set, so that the others keep their defaults."""
        self.taken.update(keys)
        return {key: self.values[key] for key in keys if key in self.values}

    def one_of(self, *keys: str) -> str | None:
        """The key that rules, of several that say one thing in different ways."""
        highest = max(self.ranks.get(key, -1) for key in keys)
        found = [key for key in keys if self.ranks.get(key) == highest]
        self.taken.update(key for key in keys if key not in found)
        if len(found) > 1:
            raise _contradiction(self.places[found[0]], self.places[found[1]])
        return found[0] if found else None

    def honours(self, keys: Keys, enough: Callable[[Iterable[bool]], bool]) -> bool:
        """Whether `any` or `all` of a clause's keys were taken. One end will do, and a `no` always holds."""
        parts: dict[str, bool] = {}
        for key in keys:
            part = key.removeprefix("source.").removeprefix("sink.")
            parts[part] = parts.get(part, False) or key in self.taken
        return enough(parts.values()) or all(value is None for value in keys.values())

    def note(self, text: str) -> None:
        """A choice that was made where the line is silent."""
        if text not in self.notes:
            self.notes.append(text)

    def refusal(self, key: str, cause: str, mend: str) -> Refusal:
        """At the clause that set this key."""
        return self.places[key].refusal(cause, mend) if key in self.places else Refusal(cause, mend)


def _refuse_repeats(clauses: Sequence[Said]) -> None:
    for at, (piece, keys) in enumerate(clauses):
        for earlier, known in clauses[:at]:
            common = keys.keys() & known.keys()
            if any(keys[key] != known[key] for key in common):
                raise _contradiction(earlier, piece)
            if common and len(common) in (len(keys), len(known)):
                raise piece.refusal(f"{piece.quoted} repeats {earlier.quoted}.", "Leave out one of them.")


def _contradiction(earlier: Piece, later: Piece) -> Refusal:
    mend = "Keep one. List several values in one clause, name the end that each is for, or write a line for each."
    return later.refusal(f"{later.quoted} contradicts {earlier.quoted}.", mend)
