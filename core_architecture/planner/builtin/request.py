"""A request, and each piece of feedback on it, read into a plan."""

import itertools
import re
from dataclasses import replace

from core_architecture.errors import Refusal
from core_architecture.plan.documents import validate
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.planner.builtin.assembly import measure
from core_architecture.planner.builtin.binding import bind_parameters
from core_architecture.planner.builtin.facts import Fact, having
from core_architecture.planner.builtin.feedback import amend
from core_architecture.planner.builtin.plurals import check_plurals
from core_architecture.planner.builtin.quoting import in_own_words
from core_architecture.planner.builtin.reading import read_facts
from core_architecture.planner.builtin.restatements import without_unwanted
from core_architecture.planner.builtin.scope import Subject, join_lists, kinds_in, outline
from core_architecture.planner.builtin.settings import EnsembleOf, Settings
from core_architecture.planner.builtin.sharing import share
from core_architecture.planner.builtin.sides import bind_ends
from core_architecture.planner.quantities import PCAC

MAX_LENGTH = 30_000


def plan_request(request: str, ensemble_of: EnsembleOf | None = None) -> Plan:
    """`ensemble_of` is called only if the request states something of the ensemble, to check it."""
    if len(request) > MAX_LENGTH:
        raise Refusal(f"The request has {len(request):,} characters.", f"Keep it within {MAX_LENGTH:,}, or use --plan.")
    try:
        return _plan(request, ensemble_of)
    except Refusal as refusal:
        raise in_own_words(refusal, request) from None


def _plan(request: str, ensemble_of: EnsembleOf | None) -> Plan:
    subjects: list[Subject] = []
    settings = Settings()
    notes: list[str] = []
    for words in re.split(r"\nFeedback: ", request):
        stated = read_facts(words)
        notes += [fact.words for fact in having(stated, "note")]
        plurals = having(stated, "several")
        stated = bind_parameters([fact for fact in stated if fact.slot not in ("note", "several")])
        stated = stated if subjects else without_unwanted(stated)
        settings.count_sources(stated, ensemble_of)
        facts = join_lists(bind_ends([fact for fact in stated if fact.family not in ("setting", "action")]))
        if subjects and not any(fact.family != "talk" for fact in stated):
            raise Refusal("The feedback asks for no change.", "Say what to change, such as `use momentum (0,0,1)`.")
        subjects, pointers = amend(subjects, outline(facts)) if subjects else (_subjects(facts), set())
        measurements, used = measure(_with_purpose(subjects, request))
        check_plurals(plurals, measurements)
        used |= pointers | set(having(facts, "replaces"))
        masses = list(dict.fromkeys(mass for m in measurements for mass in m.quarks))
        # The only links that a plain correlator meets are the action's.
        of_action = [fact for fact in having(facts, "links") if masses and fact not in used]
        _refuse_unused([fact for fact in facts if fact not in used and fact not in of_action], measurements)
        settings.update([fact for fact in stated if fact.family == "setting"] + of_action, masses, ensemble_of)
    measurements[0] = measurements[0].model_copy(update={"notes": measurements[0].notes + notes})
    return validate(Plan, {"request": request.strip(), "measurements": measurements, **vars(settings)}, "The request")


def _with_purpose(subjects: list[Subject], request: str) -> list[Subject]:
    """The PCAC mass is often named only as a reason, but it decides what may be smeared."""
    purpose = [Fact("for_pcac", ("yes",))] if PCAC.search(request) else []
    return [replace(subject, shared=subject.shared + purpose) for subject in subjects]


def revise(plan: Plan, feedback: str, ensemble_of: EnsembleOf | None = None) -> Plan:
    """The feedback joins the plan's request, so that the words alone still give the plan."""
    try:
        before = plan_request(plan.request, ensemble_of)
    except Refusal:
        before = None
    if not before or _numbers(before) != _numbers(plan):
        raise Refusal(
            "The built-in planner can revise only what it planned, and this plan was written or edited in another way.",
            "Edit it instead; nothing has changed.",
        )
    after = plan_request(f"{plan.request}\nFeedback: {feedback}", ensemble_of)
    kept = {key: getattr(plan, key) for key in ("ensemble", "configs") if getattr(before, key) == getattr(after, key)}
    return after.model_copy(update=kept)


def _numbers(plan: Plan) -> tuple[object, ...]:
    return [(m.name, meaning(m)) for m in plan.measurements], plan.quarks


def _subjects(facts: list[Fact]) -> list[Subject]:
    found = outline(facts)
    if not found.subjects and (having(facts, "gauge") or having(facts, "structure", "gamma")):
        noun = Fact("kind", ("gauge_condition",)) if not having(facts, "structure", "gamma") else Fact("vague", ())
        found.subjects, found.general = [Subject([noun, *found.general])], []
    if not found.subjects:
        raise Refusal(
            "The request names nothing to measure.",
            "Ask for a hadron's two- or three-point function, such as `pion two-point function`, or for Wilson loops, "
            "the plaquette, the Polyakov loop or the gradient flow.",
        )
    if swaps := [fact for fact in having(facts, "change") if re.match("repl|swap|switch|chang", fact.words.lower())]:
        raise Refusal(f"Can't honour `{swaps[0].words}` in a new request.", "Say only what you do want.")
    if unwanted := [subject for subject in found.subjects if subject.says("remove")]:
        words = " ".join(fact.words for fact in unwanted[0].own)
        raise Refusal(f"Can't honour `{words}`.", "List only what you do want.")
    _refuse_flowed(found.subjects)
    return share(found)


def _refuse_flowed(subjects: list[Subject]) -> None:
    """`flow to t = 1, then the plaquette` may be about the flowed links."""
    for flow, after in itertools.pairwise(subjects):
        flowed = kinds_in(flow.own) == {"flow"} and flow.says("t", "flow_steps")
        open_ended = flowed and (after.gauge or not flow.says("observable", "named"))
        if open_ended and kinds_in(after.own) != {"flow"} and not after.says("links", "also"):
            raise Refusal(
                f"`{after.own[0].words}` may be meant on the flowed links, where we measure only E and Q.",
                "If it is not, ask for it before the flow.",
            )


def _refuse_unused(facts: list[Fact], measurements: list[Measurement]) -> None:
    unused = [f"`{f.words}`" + f" at the {f.end}" * (f.end in ("source", "sink")) for f in facts if f.family != "talk"]
    if unused:
        asked = ", ".join(f"{m.name} ({m.kind.replace('_', ' ')})" for m in measurements[:4] if not m.auxiliary)
        raise Refusal(
            f"Can't honour {', '.join(dict.fromkeys(unused))} in {asked}, and no word is ever ignored.",
            "Leave it out, or say what it is for; docs/requests.md lists what each measurement takes.",
        )
