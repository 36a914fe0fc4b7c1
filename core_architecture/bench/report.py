"""Summaries as Markdown tables: one sweep by class, and several side by side."""

import re
from collections.abc import Mapping, Sequence

from core_architecture.bench.folder import SweepFolder, write
from core_architecture.bench.summary import Counts, Summary
from core_architecture.store import write_atomically

PUBLISHED = (
    "The published agent (arXiv:2607.15001) scores 63 of 70 with GPT-5.4 and 56 of 70 with DeepSeek V4 Pro, at 1e-3. "
    "Those figures come from other wordings on another lattice. "
    "Our built-in planner was developed with the standard suite in view."
)
_WIDEST = 40  # of the columns that are padded to line up in a terminal
_COLUMNS = ("attempts", "exact", "sign flip", "silently wrong", "refused (rightly)", "failed", "within 1e-3")


def headline(summary: Summary) -> str:
    refusals = f" and {summary.rightly_refused} rightly refused" * bool(summary.rightly_refused)
    unscored = f" {summary.unscored} more ran, and have no answer to be scored against." * bool(summary.unscored)
    wrong = summary.silently_wrong + summary.sign_flip
    return f"Of {summary.scored}: {summary.exact} exact{refusals}; {wrong} with wrong numbers.{unscored}"


def by_class(summary: Summary) -> str:
    rows = {**summary.classes, "all": summary}
    return _table(("class", *_COLUMNS), [[name, *_cells(counts)] for name, counts in rows.items()])


def side_by_side(summaries: Mapping[str, Summary]) -> str:
    header = ("experiment", "suite", "planner", *_COLUMNS, "right (95%)", "s / task", "tokens / task")
    rows = [
        [
            name,
            summary.settings["suite"],
            summary.settings["models"]["planner"] if summary.settings["planner"] == "llm" else "built-in",
            *_cells(summary),
            _share(summary),
            f"{summary.seconds['median_attempt']:g}",
            f"{sum(summary.tokens.values()) / summary.attempts:,.0f}",
        ]
        for name, summary in summaries.items()
    ]
    return _table(header, rows)


def save(folder: SweepFolder, summary: Summary) -> None:
    write(summary, folder.path / "summary.json")
    write_atomically(folder.path / "summary.md", _markdown(summary))


def _markdown(summary: Summary) -> str:
    seconds = dict(summary.seconds)
    wall, cpu, median = (seconds.pop(name) for name in ("wall", "cpu", "median_attempt"))
    facts = {
        "right, with its 95% bootstrap interval": _share(summary),
        "largest deviation of an exact result": summary.worst_deviation and f"{summary.worst_deviation:.1e}",
        "seconds": f"{wall:g} on the clock, {cpu:g} of CPU, {median:g} for the median attempt",
        "seconds by stage": seconds,
        "tokens": summary.tokens,
        "rounds": summary.rounds or "none",
        "candidates rejected": summary.rejected,
        "commit": summary.commit,
        "machine": summary.machine,
        **summary.settings,
    }
    misses = [[miss.task, miss.verdict.replace("_", " "), miss.text, miss.detail] for miss in summary.failures]
    misses += [[task, "failed", "", "It never finished."] for task in summary.unfinished]
    parts = [
        f"# The {summary.settings['suite']} suite",
        headline(summary),
        by_class(summary),
        PUBLISHED,
        "## Failures",
        _table(("task", "verdict", "text", "what happened"), misses) if misses else "None.",
        "## Cost and settings",
        _table(("", ""), [[name, _words(value)] for name, value in facts.items() if value or value == 0]),
    ]
    return "\n\n".join(parts) + "\n"


def _cells(counts: Counts) -> list[str]:
    refused = f"{counts.refused} ({counts.rightly_refused})"
    cells = counts.attempts, counts.exact, counts.sign_flip, counts.silently_wrong, refused, counts.failed, counts.loose
    return list(map(str, cells))


def _share(summary: Summary) -> str:
    span = f" ({summary.interval[0]:.1%} to {summary.interval[1]:.1%})" if summary.interval else ""
    return f"{summary.right / summary.scored:.1%}{span}" if summary.scored else "-"


def _words(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{name}: {part}" for name, part in value.items()]
    return "; ".join(value) if isinstance(value, list) else str(value)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A request or a model's reply stays text."""
    escaped = [[re.sub(r"[\\`*|<\[$]|(?<!\w)_", r"\\\g<0>", " ".join(cell.split())) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(header, *escaped, strict=True)]
    lines = [header, ["-" * width for width in widths], *escaped]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
