"""The model writes the request language: solve, critique, rewrite. Only a plan that passes the critique comes out."""

from __future__ import annotations

import re
from functools import partial

from pydantic import Field

from core_architecture import physics
from core_architecture.errors import Failure, Refusal
from core_architecture.llm import Conversation
from core_architecture.llm.replies import printable, read_json
from core_architecture.llm.skills import select_skills
from core_architecture.plan.documents import Model, dump_yaml, suggest
from core_architecture.plan.fingerprint import meaning
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.plan.request import read_request, reference, write_request
from core_architecture.plan.saving import spelling_in
from core_architecture.planner.answers import MAX_NOTES, Answer, read_answer
from core_architecture.planner.context import Context
from core_architecture.planner.facts import describe_ensemble, program_facts
from core_architecture.planner.quantities import check_measured_currents
from core_architecture.planner.tools import planner_tools

MAX_REQUEST = 20_000
DRAFT_FILE = "plan.draft.yaml"
_PLAIN_REQUEST, _PLAIN_ANSWER = "Calculate the pion two-point correlator", "two-point of pion"


class Critique(Model):
    problems: list[str] = Field(max_length=50)


def _vector_folders(plan: Plan) -> set[str]:
    vectors = [m.vectors for m in plan.measurements if hasattr(m, "vectors")]
    return {folder for one in vectors for folder in (one.eigenvectors_from, one.perambulators_from) if folder}


class Planner:
    """For one request, or for one round of feedback."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.client = context.client
        self.request = ""
        self.before: Plan | None = None
        self.draft: Plan | None = None

    def solve(self, request: str) -> Plan:
        self.request = self._checked(request, "request")
        return self._work("solve.md")

    def revise(self, plan: Plan, feedback: str) -> Plan:
        self.request = f"{plan.request}\nThen: {self._checked(feedback, 'feedback')}".strip()
        self.before = plan
        return self._work("revise.md")

    def try_calls(self) -> None:
        """The planner's and the critic's first calls for a plain request, as planning makes them."""
        self.request = _PLAIN_REQUEST
        program = physics.compile_plan(read_request(_PLAIN_ANSWER), self.context.ensemble(None))
        self._planner().try_call(self._prompt("solve.md", **self._ensembles()))
        critic, message = self._critic(program, [])
        critic.try_call(message)

    def _planner(self) -> Conversation:
        system = self._prompt("planner.md", skills=select_skills("planner", self.request))
        return Conversation(self.client, "planner", system, planner_tools(self.client))

    def _work(self, opening: str) -> Plan:
        planner = self._planner()
        message, problems = self._prompt(opening, **self._ensembles()), list[str]()
        rounds = self.client.settings.planner_rounds
        try:
            for _ in range(rounds):
                program = self._draft(planner, message)
                problems = self._criticise(program, problems)
                if not problems:
                    return program.plan
                self.context.tell("\n- ".join(["The critique finds:", *problems]))
                message = self._prompt("rewrite.md", problems=problems, facts=program_facts(program))
            raise Failure(
                "\n- ".join([f"The plan still has problems after {rounds} critiques:", *problems]),
                "Reword the request, or raise `llm.planner_rounds`.",
            )
        except Failure as error:
            if self.draft is None:
                raise
            self.client.keep_draft(DRAFT_FILE, dump_yaml(self.draft))
            kept = f"The last draft is {DRAFT_FILE} in the run folder; check and mend it, and give it to --plan."
            raise Failure(error.cause, f"{error.mend} {kept}") from None

    def _draft(self, planner: Conversation, message: str) -> physics.Program:
        while isinstance(answer := planner.ask(message, self._read), Answer):
            if answer.refusal:
                raise Refusal(f"The model finds that we can't do this: {answer.refusal}", answer.instead or "")
            reply = self.context.ask(f"The model asks: {answer.question}").strip() if self.context.ask else ""
            if not reply:
                raise Refusal(f"The model asks: {answer.question}", "Put the answer into the request, and run again.")
            self.request += f"\nAsked: {answer.question}\nAnswered: {self._checked(reply, 'answer')}"
            message = self._prompt("answer.md", answer=reply)
        return answer

    def _read(self, text: str) -> physics.Program | Answer:
        answer = read_answer(text)
        if answer.question or answer.refusal:
            return answer
        try:
            plan = read_request(answer.lines, lambda name: self.context.ensemble(self._preset(name)))
        except Refusal as error:
            raise Refusal(str(error), self._prompt("refused.md")) from None
        known = {"request": self.request, "ensemble": self._preset(plan.ensemble), **self._folders(plan)}
        plan = self.draft = plan.model_copy(update=known | {"measurements": self._with_notes(plan, answer.notes)})
        check_measured_currents(plan)
        try:
            return physics.compile_plan(plan, self.context.ensemble(plan.ensemble))
        except Refusal as error:
            raise Refusal(f"The compiler refuses the plan: {error}", self._prompt("refused.md")) from None

    def _preset(self, name: str | None) -> str | None:
        """A model may choose among the presets, but can point at no file."""
        usual = self.before.ensemble if self.before else None
        allowed = {self.context.ensemble(usual).name.lower(): usual} | {p.lower(): p for p in self.context.presets}
        if name and name.lower() not in allowed:
            raise Refusal("`ensemble` must be left out, or be a preset's name.", suggest(name, self.context.presets))
        return allowed[name.lower()] if name else usual

    def _folders(self, plan: Plan) -> dict[str, object]:
        """A model may name only the folders that the user's words do. It is not shown any others, which stay."""
        if not all(spelling_in(self.request, folder) for folder in plan.folders.values()):
            raise Refusal("`save` and `load` may name only a folder that the user names.", "Ask for one.")
        known = _vector_folders(self.before) if self.before else set()
        if not all(spelling_in(self.request, folder) for folder in _vector_folders(plan) - known):
            raise Refusal("Distillation may read only from a folder that the user names.", "Ask for one.")
        folders: dict[str, object] = {}
        for verb in ("save", "load"):
            earlier = (getattr(self.before, verb, None) or {}).items()
            unseen = {key: folder for key, folder in earlier if not spelling_in(self.request, folder)}
            kept = {key: folder for key, folder in unseen.items() if key not in plan.folders}
            folders[verb] = kept | (getattr(plan, verb) or {}) or None
        return folders

    def _with_notes(self, plan: Plan, notes: list[str]) -> list[Measurement]:
        """The model's notes go to the first measurement. One that feedback leaves alone keeps its own."""
        earlier = {meaning(m): m.notes for m in self.before.measurements} if self.before else {}
        measurements = []
        for m in plan.measurements:
            kept = dict.fromkeys([*earlier.get(meaning(m), m.notes), *notes])
            measurements.append(m.model_copy(update={"notes": list(kept)[-MAX_NOTES:]}))
            notes = []
        return measurements

    def _read_back(self, plan: Plan) -> str:
        """Without the path of an ensemble's file, and with folders only as the user typed them."""
        preset = plan.ensemble if (plan.ensemble or "").lower() in map(str.lower, self.context.presets) else None
        shown: dict[str, object] = {"ensemble": preset}
        for verb in ("save", "load"):
            typed = {key: spelling_in(self.request, folder) for key, folder in (getattr(plan, verb) or {}).items()}
            shown[verb] = {key: folder for key, folder in typed.items() if folder}
        return write_request(plan.model_copy(update=shown)).strip()

    def _criticise(self, program: physics.Program, earlier: list[str]) -> list[str]:
        critic, message = self._critic(program, earlier)
        return [problem for problem in critic.ask(message, partial(read_json, Critique)).problems if problem.strip()]

    def _critic(self, program: physics.Program, earlier: list[str]) -> tuple[Conversation, str]:
        """The critic starts afresh, so that the planner's reasoning can't lead it."""
        # Only a critic who knows the whole language can tell that a custom step is needless.
        system = self._prompt("critic.md", language=reference() if program.plan.custom_steps else "")
        critic = Conversation(self.client, "critic", system, schema=Critique.model_json_schema())
        message = self._prompt(
            "critique.md",
            plan=self._read_back(program.plan),
            notes=program.plan.measurements[0].notes,
            facts=program_facts(program),
            earlier=earlier,
            ensemble=describe_ensemble(self.context.ensemble(program.plan.ensemble)),
        )
        return critic, message

    def _prompt(self, name: str, **values: object) -> str:
        known = {
            "request": self.request,
            "before": self.before and self._read_back(self.before),
            "language": reference(),
        }
        return self.client.prompt(f"planner/{name}", **known | values)

    def _ensembles(self) -> dict[str, object]:
        """A named preset is described too, since `t_seq = Lt / 4` or `1 fm` depend on it."""
        words = re.findall(r"\w+", self.request.lower())
        named = [self.context.ensemble(name) for name in self.context.presets if name.lower() in words]
        usual = self.context.ensemble(self.before.ensemble if self.before else None)
        return {
            "ensemble": describe_ensemble(usual),
            "presets": self.context.presets,
            "named": [describe_ensemble(ensemble) for ensemble in named if ensemble != usual],
        }

    def _checked(self, text: str, what: str) -> str:
        """The same text however it was saved, and without a key pasted by mistake, since plan.yaml will hold it."""
        lines = printable(self.client.endpoint.hide_keys(text)).splitlines()
        text = "\n".join(filter(None, map(str.strip, lines)))
        if not 0 < len(text) <= MAX_REQUEST:
            raise Refusal(f"The {what} has {len(text):,} characters.", f"Say what you want in 1 to {MAX_REQUEST:,}.")
        return text
