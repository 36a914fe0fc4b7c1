"""The numbers as rows of text, for the terminal and the report."""

from __future__ import annotations

import math
from dataclasses import dataclass

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from core_architecture.analysis.findings import Analysis, Finding, Quantity, with_error
from core_architecture.text import listing

REPORT, OVERVIEW = "report.html", "effective_masses.png"
ROWS_SHOWN = 16
"""Of one measurement, in the terminal."""
NOTES_SHOWN = 12
RAW_SHOWN = 4
"""Measurements without a result whose raw numbers the terminal shows."""


def row(quantity: Quantity, spacing_fm: float | None) -> dict[str, str]:
    estimate, quality, physical = quantity.estimate, quantity.quality, quantity.physical(spacing_fm)
    tested = quality and quality.dof
    return {
        "quantity": quantity.name,
        "channel": quantity.channel,
        "value": with_error(estimate.value, estimate.error),
        "physical": f"{with_error(*physical[:2])} {physical[2]}" if physical else "",
        "best fit": f"{quality.model}, {quality.window[0]:.3g}..{quality.window[1]:.3g}" if quality else "",
        "chi2/dof": f"{quality.chi2:.1f}/{quality.dof}" if quality and tested else "",
        "p": f"{quality.p_value:.2f}" if quality and tested else "",
        "tau_int": f"{estimate.tau_int:.1f}" if math.isfinite(estimate.tau_int) else "",
    }


def budget_row(quantity: Quantity, spacing_fm: float | None) -> dict[str, str]:
    """Each part of the error, as a share of the value."""
    size = abs(quantity.estimate.value)
    shares = {part: f"{error / size:.2%}" if size else "" for part, error in quantity.budget(spacing_fm).items()}
    return {"quantity": ", ".join(filter(None, [quantity.name, quantity.channel]))} | shares


def used_columns(rows: list[dict[str, str]]) -> list[str]:
    return [column for column in rows[0] if any(cells[column] for cells in rows)] if rows else []


def statements(finding: Finding) -> list[str]:
    flagged = f"Exceptional configurations, kept in every number: {listing(finding.exceptional, 10)}."
    return [flagged] * bool(finding.exceptional) + finding.statements


def summary(analysis: Analysis) -> RenderableType:
    """All that the terminal shows. It is made of `Text`, in which no markup is read."""
    rows: list[dict[str, str]] = []
    notes: dict[str, list[str]] = {}
    for finding in analysis.findings:
        rows += [
            _terminal_row(finding.name, quantity, analysis)
            for quantity in finding.quantities[len(finding.answers) :][:ROWS_SHOWN]
        ]
        said = [statement for statement in statements(finding) if statement not in finding.unanswered]
        for statement in said[:NOTES_SHOWN]:
            notes.setdefault(statement, []).append(finding.name)
        if len(finding.quantities) > ROWS_SHOWN or len(said) > NOTES_SHOWN:
            notes.setdefault("There is more in the report.", []).append(finding.name)
    rows += [_terminal_row("", difference, analysis) for difference in analysis.differences[:ROWS_SHOWN]]
    unfitted = [finding for finding in analysis.findings if finding.plots and not finding.quantities]
    lines = [*analysis.notes, *(f"{listing(names, 4)}: {statement}" for statement, names in notes.items())]
    files = [analysis.folder / name for name in (REPORT, OVERVIEW) if (analysis.folder / name).exists()]
    return Group(
        _text(analysis.title, "bold"),
        *_answers(analysis),
        *([_Results(rows)] if rows else []),
        *map(_raw_table, unfitted[:RAW_SHOWN]),
        *map(_text, lines),
        *(_text(f"Wrote {path}") for path in files),
    )


def _answers(analysis: Analysis) -> list[RenderableType]:
    """What the request asks for, or why there is none; then the budget of each line's first."""
    rows, lines = [], []
    for finding in analysis.findings:
        rows += [_terminal_row(finding.name, quantity, analysis) for quantity in finding.answers[:ROWS_SHOWN]]
        lines += [_text(f"{finding.name}: {statement}", "bold") for statement in finding.unanswered]
        for quantity in finding.answers[:1]:
            shares = budget_row(quantity, analysis.spacing_fm)
            name = shares.pop("quantity")
            parts = ", ".join(f"{part} {share}" for part, share in shares.items())
            lines += [_text(f"{finding.name}: the error of {name} is from {parts}.")] * (quantity.estimate.error > 0)
    return [*([_Results(rows)] if rows else []), *lines]


@dataclass
class _Results:
    """A narrow terminal loses the details of the fits, and not a row's one line."""

    rows: list[dict[str, str]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for hidden in ((), ("best fit",), ("best fit", "chi2/dof")):
            table = _table([{key: cell for key, cell in cells.items() if key not in hidden} for cells in self.rows])
            if console.measure(table, options=options.update_width(1000)).maximum <= options.max_width:
                break
        yield table


def _terminal_row(name: str, quantity: Quantity, analysis: Analysis) -> dict[str, str]:
    cells = row(quantity, analysis.spacing_fm)
    del cells["tau_int"]
    return {"measurement": ", ".join(filter(None, [name, cells.pop("channel")]))} | cells


def _raw_table(finding: Finding) -> Table:
    """The first points of the first channel."""
    first = finding.plots[0]
    columns = {
        series.label or plot.y_label: dict(zip(series.x, map(with_error, series.y, series.error), strict=True))
        for plot in finding.plots[:2]
        if (plot.channel, plot.x_label) == (first.channel, first.x_label)
        for series in plot.series[:3]
    }
    places = first.series[0].x
    rows = [{first.x_label: f"{x:g}"} | {name: cells.get(x, "") for name, cells in columns.items()} for x in places]
    table = _table(rows[:ROWS_SHOWN])
    title = [finding.name, first.channel, first.y_label if first.series[0].label else ""]
    table.title, table.title_justify = _text(", ".join(filter(None, title))), "left"
    table.caption, table.caption_justify = "The rest is in curves.csv." * (len(rows) > ROWS_SHOWN), "left"
    return table


def _table(rows: list[dict[str, str]]) -> Table:
    table, columns = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True), used_columns(rows)
    for column in columns:
        table.add_column(column, overflow="fold", no_wrap=column in ("value", "physical", "chi2/dof", "p"))
    for cells in rows:
        table.add_row(*(_text(cells[column]) for column in columns))
    return table


def _text(words: str, style: str = "") -> Text:
    return Text("".join(c if c.isprintable() else "?" for c in words), style)
