"""D_mu q(x) = [U_mu(x) q(x + mu) - U_mu(x - mu)^dag q(x - mu)] / 2, written out as a sum over paths.

An antiquark takes the same derivative on the conjugate links.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from core_architecture.plan.correlator import Correlator
from core_architecture.plan.language import parse_operator
from core_architecture.verify.reference.lattice import ahead, backwards, dagger, line

Derivatives = tuple[int, ...]  # directions, in the order in which they act on a field


def legs(links: np.ndarray, derivatives: Derivatives) -> Iterator[tuple[list[int], np.ndarray]]:
    """Each path with its matrix, such that the derivatives of q at x are the sum of matrix(x) q(x + path)."""
    for turns in itertools.product((0, 1), repeat=len(derivatives)):
        steps = [mu + 4 * turn for mu, turn in zip(reversed(derivatives), turns, strict=True)]
        yield steps, (-1) ** sum(turns) / 2 ** len(steps) * line(links, steps)


def differentiate(quarks: np.ndarray, links: np.ndarray, derivatives: Derivatives) -> np.ndarray:
    return np.sum([matrix @ ahead(quarks, steps) for steps, matrix in legs(links, derivatives)], axis=0)


def differentiate_source(source: np.ndarray, links: np.ndarray, derivatives: Derivatives) -> np.ndarray:
    """The adjoint of `differentiate`, with time reflected."""
    terms = [ahead(dagger(matrix) @ source, backwards(steps)) for steps, matrix in legs(links, derivatives)]
    return (-1) ** derivatives.count(3) * np.sum(terms, axis=0)


def source_derivatives(m: Correlator) -> tuple[Derivatives, ...]:
    """All that the source's fields take. The first is none."""
    found: set[Derivatives] = {()}
    for text in m.source.operators:
        for bilinear in parse_operator(text).bilinears:
            found |= {bilinear.backward, bilinear.forward}
    return tuple(sorted(found))
