"""A request, and each piece of feedback on it, as lines of the request language and as their plan."""

import itertools
import re
from dataclasses import dataclass, field

from core_architecture.errors import Refusal
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.model import Plan
from core_architecture.plan.request.reader import EnsembleOf, read_request
from core_architecture.planner.builtin import settings
from core_architecture.planner.builtin.assembly import lines_of
from core_architecture.planner.builtin.facts import Fact, having, stated
from core_architecture.planner.builtin.feedback import amend
from core_architecture.planner.builtin.mentions import Subject, sentences
from core_architecture.planner.builtin.owners import bind_values, settle_homonyms
from core_architecture.planner.builtin.reading import read_facts
from core_architecture.planner.builtin.scope import Outline, outline
from core_architecture.planner.builtin.sides import bind_ends

MAX_LENGTH = 30_000
_STATEMENTS = ("dims", "beta", "t_boundary", "action_links", "clover")


@dataclass
class Reading:
    ensemble_of: EnsembleOf | None
    subjects: list[Subject] = field(default_factory=list)
    shared: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    preset: str | None = None

    def plan(self, lines: list[str]) -> Plan:
        lookup = self.ensemble_of
        try:
            return read_request("\n".join(lines), lookup and (lambda _: lookup(self.preset)))
        except Refusal as refusal:
            raise Refusal(f"{refusal.cause}\nThe request was read as:\n  " + "\n  ".join(lines), refusal.mend) from None

    def add(self, words: str) -> None:
        """The request, or feedback on what was read so far."""
        said, notes = read_facts(words)
        said = bind_values(said)
        self.notes += notes + settle_homonyms(said, words)
        self.preset = [self.preset, *stated(said, "ensemble")][-1]
        for fact in having(said, "first_configs"):
            settings.name_configs(fact, self.ensemble_of(self.preset) if self.ensemble_of else None)
        self.shared |= settings.shared_clauses(said)
        for fact in having(said, *_STATEMENTS):
            if fact.values != ("no",):
                settings.check_statement(fact, self.ensemble_of(self.preset) if self.ensemble_of else None)
        if self.subjects and all(fact.family == "talk" for fact in said):
            raise Refusal("The feedback asks for no change.", "Say what to change, such as `use momentum (0,0,1)`.")
        checked = ("setting", "action") if having(said, "action_links") else ("setting",)
        spoken = sentences(bind_ends([fact for fact in said if fact.family not in checked]))
        found = outline(spoken)
        self.subjects, pointers = amend(self.subjects, found) if self.subjects else (_subjects(found), [])
        used = {fact.origin for fact in pointers}
        self.lines = [line for subject in self.subjects for line in lines_of(subject, used, self.plan)]
        kept = [fact for sentence in spoken for clause in sentence for fact in clause.facts]
        if unused := [f"`{fact.words}`" for fact in kept if fact.origin not in used and fact.family != "talk"]:
            cause = f"Can't honour {', '.join(dict.fromkeys(unused))}, and no word is ever ignored. The rest reads:"
            raise Refusal("\n  ".join([cause, *self.lines]), "Leave it out, or write the lines that you mean.")


def plan_request(request: str, ensemble_of: EnsembleOf | None = None) -> Plan:
    """`ensemble_of` is called only to check a statement about the ensemble, or for a length that is left open."""
    if len(request) > MAX_LENGTH:
        raise Refusal(f"The request has {len(request):,} characters.", f"Keep it within {MAX_LENGTH:,}, or use --plan.")
    reading = Reading(ensemble_of)
    for words in request.split("\nFeedback: "):
        reading.add(words)
    plan = reading.plan(reading.lines + [f"all: {'; '.join(reading.shared.values())}"] * bool(reading.shared))
    first, *others = plan.measurements
    first = first.model_copy(update={"notes": first.notes + reading.notes})
    return plan.model_copy(update={"request": request.strip(), "measurements": [first, *others]})


def revise(plan: Plan, feedback: str, ensemble_of: EnsembleOf | None = None) -> Plan:
    """The feedback joins the plan's request, so that the words alone still give the plan."""
    try:
        before = plan_request(plan.request, ensemble_of)
    except Refusal:
        before = None
    if not before or _numbers(before) != _numbers(plan):
        raise Refusal("This plan was written or edited, and the built-in planner revises only its own.", "Edit it.")
    after = plan_request(f"{plan.request}\nFeedback: {feedback}", ensemble_of)
    kept = {key: getattr(plan, key) for key in ("ensemble", "configs") if getattr(before, key) == getattr(after, key)}
    return after.model_copy(update=kept)


def _numbers(plan: Plan) -> tuple[object, ...]:
    return [(m.name, meaning(m)) for m in plan.measurements], plan.quarks


def _subjects(found: Outline) -> list[Subject]:
    if not found.subjects and having(found.general, "gauge"):
        return [Subject([Fact("kind", ("gauge_condition",)), *found.general])]
    if not found.subjects:
        raise Refusal("The request names nothing to measure.", "Ask for `pion two-point function` or `plaquette`, say.")
    facts = [fact for subject in found.subjects for fact in subject.facts]
    if swaps := [fact for fact in having(facts, "change") if re.match("repl|swap|switch|chang", fact.words.lower())]:
        raise Refusal(f"Can't honour `{swaps[0].words}` in a new request.", "Say only what you do want.")
    for flow, after in itertools.pairwise(found.subjects):  # `flow to t = 1, then the plaquette`
        flowed = "flow" in stated(flow.facts, "kind") - stated(after.facts, "kind")
        open_ended = not having(flow.facts, "observable", "named") or not having(after.facts, "hadron", "operator")
        if flowed and open_ended and having(flow.facts, "t", "flow_steps") and not having(after.facts, "links", "also"):
            cause = f"`{after.facts[0].words}` may be meant on the flowed links, where we measure only E and Q."
            raise Refusal(cause, "If it is not, ask for it before the flow.")
    return found.subjects
