"""Prints what becomes of solves that QUDA ends too soon."""

import json

from lattice import distance, gauge, operator, point

from core_architecture.runtime.solver import SolveError, solve

links = gauge(1)
dirac, quark = operator(0.5)
right = solve(dirac, point, quark, links)
needed = dirac.invert_param.iter


def outcome(iterations=1000, spoil=None):
    dirac, quark = operator(0.5, iterations)
    if spoil:
        invert = dirac.invertMultiSrc
        dirac.invertMultiSrc = lambda b: invert(b) * spoil
    try:
        found = solve(dirac, point, quark, links)
    except SolveError as error:
        return str(error)
    return {"distance": distance(found, right), "residual": max(quark.residuals), "tol": dirac.invert_param.tol}


outcomes = {
    "stalls": outcome(iterations=needed // 2),
    "returns early": outcome(spoil=1.001),
    "returns with a grown residual": outcome(spoil=50),
    "never gets there": outcome(iterations=1),
    "breaks down": outcome(spoil=float("nan")),
}
print("outcomes:", json.dumps(outcomes))
