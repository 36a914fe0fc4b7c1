"""A physicist's warnings: what will be computed as asked, but may not be what was meant."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from core_architecture.codegen.symmetry import spins_and_parities, vanishing_rows
from core_architecture.codegen.zeros import allowed_by_flavour
from core_architecture.errors import Refusal
from core_architecture.plan.currents import SMEARED_CURRENT, is_local, names_a_matrix_element
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import Smearing, path_steps
from core_architecture.plan.fingerprint import masses_of
from core_architecture.plan.gamma import DIRECTIONS
from core_architecture.plan.language import parse_operator
from core_architecture.plan.measurements import Correlator, Custom, Measurement, ThreePoint, WilsonLoop
from core_architecture.plan.model import Plan
from core_architecture.plan.operators import MASS_OF, Monomial
from core_architecture.text import listing
from core_architecture.wick.expansion import channels_of


def cautions(plan: Plan, ensemble: Ensemble) -> list[str]:
    subjects = defaultdict(list)
    for m in plan.measurements:
        for warning in dict.fromkeys(_of_measurement(m, ensemble)):
            subjects[warning].append(m.name)
    return [f"{listing(names, 4)}: {warning}" for warning, names in subjects.items()]


def _of_measurement(m: Measurement, ensemble: Ensemble) -> Iterator[str]:
    for mass, quark in ensemble.masses.items():
        if mass in masses_of(m) and not quark.tuned:
            yield f"The {mass} mass {quark.bare_mass:g} is untuned on {ensemble.name}."
    if isinstance(m, WilsonLoop):
        sides = [[ensemble.dims[DIRECTIONS.index(axis)] for axis in plane] for plane in m.planes]
        if any(max(m.R) >= along_R or max(m.T) >= along_T for along_R, along_T in sides):
            yield "A loop wraps round the lattice."
    if isinstance(m, Custom):
        yield "This is a custom step: a model writes its code, and its numbers stay unverified."
        yield from _of_smearing(m.source.smearing)
    if isinstance(m, Correlator):
        yield from _of_means(m, ensemble)
        yield from _of_operators(m)
        yield from _of_geometry(m, ensemble)
        yield from _of_smearing(m.source.smearing)
        yield from _of_smearing(m.sink.smearing)


def _of_means(m: Correlator, ensemble: Ensemble) -> Iterator[str]:
    rows, always = vanishing_rows(m, ensemble.dims)
    labels = row_labels(m)
    if rows:
        which = f" for {listing([labels[row] for row in rows], 4)}" if len(rows) < len(labels) else ""
        where = "" if always else " at some of the momenta or paths"
        yield f"The ensemble mean vanishes by symmetry{which}{where}; one configuration gives only noise."
    if names_a_matrix_element(m.name) and not (is_local(m.sink) or m.auxiliary or hasattr(m, "currents")):
        yield SMEARED_CURRENT
    transfers = m.transfers if isinstance(m, ThreePoint) else [(0, 0, 0)]
    if m.source.shape == "wall" and len({*m.momenta, *transfers}) > 1:
        yield "A wall source has zero momentum, so the ensemble mean vanishes wherever the source must have another."
    if "wall" in (m.source.shape, m.sink.shape) and not (m.gauge_fixing or ensemble.gauge_fixed):
        yield "A wall without gauge fixing is not gauge invariant: only its local part survives the ensemble mean."


def row_labels(m: Correlator) -> list[str]:
    """What tells each row from the others."""
    currents = m.currents if isinstance(m, ThreePoint) else [""]
    rows = [(c.sink, c.source, c.projector, current) for c in channels_of(m) for current in currents]
    varying = [n for n in range(4) if len({row[n] for row in rows}) > 1 and (n != 1 or m.pairs == "matrix")]
    return [" with ".join(f"`{row[n]}`" for n in varying) for row in rows]


def _of_operators(m: Correlator) -> Iterator[str]:
    channels = channels_of(m)
    ends = (channel._replace(sink=text, source=text) for channel in channels for text in (channel.source, channel.sink))
    for channel in dict.fromkeys(ends):
        try:
            spins, parities = spins_and_parities(channel)
        except Refusal:  # too large to meet itself, which the plan did not ask for
            continue
        subject = f"`{channel.sink}`" + (f" with the projector `{channel.projector}`" if m.fermionic else "")
        if len(spins) > 1:
            yield f"{subject} mixes the spins {' and '.join(spins)}."
        if parities > 1:
            yield f"{subject} mixes the two parities."
    if places := [place for place, cancels in disconnected_loops(m).items() if not cancels]:
        yield f"Disconnected Wick terms, with a quark loop at the {' or '.join(places)}, are dropped."


def disconnected_loops(m: Correlator) -> dict[str, bool]:
    """Where a dropped term has a line from an operator to itself, and whether such loops cancel between u and d."""
    places: dict[str, bool] = {}
    for channel in dict.fromkeys(channel._replace(projector="1") for channel in channels_of(m)):
        for current in m.currents if isinstance(m, ThreePoint) else [None]:
            texts = {"sink": channel.sink, "source": channel.source, "current": current}
            for triple in allowed_by_flavour(channel, current):
                for (place, text), monomial in zip(texts.items(), triple, strict=True):
                    if text and _has_loop(monomial):
                        places[place] = places.get(place, True) and _loops_cancel(text)
    return places


def _has_loop(monomial: Monomial) -> bool:
    return any(f"{field}bar" in monomial.fields for field in monomial.fields)


def _loops_cancel(text: str) -> bool:
    operator = parse_operator(text)
    if any(len(term.fields) != 2 for term in operator.terms):
        return False
    loops: dict[object, np.ndarray] = defaultdict(lambda: np.zeros((4, 4), complex))
    for term, bilinear in zip(operator.terms, operator.bilinears, strict=True):
        if _has_loop(term):
            loops[MASS_OF[bilinear.quark], bilinear.displaced, bilinear.conserved] += term.coefficient * bilinear.spin
    return all(abs(loop).max() < 1e-12 * abs(operator.terms[0].coefficient) for loop in loops.values())


def _of_geometry(m: Correlator, ensemble: Ensemble) -> Iterator[str]:
    dims = np.array(ensemble.dims)
    if isinstance(m, ThreePoint) and 2 * max(m.t_seq) >= dims[3]:
        yield f"t_seq = {max(m.t_seq)} is at or past Lt/2 = {dims[3] // 2}, where states from round the boundary enter."
    if (2 * abs(np.array(m.momenta + (m.transfers if isinstance(m, ThreePoint) else []))) > dims[:3]).any():
        yield "A momentum lies past L/2, where it is the same as one smaller by L."
    if m.line:
        steps = np.vstack([np.eye(4), -np.eye(4)])
        reach = [abs(steps[list(path_steps(path))].cumsum(axis=0)).max(axis=0, initial=0) for path in m.line.paths]
        if (np.array(reach) >= dims).any():
            yield "A Wilson line wraps round the lattice."
        elif (2 * np.array(reach) > dims).any():
            yield "A Wilson line wraps more than half way round the lattice, so its ends are closer the other way."


def _of_smearing(smearing: Smearing | None) -> Iterator[str]:
    if smearing and 3 * smearing.width**2 >= 2 * smearing.steps:
        yield (
            f"A width of {smearing.width:g} in {smearing.steps} steps is not Gaussian, since width^2 >= 2 steps / 3. "
            "Take more steps."
        )
