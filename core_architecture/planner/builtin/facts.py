"""What a request states, and the account of which statements a measurement has honoured."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn

from core_architecture.errors import Refusal

ENDS = ("source", "sink")
XYZ = ("+x", "+y", "+z")
_FAMILIES = {
    "smearing": "smear width steps boost field_boost momentum_smearing smear_links",
    "source": "shape position source_time count random seed grid evenly moving source_stride grid_spacing",
    "links": "fat fat_steps alpha alpha1 alpha2 alpha3 rho old_weight directions links both_ways",
    "line": "line lengths length_axis direction path staple transverse transverse_axis depth displaced no_links "
    "line_links from_zero",
    "momentum": "momentum transfer boosted some_momentum some_transfer orbit breit",
    "operator": "operator gamma structure component flavour content multiplet diquark isospin definition matrix "
    "matrix_size cross descriptor quark_count spectator heavy",
    "current": "currents current conserved flavour_changing sachs",
    "projector": "projector parity polarisation polarisations spin longitudinal",
    "t_seq": "t_seq t_seq_count",
    "gauge": "gauge gauge_tolerance max_steps",
    "flow": "flow_action step_size flow_steps every observable",
    "head": "kind named hadron body vague system arrow ratio partners",
    "setting": "ensemble configs dims beta mass kappa csw tolerance clover t_boundary action_links",
    "verb": "remove replaces",
    "talk": "break also likewise alike same all change analysis projected",
    "average": "average sum",
}
DRESSING = {"shape", "local", "smear", "width", "steps", "boost", "field_boost", "smear_links", "t"}
STATE = {"operator", "gamma", "structure", "component", "hadron", "momentum"}
"""What can differ between the two ends."""
_PLACES = "position source_time t count grid random evenly"
_SUPERSEDES = {
    **dict.fromkeys(("position", "source_time", "grid"), _PLACES),
    **dict.fromkeys(("structure", "gamma"), "structure gamma component currents"),
    **dict.fromkeys(("parity", "polarisation"), "projector"),
    "projector": "parity polarisation",
    "currents": "gamma structure component flavour conserved",
    "count": "position grid",
    "random": "position grid evenly",
    "lengths": "path",
    "path": "lengths direction staple",
    "direction": "length_axis",
    "links": "line_links",
    "t_seq": "t_seq_count separation",
    "t": "flow_steps",
    "flow_steps": "t",
    "sizes": "r t",
}
"""The other slots that a later statement in each replaces."""
FAMILY = {slot: family for family, slots in _FAMILIES.items() for slot in slots.split()}


@dataclass(eq=False)
class Fact:
    slot: str
    values: tuple[Any, ...]
    words: str = ""
    """As the user wrote them."""
    end: str | None = None
    """`source`, `sink` or `both`, once it is known."""
    lead: tuple[str, ...] = ()
    """The small words before it, such as ("at",)."""
    depth: int = 0
    """How many brackets are open."""
    form: str = ""
    """`span` for numbers written as `first to last`, `bound` for `up to last`, `loose` if its end is a guess."""
    rank: int = 0
    """Of two shared facts, the higher is the later word."""
    of_current: bool = False
    """Whether its words, or the next one, call something a current."""

    @property
    def family(self) -> str:
        return FAMILY.get(self.slot, self.slot)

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

    def integer(self) -> int:
        if self.value != int(self.value):
            raise Refusal(f"`{self.words}` needs a whole number.", "Give one.")
        return int(self.value)


NOTHING = Fact("break", ("stop",))
"""Stands before the first fact and after the last."""


@dataclass
class Topic:
    """The facts about one measurement. Those said of it alone beat those that it shares with others."""

    own: list[Fact]
    shared: list[Fact] = field(default_factory=list)
    used: set[Fact] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    @cached_property
    def layers(self) -> list[list[Fact]]:
        """The strongest first."""
        ranks = sorted({fact.rank for fact in self.shared}, reverse=True)
        return [self.own, *([fact for fact in self.shared if fact.rank == rank] for rank in ranks)]

    def peek(self, slot: str, *ends: str | None) -> list[Fact]:
        """Without counting them as honoured. With no `ends`, those of no particular end."""
        wanted = {*ends, "both"} if set(ends) & set(ENDS) else set(ends or [None])
        stated = ([f for f in layer if f.slot == slot and f.end in wanted] for layer in self.layers)
        return next(filter(None, stated), [])

    def has(self, *slots: str) -> bool:
        return any(self.peek(slot, None, *ENDS) for slot in slots)

    def take_all(self, slot: str, *ends: str | None) -> list[Fact]:
        facts = self.peek(slot, *ends)
        self.used.update(facts)
        return facts

    def take(self, slot: str, *ends: str | None) -> Fact | None:
        facts = self.take_all(slot, *ends)
        if slot.endswith("links") and all(len(fact.values) == 1 for fact in facts):  # `HYP links (2 HYP steps)`
            facts = [fact for fact in facts if not any(set(fact.value) < set(other.value) for other in facts)]
        for other in facts[1:]:
            if other.values != facts[0].values:
                contradict(facts[0], other)
        return facts[0] if facts else None

    def one(self, slot: str, *ends: str | None) -> Any:
        fact = self.take(slot, *ends)
        return fact.value if fact else None

    def listed(self, slot: str, *ends: str | None) -> list[Any]:
        fact = self.take(slot, *ends)
        return list(dict.fromkeys(fact.values)) if fact else []

    def gathered(self, slot: str) -> list[Any]:
        """For slots whose statements add up wherever they stand."""
        return list(dict.fromkeys(value for fact in self.take_all(slot) for value in fact.values))

    def accept(self, slot: str, *values: Any) -> bool:
        """Honours the statements of a slot that say no more than `values`, and tells whether there were any."""
        facts = [fact for fact in self.peek(slot) if not values or set(fact.values) <= set(values)]
        self.used.update(facts)
        return bool(facts)

    def note(self, family: str, text: str) -> None:
        """Records a default."""
        if (note := f"{family if '_' in family else family.capitalize()}: {text}.") not in self.notes:
            self.notes.append(note)


def having(facts: list[Fact], *slots: str) -> list[Fact]:
    return [fact for fact in facts if fact.slot in slots]


def clauses(facts: list[Fact]) -> list[list[Fact]]:
    """Each but the first starts with its break."""
    found: list[list[Fact]] = [[]]
    for fact in facts:
        if fact.slot == "break" and not fact.depth:
            found.append([])
        found[-1].append(fact)
    return found


def inherited(older: list[Fact], newer: list[Fact]) -> list[Fact]:
    """The older facts of which the newer ones say nothing else."""

    def supersedes(new: Fact, old: Fact) -> bool:
        if old.slot == "t" and (new.family == "source" or new.end == "source") != (old.end == "source"):
            return False  # the source's time, and the times to keep
        return old.slot in (new.slot, *_SUPERSEDES.get(new.slot, "").split()) and new.end in (None, "both", old.end)

    return [old for old in older if not any(supersedes(new, old) for new in newer)]


def contradict(one: Fact, other: Fact) -> NoReturn:
    raise Refusal(
        f"`{one.words}` and `{other.words}` can't both hold for one measurement.",
        "Keep one, say which end each is for, or give each measurement its own sentence.",
    )
