"""What a rehearsal found, for a person at the checkpoint and for a model that must mend its code."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

from core_architecture.store import RunFolder, write_atomically

REPORT_VERSION = 1
_SHOWN = 12


Status = Literal["passed", "failed", "skipped"]


class Outcome(NamedTuple):
    status: Status
    detail: str
    problems: Sequence[str] = ()
    wrong: bool = False
    """Whether it saw wrong numbers. A program that did not finish may only have lacked time or memory."""


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str
    problems: Sequence[str]
    wrong: bool = False

    def lines(self) -> list[str]:
        problems = [problem.replace("\n", "\n    ") for problem in self.problems[:_SHOWN]]
        if len(self.problems) > _SHOWN:
            problems.append(f"and {len(self.problems) - _SHOWN} more")
        status = "FAILED" if self.status == "failed" else self.status
        return [f"- {self.name}: {status}. {self.detail}", *(f"  - {problem}" for problem in problems)]


@dataclass(frozen=True)
class Report:
    dims: tuple[int, ...]
    checks: list[Check]
    unverified: dict[str, str]
    """The measurements about which agreement proves nothing, each with the reason."""

    @property
    def passed(self) -> bool:
        """No check failed. Some may have been skipped."""
        return all(check.status != "failed" for check in self.checks)

    def text(self) -> str:
        """Plain text that is also Markdown."""
        verdict = "passed" if self.passed else "FAILED"
        lines = [f"The rehearsal on a {' x '.join(map(str, self.dims))} lattice {verdict}.", ""]
        lines += [line for check in self.checks for line in check.lines()]
        lines += [f"- `{name}`: UNVERIFIED. {reason}" for name, reason in self.unverified.items()]
        return "\n".join(lines)

    def save(self, run: RunFolder) -> None:
        content = {"version": REPORT_VERSION, "passed": self.passed, **asdict(self)}
        write_atomically(run.rehearsal_record, json.dumps(content, indent=1) + "\n")
        write_atomically(run.rehearsal_report, f"# Rehearsal\n\n{self.text()}\n")
