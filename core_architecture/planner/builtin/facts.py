"""What a request states, and the account of which statements a measurement has honoured."""

from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

from core_architecture.errors import Refusal

ENDS = ("source", "sink")
OTHER = {"source": "sink", "sink": "source"}
XYZ = ("+x", "+y", "+z")
_FAMILIES = {
    "head": "kind named vague ratio partners",
    "state": "hadron body arrow operator definition charge_state quark_count diquark isospin",
    "smearing": "smear width steps boost field_boost momentum_smearing smear_links",
    "source": "shape position count random seed grid evenly moving source_stride",
    "links": "fat fat_steps alpha rho directions links",
    "line": "line lengths length_axis direction path staple transverse depth displaced no_links line_links",
    "momentum": "momentum transfer boosted orbit breit",
    "operator": "gamma structure component flavour matrix matrix_size descriptor",
    "current": "currents current conserved lattice_current flavour_changing sachs",
    "projector": "projector parity polarisation polarisations spin",
    "gauge": "gauge gauge_tolerance",
    "flow": "flow_action step_size flow_steps every observable",
    "average": "average sum",
    "setting": "ensemble configs first_configs dims beta mass kappa csw tolerance clover t_boundary action_links",
    "talk": "break also alike same all change analysis projected interpolator",
}
_FAMILY = {slot: family for family, slots in _FAMILIES.items() for slot in slots.split()}
_RIVALS = "position count grid random evenly, structure gamma component currents, projector parity, lengths path, "
_RIVALS += "projector polarisation, direction length_axis, t flow_steps, sizes r, sizes t, t_seq separation, "
_RIVALS += "t t_side, sizes t_side"


@dataclass(eq=False)
class Fact:
    slot: str
    values: tuple[Any, ...]
    words: str = ""
    end: str | None = None  # `source`, `sink` or `both`, once it is known
    form: str = ""  # `span` (first to last), `bound` (up to), `interpolator`, or `mixed` for some of each
    lead: tuple[str, ...] = ()  # the small words before it, such as ("at",)
    depth: int = 0  # how many brackets are open
    symbol: str = ""  # of its first word
    definite: bool = False
    origin: object = field(default_factory=object)  # the same in all its copies

    @property
    def family(self) -> str:
        return "source" if (self.slot, self.end) == ("t", "source") else _FAMILY.get(self.slot, self.slot)

    @property
    def value(self) -> Any:
        if len(self.values) != 1:
            raise Refusal(f"`{self.words}` gives several values where one is needed.", "Give each its own sentence.")
        return self.values[0]

    def whole(self, first: int = 0) -> list[int]:
        """`first` is where `up to` starts."""
        if any(value != int(value) for value in self.values):
            raise Refusal(f"`{self.words}` needs whole numbers.", "Give them in lattice units: `3`, `2, 4` or `0..8`.")
        if self.form == "bound":
            return list(range(first, min(int(self.value), 4096) + 1))
        return list(dict.fromkeys(map(int, self.values)))


@dataclass
class Topic:
    """The facts about one measurement."""

    facts: list[Fact]
    used: set[object] = field(default_factory=set)

    def peek(self, slot: str, end: str | None = None) -> list[Fact]:
        """Without counting them as honoured. With no `end`, those of no particular end."""
        return [fact for fact in self.facts if fact.slot == slot and fact.end in ((end, "both") if end else [None])]

    def has(self, *slots: str) -> bool:
        return bool(having(self.facts, *slots))

    def take_all(self, slot: str, end: str | None = None) -> list[Fact]:
        self.used.update(fact.origin for fact in self.peek(slot, end))
        return self.peek(slot, end)

    def take(self, slot: str, end: str | None = None) -> Fact | None:
        facts = self.take_all(slot, end)
        for other in facts[1:]:
            if other.values != facts[0].values:
                contradict(facts[0], other)
        return facts[0] if facts else None

    def one(self, slot: str, end: str | None = None) -> Any:
        fact = self.take(slot, end)
        return fact.value if fact else None

    def gathered(self, slot: str) -> list[Any]:
        """For slots whose statements add up wherever they stand."""
        return list(dict.fromkeys(value for fact in self.take_all(slot) for value in fact.values))

    def accept(self, slot: str, *values: Any) -> bool:
        """Honours the statements of a slot that say no more than `values`, and tells whether there were any."""
        facts = [fact for fact in self.peek(slot) if not values or set(fact.values) <= set(values)]
        self.used.update(fact.origin for fact in facts)
        return bool(facts)


def having(facts: list[Fact], *slots: str) -> list[Fact]:
    return [fact for fact in facts if fact.slot in slots]


def stated(facts: list[Fact], *slots: str) -> set[Any]:
    return {value for fact in having(facts, *slots) for value in fact.values}


def clauses(facts: list[Fact]) -> list[list[Fact]]:
    """Each but the first starts with its break."""
    found: list[list[Fact]] = [[]]
    for fact in facts:
        if fact.slot == "break" and not fact.depth:
            found.append([])
        found[-1].append(fact)
    return found


def amended(older: list[Fact], newer: list[Fact]) -> list[Fact]:
    """For feedback and `the same, but ...`: the newer facts, and the older ones that they don't replace."""
    for new in newer:
        rivals = {new.slot}.union(*(slots.split() for slots in _RIVALS.split(", ") if new.slot in slots.split()))
        plain = (new.slot, new.values) == ("smear", ("no",)) or (new.slot, new.end) == ("shape", "sink")
        gone = [old for old in older if old.slot in rivals and (old.slot != "t" or old.end == new.end)]
        gone += [old for old in older if (old.slot, old.end) == ("t", "source") and "position" in rivals]
        gone += [old for old in older if plain and old.family == "smearing"]
        halves = [replace(old, end=OTHER[new.end]) for old in gone if new.end in ENDS and old.end == "both"]
        older = [old for old in older if old not in gone or (new.end in ENDS and old.end not in (new.end, "both"))]
        older += halves
    return older + newer


def contradict(one: Fact, other: Fact) -> NoReturn:
    cause = f"`{one.words}` and `{other.words}` can't both hold for one measurement."
    raise Refusal(cause, "Keep one, say which end each is for, or give each measurement its own sentence.")
