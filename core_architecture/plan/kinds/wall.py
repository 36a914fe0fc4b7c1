"""eta(x) = delta(t, t0), for each of the 12 spins and colours. A wall sink sums each quark field over its slice."""

from core_architecture.plan.shape import Shape

WALL = Shape("wall", local=False, summed=True)
