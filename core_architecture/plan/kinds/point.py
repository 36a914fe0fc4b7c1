"""eta(x) = delta(x, x0), for each of the 12 spins and colours. A point sink has all its quark fields on one site."""

from core_architecture.plan.shape import Shape

POINT = Shape("point", local=True)
