"""A program's Wick terms in plain text, with the names that its code has."""

from core_architecture.codegen.names import Names
from core_architecture.codegen.notation import signed_sum, spin_text
from core_architecture.codegen.script import script_of
from core_architecture.graph.contractions import Contraction
from core_architecture.graph.program import Program
from core_architecture.plan.measurement import Measurement
from core_architecture.wick.determinants import Determinant
from core_architecture.wick.terms import Term

MAX_LINES = 24


def wick_terms(program: Program) -> dict[str, list[str]]:
    """The lines for each measurement, with those of the sequential sources that it uses."""
    names = Names(program.plan, program.ensemble)
    script_of(program.schedule, names)  # which gives the names
    lines: dict[str, list[str]] = {m.name: [] for m in program.plan.measurements}
    for (node, users), _ in program.schedule.walk():
        for contraction in node.contractions(users):
            for m in users:
                if contraction.place == "source" or contraction.measurement == m.name:
                    lines[m.name] += _lines(contraction, m, names)
    return {name: _shortened(own) for name, own in lines.items()}


def _shortened(lines: list[str]) -> list[str]:
    hidden = len(lines) - MAX_LINES
    return lines[:MAX_LINES] + [f"... and {hidden} more lines, as in job/contractions.py"] * (hidden > 0)


def _lines(contraction: Contraction, m: Measurement, names: Names) -> list[str]:
    lines, labels = [], m.row_labels
    for row, expression in contraction.rows:
        if contraction.place == "source":
            lines.append("X = S B, with B[a,b,i,j] at the sink:")
        else:
            lines.append(f"At the {contraction.place}{labels[row] and ', for '}{labels[row]}:")
        pieces = signed_sum([(part.coefficient, _text(part, names)) for part in expression])
        lines += [f"    {piece}" for piece in pieces]
    return lines


def _text(part: Term | Determinant, names: Names) -> str:
    if isinstance(part, Determinant):
        minors = (
            f"det_{len(components[0])}x{len(components[0])} {names[S]}{'*' * conjugate}[I,J]"
            for (S, conjugate), components in zip(part.lines, part.sink.monomials, strict=True)
        )
        return f"sum over {part.minors:,} (I,J) of w[I] v[J] {' '.join(minors)}"
    factors = [
        *(("eps", indices) for indices in part.epsilons),
        *((spin_text(spin), indices) for spin, indices in part.spins),
        *((names[S] + "*" * conjugate, indices) for (S, conjugate), indices in part.lines),
    ]
    return " ".join(f"{symbol}[{','.join(indices)}]" for symbol, indices in factors)
