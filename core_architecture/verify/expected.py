"""What the rehearsal's results must be."""

from typing import Any

import numpy as np

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.measurement import Measurement
from core_architecture.runtime.compare import TOLERANCE, expectation
from core_architecture.runtime.results import Stored
from core_architecture.verify.field import ROUGH
from core_architecture.verify.reference import costly_axes, estimate, vacuum
from core_architecture.verify.reference.correlator import sources_on
from core_architecture.verify.reference.sloppy import Part


def from_reference(m: Measurement, ensemble: Ensemble, links: np.ndarray) -> dict[str, Any]:
    """The reference pays a solve for each insertion of a current, so it takes one random sum of them all.

    A wrong, missing or misplaced entry changes that sum. The weights are real, so that a conjugation shows as one.
    """
    axes = m.stored_axes(ensemble.dims)
    if m.placement and "source" in axes:
        axes["source"] = sources_on(m.placement, ensemble.dims, ROUGH)
    random = np.random.RandomState(3)
    folded = [axis for axis in costly_axes(m) if len(axes.get(axis, ())) > 1]
    weights = {axis: random.uniform(0.5, 1.5, len(axes[axis])) for axis in folded}

    def expected(part: Part) -> dict[str, Any]:
        return expectation(
            axes, weights, *estimate(m, ensemble, links, ROUGH, weights, part), fixed=bool(m.gauge_fixing)
        )

    if getattr(m, "sloppy", None):
        return expected("corr") | {"parts": {"sloppy": expected("sloppy"), "correction": expected("correction")}}
    if vacuum_axes := m.vacuum_axes(ensemble.dims):
        return expected("corr") | {"parts": {"vacuum": expectation(vacuum_axes, {}, *vacuum(m, ensemble, links))}}
    return expected("corr")


def from_result(stored: Stored) -> dict[str, Any]:
    """A custom step can only be compared with itself. The size of its terms is not known, and must be guessed."""
    size = 10 * abs(stored.corr).max()
    return expectation(stored.axes, {}, stored.corr, np.full(stored.corr.shape, size))


def too_faint(entry: dict[str, Any]) -> bool:
    """Whether, at some momentum, an error of a part in a thousand would lie within the tolerance everywhere."""
    if "p" not in entry["axes"] or not np.any(entry["size"]):  # with no terms, it must be exactly zero
        return False
    clear = np.hypot(entry["re"], entry["im"]) > 1000 * TOLERANCE * np.array(entry["size"])
    return not all(part.any() for part in np.moveaxis(clear, list(entry["axes"]).index("p"), 0))
