"""The checks of job/ as it stands: static analysis, and then the rehearsal."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core_architecture import codegen, physics
from core_architecture.errors import Failure, Refusal
from core_architecture.executor import static
from core_architecture.executor.context import Context
from core_architecture.executor.sandbox import Sandbox, guard
from core_architecture.llm.replies import printable
from core_architecture.store import RunFolder
from core_architecture.store.authorship import CUSTOM, MAIN, is_as_compiled, read_authorship
from core_architecture.store.verdicts import void_rehearsal

if TYPE_CHECKING:
    from core_architecture.verify import Report

MAX_FINDINGS = 30


@dataclass(frozen=True)
class Checks:
    findings: list[static.Finding]
    rehearsal: Report | None
    """None if it was not asked for, or if static analysis found an error."""
    by_model: list[str]
    unverified: list[str]
    """The custom measurements."""
    accepted: bool
    """False for a model's draft that never got past the critic."""
    diff: str = ""
    """What a rewrite changed."""

    @property
    def passed(self) -> bool:
        return not static.errors(self.findings) and (self.rehearsal is None or self.rehearsal.passed)

    def faults(self) -> str:
        """The findings, errors first, and what the rehearsal showed."""
        errors = len(static.errors(self.findings))
        lines = [f"Static analysis: {errors} error(s), {len(self.findings) - errors} warning(s)."]
        lines += map(str, sorted(self.findings, key=lambda finding: finding.level)[:MAX_FINDINGS])
        return printable("\n".join([*lines, self.rehearsal.text()] if self.rehearsal else lines))

    def text(self) -> str:
        lines = [self.faults()]
        if self.by_model:
            lines.append(f"A model wrote {' and '.join(self.by_model)}.")
        if not self.accepted:
            lines.append("Warning: this is a draft that the critic has not accepted.")
        if self.unverified and not self.rehearsal:  # its report says so too
            names = ", ".join(self.unverified)
            lines.append(f"UNVERIFIED: {names}. No reference checks the numbers of a custom step: read job/custom.py.")
        return "\n".join(lines)

    def require(self) -> Checks:
        if not self.passed:
            raise Failure(
                f"The program did not pass its checks.\n{self.faults()}",
                "Mend the file in job/, or delete it and run again to have it written anew. If nobody has changed "
                "the compiler's files, the fault is in its lowering or its reference: please report it.",
            )
        return self


def check(run: RunFolder, context: Context, rehearse: bool = True) -> Checks:
    """Calls no model, and changes no code."""
    steps = [m.name for m in run.plan().custom_steps]
    if not run.main_file.is_file():
        raise Refusal(f"{run.job} holds no {MAIN}.", f"Run again with --run-dir {run.path} to have it written.")
    authorship = read_authorship(run)
    findings = static.check_bundle(run.job, authorship.by_model, steps)
    report = None
    if static.errors(findings):
        void_rehearsal(run)
    elif rehearse:
        from core_architecture import verify

        # The rehearsal runs a copy. job/ stays out of sight, as it may hold the answers of an earlier one.
        wrap = Sandbox(context.sandbox) if guard(run, context) else None
        report = verify.rehearse(run, wrap, None if is_as_compiled(run) else partial(_compile_into, run))
    accepted = all(origin.accepted for origin in authorship.files.values())
    return Checks(findings, report, authorship.by_model, steps, accepted)


def _compile_into(run: RunFolder, folder: Path) -> None:
    custom = {CUSTOM: run.custom_code()} if run.custom_code() else {}
    codegen.write_bundle(physics.compile_plan(run.plan(), run.ensemble()), folder, code=custom)
