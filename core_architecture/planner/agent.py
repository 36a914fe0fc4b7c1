"""The model's way to a plan: solve, critique, rewrite. Only a plan that compiles and passes the critique comes out."""

from __future__ import annotations

import re
from functools import partial

from pydantic import Field, model_validator

from core_architecture import physics
from core_architecture.errors import Failure, Refusal
from core_architecture.llm import Conversation
from core_architecture.llm.replies import printable, read_json
from core_architecture.llm.skills import select_skills
from core_architecture.plan.documents import Model, dump_yaml, suggest
from core_architecture.plan.ensemble import parse_configs
from core_architecture.plan.model import Plan
from core_architecture.planner import builtin
from core_architecture.planner.context import Context
from core_architecture.planner.facts import describe_ensemble, program_facts
from core_architecture.planner.quantities import check_measured_currents
from core_architecture.planner.schema import compact_plan, compact_schema, server_schema
from core_architecture.planner.tools import planner_tools

MAX_REQUEST = 20_000
DRAFT_FILE = "plan.draft.yaml"
_PLAIN_REQUEST = "Calculate the pion two-point correlator"


class Answer(Model):
    plan: Plan | None = None
    question: str | None = Field(None, max_length=2000)
    refusal: str | None = Field(None, max_length=2000)
    instead: str | None = Field(None, max_length=2000)

    @model_validator(mode="after")
    def _check(self) -> Answer:
        if sum(map(bool, (self.plan, self.question, self.refusal))) != 1:
            raise ValueError("give exactly one of `plan`, `question` and `refusal`")
        return self


class Critique(Model):
    problems: list[str] = Field(max_length=50)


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
        program = physics.compile_plan(builtin.plan_request(self.request), self.context.ensemble(None))
        self._planner().try_call(self._prompt("solve.md", **self._ensembles()))
        critic, message = self._critic(program, [])
        critic.try_call(message)

    def _planner(self) -> Conversation:
        system = self._prompt("planner.md", skills=select_skills("planner", self.request))
        return Conversation(self.client, "planner", system, planner_tools(self.client), server_schema(Answer))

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
        answer = read_json(Answer, text)
        if answer.plan is None:
            return answer
        plan = self.draft = answer.plan.model_copy(update={"request": self.request, **self._names(answer.plan)})
        check_measured_currents(plan)
        try:
            return physics.compile_plan(plan, self.context.ensemble(plan.ensemble))
        except Refusal as error:
            raise Refusal(f"The compiler refuses the plan: {error}", self._prompt("refused.md")) from None

    def _names(self, plan: Plan) -> dict[str, str | None]:
        """A model may choose among the presets and the configurations, but can point at no file."""
        try:
            parse_configs(plan.configs or "")
        except ValueError as error:
            raise Refusal(f"`configs`: {error}.") from None
        usual = self.before.ensemble if self.before else None
        allowed = {self.context.ensemble(usual).name.lower(): usual} | {p.lower(): p for p in self.context.presets}
        if plan.ensemble and plan.ensemble.lower() not in allowed:
            raise Refusal(
                "`ensemble` must be left out, or be a preset's name.", suggest(plan.ensemble, self.context.presets)
            )
        return {"ensemble": allowed[plan.ensemble.lower()] if plan.ensemble else usual, "configs": plan.configs or None}

    def _criticise(self, program: physics.Program, earlier: list[str]) -> list[str]:
        critic, message = self._critic(program, earlier)
        return [problem for problem in critic.ask(message, partial(read_json, Critique)).problems if problem.strip()]

    def _critic(self, program: physics.Program, earlier: list[str]) -> tuple[Conversation, str]:
        """The critic starts afresh, so that the planner's reasoning can't lead it."""
        kinds = sorted({type(m).__name__ for m in program.plan.measurements})
        # Only a critic who knows every kind can tell that a custom step is needless.
        system = self._prompt("critic.md", schema=compact_schema() if "Custom" in kinds else compact_schema(*kinds))
        critic = Conversation(self.client, "critic", system, schema=server_schema(Critique))
        message = self._prompt(
            "critique.md",
            plan=compact_plan(program.plan),
            facts=program_facts(program),
            earlier=earlier,
            ensemble=describe_ensemble(self.context.ensemble(program.plan.ensemble)),
        )
        return critic, message

    def _prompt(self, name: str, **values: object) -> str:
        known = {
            "request": self.request,
            "before": self.before and compact_plan(self.before),
            "schema": compact_schema(),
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
