"""From a text in the request language to a plan."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Piece
from core_architecture.plan.clauses.saving import folders
from core_architecture.plan.clauses.settings import quarks
from core_architecture.plan.companions import with_companions
from core_architecture.plan.documents import suggest
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.model import Plan
from core_architecture.plan.request.grammar import HEAD, SETTING, match
from core_architecture.plan.request.mistakes import unreadable
from core_architecture.plan.request.names import MAX_MEASUREMENTS, Made, named
from core_architecture.plan.request.statements import Layers, Statement, clauses, statement, validated
from core_architecture.plan.request.text import MAX_CLAUSES, Line, lines_of, plain
from core_architecture.plan.twists import mass_of

EnsembleOf = Callable[[str | None], Ensemble]
"""The ensemble on which a plan runs if it names this preset, or none."""


def read_request(text: str, ensemble: Ensemble | EnsembleOf | None = None) -> Plan:
    """The ensemble is consulted only for a length that the text leaves open."""
    lines = lines_of(text)
    feedback = [line for line in lines if line.feedback]
    shared = [piece for line in lines if line.shared and not line.feedback for piece in line.pieces]
    measured = [line for line in lines if not (line.shared or line.feedback)]
    if not 0 < len(measured) <= MAX_MEASUREMENTS:
        cause = f"The request has {len(measured):,} measurements."
        raise Refusal(cause, f"Write 1 to {MAX_MEASUREMENTS} lines such as `two-point of pion`.")
    if len(shared) + sum(len(line.pieces) for line in feedback) > MAX_CLAUSES:
        raise Refusal(f"The request has more than {MAX_CLAUSES} clauses for all its lines.", "Leave some out.")
    reading = _Reading(text.strip(), ensemble, [statement(line, (shared,)) for line in measured], (shared,))
    reading.settings = (shared + reading.own_settings(reading.statements),)
    plan = reading.plan(reading.statements, shared)
    for line in feedback:
        plan = reading.amend(line)
    return plan


@dataclass
class _Reading:
    text: str
    ensemble: Ensemble | EnsembleOf | None
    statements: list[Statement]
    shared: Layers
    settings: Layers = ()
    made: list[Made] = field(default_factory=list)

    def own_settings(self, new: list[Statement]) -> list[Piece]:
        pieces = [piece for one in new for piece, _ in clauses(one.line.pieces[1:], SETTING)]
        if pieces and len(self.statements) > 1:
            raise pieces[0].refusal(f"{pieces[0].quoted} holds for the whole plan.", "Move it to a line after `all:`.")
        return pieces

    def plan(self, new: Sequence[Statement], offered: Sequence[Piece], subject: str = "any line") -> Plan:
        """Each clause of the `new` lines must be honoured by its line, and each that is `offered` by some line."""
        settings = Draft([clauses(layer, SETTING) for layer in self.settings], 0, lambda: None)

        @cache
        def ensemble() -> Ensemble | None:
            return self.ensemble(settings.take("ensemble")) if callable(self.ensemble) else self.ensemble

        made: list[Made] = []
        honoured = {piece for piece, _ in clauses(offered, SETTING)}
        for one in self.statements:
            draft = one.draft(ensemble)
            made += one.measurements(draft)
            honoured |= {piece for layer in draft.layers for piece, keys in layer if draft.honours(keys, any)}
            for piece, keys in clauses(one.line.pieces[1:], one.kind) if one in new else ():
                if not draft.honours(keys, all):
                    raise _idle(piece, [one], one.place.quoted)
        for piece in offered:
            if piece not in honoured:
                raise _idle(piece, self.statements, subject)
        self.made = named(made)
        measurements = with_companions([one.measurement for one in self.made])
        used = list(dict.fromkeys(mass_of(quark) for m in measurements for quark in m.quarks))
        entry = {"request": self.text, "measurements": measurements, **settings.given("ensemble", "configs")}
        return validated(Plan, entry | folders(settings) | {"quarks": quarks(settings, used)}, settings)

    def amend(self, line: Line) -> Plan:
        """Feedback adds, replaces or drops a line, or has clauses that rule over those of one line or of all."""
        if not line.pieces:
            raise Piece("", line.number, 1).refusal("the feedback asks for no change.", "Give a clause or a line.")
        first = line.pieces[0]
        if len(line.pieces) == 1 and (drop := re.fullmatch(r"(?:drop|remove) (?:the )?(\w+)", first.text, re.I)):
            self.statements.pop(self._index(drop[1], first))
            if not self.statements:
                raise first.refusal("that would leave nothing to measure.", "Add another line first.")
            return self.plan([], [])
        if not line.shared and match(plain(first.text), HEAD):
            new, names = statement(line, self.shared), {one.measurement.name for one in self.made}
            at = self._index(line.name, first) if line.name and line.name in names else len(self.statements)
            self.statements[at : at + 1] = [new]
            self.settings += (self.own_settings([new]),)
            return self.plan([new], [])
        chosen = [self._index(line.name, first)] if line.name else range(len(self.statements))
        for at in chosen:
            self.statements[at] = replace(self.statements[at], later=(*self.statements[at].later, line.pieces))
        if line.name:
            self.own_settings([replace(self.statements[0], line=replace(line, pieces=[first, *line.pieces]))])
        else:
            self.shared += (line.pieces,)
        self.settings += (line.pieces,)
        return self.plan([], line.pieces, f"`{line.name}`" if line.name else "any line")

    def _index(self, name: str, place: Piece) -> int:
        """Of the line that makes this measurement, and asks for no other."""
        asked = {one.measurement.name: one.head for one in self.made if not one.added}
        if name not in asked:
            raise place.refusal(f"no line asks for a measurement `{name}`.", suggest(name, asked))
        if list(asked.values()).count(asked[name]) > 1:
            raise place.refusal(f"`{name}` shares its line with others.", "Edit the request instead.")
        return [one.place for one in self.statements].index(asked[name])


def _idle(piece: Piece, statements: list[Statement], subject: str) -> Refusal:
    kinds = dict.fromkeys(one.kind for one in statements)
    if not any(clauses([piece], kind) for kind in kinds):
        return unreadable(piece, kinds, subject)
    mend = "Leave it out, or add what it is about: a seed needs random sources, a boost a smearing and that field, "
    mend += "a projector a baryon, and a Wilson line a bilinear at one point."
    return piece.refusal(f"{piece.quoted} does not apply to {subject}.", mend)
