"""The compiler writes what it can. For the rest, a model generates, is criticised, and rewrites."""

import difflib
from dataclasses import replace
from functools import partial

from pydantic import Field

from core_architecture import physics
from core_architecture.errors import Failure, LqcdError, Refusal
from core_architecture.executor.answers import Cannot, read_code
from core_architecture.executor.checks import Checks, check
from core_architecture.executor.context import Context
from core_architecture.executor.static.forbidden import MODELS_MAY_IMPORT
from core_architecture.executor.tools import executor_tools
from core_architecture.executor.workbench import Source, Workbench
from core_architecture.llm import Conversation
from core_architecture.llm.replies import printable, read_json
from core_architecture.llm.skills import select_skills
from core_architecture.plan.documents import Model, dump_yaml
from core_architecture.plan.job import Layout
from core_architecture.store import RunFolder
from core_architecture.store.authorship import CUSTOM, MAIN

MAX_FEEDBACK = 20_000


class Critique(Model):
    problems: list[str] = Field(max_length=50)


def generate(
    run: RunFolder, program: physics.Program, layout: Layout, context: Context, rehearse: bool = True
) -> Checks:
    """Writes job/, keeping each file whose task is unchanged. After a Failure the model's last draft is in job/."""
    bench = Workbench(run, program, layout)
    abandoned = context.executor != "llm" and not bench.files[MAIN].accepted
    for path in bench.install({MAIN: bench.compiled[MAIN]} if abandoned else {}):
        context.tell(f"Earlier code that was unfinished, or meant for another plan or release, is now {path}.")
    for name, source in bench.files.items():
        if source != bench.compiled.get(name):
            context.tell(f"Keeping job/{name} as it stands. Delete it to have it written anew.")
    written = [name for name, source in bench.files.items() if source.by_model]
    wanted = [*([MAIN] if context.executor == "llm" else []), *([CUSTOM] if bench.steps else [])]
    missing = [name for name in wanted if name not in written]
    if missing == [CUSTOM] and not context.client.available:
        raise Refusal(
            f"The compiler can't write the custom step {bench.steps[0].name}, and no language model is set up.",
            f"Set OPENAI_API_KEY in .env, or write {run.job / CUSTOM} yourself (docs/executor.md) and run again.",
        )
    agent = _Agent(bench, context, sorted({*written, *missing}), rehearse)
    if missing:
        return agent.work("generate.md", missing)
    checks = check(run, context, rehearse)
    settled = checks.passed and checks.accepted
    return agent.mend(checks) if written and context.client.available and not settled else checks.require()


def revise(run: RunFolder, program: physics.Program, layout: Layout, context: Context, feedback: str) -> Checks:
    """Has a model change the code as the user asks. If that fails, the earlier code is put back."""
    if not 0 < len(feedback := feedback.strip()) <= MAX_FEEDBACK:
        raise Refusal(f"The feedback has {len(feedback):,} characters.", f"Say it in 1 to {MAX_FEEDBACK:,}.")
    return _rewrite(Workbench(run, program, layout), context, feedback=feedback)


def repair(run: RunFolder, program: physics.Program, layout: Layout, context: Context, log: str) -> Checks:
    """Has a model mend the code after a failed test job. If that fails, the earlier code is put back."""
    return _rewrite(Workbench(run, program, layout), context, log=log[-MAX_FEEDBACK:])


def _rewrite(bench: Workbench, context: Context, feedback: str = "", log: str = "") -> Checks:
    if not context.client.available:
        raise Refusal(
            "Rewriting the code needs a language model, and none is set up.",
            f"Set OPENAI_API_KEY in .env, or edit {bench.run.job / MAIN} yourself and run `verify`.",
        )
    before = bench.files
    agent = _Agent(bench, context, [name for name in (CUSTOM, MAIN) if name in before], True, feedback, log)
    try:
        checks = agent.work("revise.md", [])
    except (LqcdError, KeyboardInterrupt) as error:
        if bench.files == before:
            raise
        bench.install(before)
        if isinstance(error, KeyboardInterrupt):
            raise
        check(bench.run, context)  # or the run would keep the report on the draft
        raise type(error)(error.cause, f"The earlier code is back in job/; the drafts are in {bench.drafts}.") from None
    versions = ((name, before[name].text, bench.files[name].text) for name in agent.writable)
    diffs = (difflib.unified_diff(a.splitlines(True), b.splitlines(True), name, name) for name, a, b in versions)
    return replace(checks, diff="".join(map("".join, diffs)))


class _Agent:
    def __init__(
        self, bench: Workbench, context: Context, writable: list[str], rehearse: bool, feedback: str = "", log: str = ""
    ) -> None:
        self.bench, self.context, self.writable, self.rehearse = bench, context, writable, rehearse
        self.feedback, self.log = feedback, log

    def mend(self, checks: Checks) -> Checks:
        """Takes up the code that an earlier command left."""
        problems = self._problems(checks, "")
        return self.work("rewrite.md", [], problems) if problems else self._accept(checks)

    def work(self, opening: str, required: list[str], problems: str = "") -> Checks:
        bench, context = self.bench, self.context
        task = " ".join(["PyQUDA", bench.program.plan.request, self.feedback, *(m.definition for m in bench.steps)])
        system = self._prompt("executor.md", skills=select_skills("executor", task), imports=MODELS_MAY_IMPORT)
        writer = Conversation(context.client, "executor", system, executor_tools(bench))
        message = self._prompt(opening, required=required, problems=problems)
        for draft in range(1, context.rounds + 2):
            context.tell(
                f"Draft {draft} of at most {context.rounds + 1}: {context.client.describe('executor')} writes."
            )
            code = writer.ask(message, partial(read_code, self.writable, required))
            if isinstance(code, Cannot):
                raise Refusal(f"The model finds that the code can't do this: {code.reason}", "Change the plan instead.")
            bench.install({name: Source(text, by_model=True, accepted=False) for name, text in code.items()})
            checks = check(bench.run, context, self.rehearse)
            if not (problems := self._problems(checks, problems if checks.passed else "")):
                return self._accept(checks)
            context.tell(problems)
            message, required = self._prompt("rewrite.md", problems=problems), []
        drafts = " and ".join(str(bench.run.job / name) for name in checks.by_model)
        raise Failure(
            f"The model's code still has problems after {context.rounds} rewrite(s).\n{problems}",
            f"The last draft is {drafts}. Mend it and run `verify`, or raise workflow.executor_static_check_rounds.",
        )

    def _problems(self, checks: Checks, earlier: str) -> str:
        """The critic looks for what no check can see. It starts afresh, so the writer's reasoning can't lead it."""
        if not checks.passed:
            return checks.faults()
        critic = Conversation(
            self.context.client, "critic", self._prompt("critic.md"), schema=Critique.model_json_schema()
        )
        message = self._prompt("critique.md", earlier=earlier, rehearsed=self.rehearse, warnings=checks.findings)
        problems = critic.ask(message, partial(read_json, Critique)).problems
        return "\n".join(f"The critic: {problem}" for problem in problems if problem.strip())

    def _accept(self, checks: Checks) -> Checks:
        self.bench.install({name: source._replace(accepted=True) for name, source in self.bench.files.items()})
        return replace(checks, accepted=True)

    def _prompt(self, name: str, **values: object) -> str:
        bench, plan = self.bench, self.bench.program.plan
        return self.context.client.prompt(
            f"executor/{name}",
            writable=self.writable,
            files={file: bench.files[file].text.rstrip() for file in self.writable if file in bench.files},
            request=plan.request,
            plan=dump_yaml(plan.model_copy(update={"request": None})).rstrip(),
            steps=bench.steps,
            feedback=self.feedback,
            log=printable(self.log),
            **values,
        )
