"""The kinds of measurement, found by their files."""

import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated

from pydantic import Discriminator, Tag

from core_architecture.plan import kinds
from core_architecture.plan.documents import kind_of
from core_architecture.plan.ends import SHAPES
from core_architecture.plan.measurement import Measurement

_LEADING = ["two_point", "three_point"]  # a schema states shared keys where it first meets them


def _model(kind: str) -> type[Measurement]:
    """kinds/wilson_loop.py holds WilsonLoop."""
    return getattr(kinds.kind_file(kinds.__name__, kind), kind.title().replace("_", ""))


KINDS = {kind: _model(kind) for kind in _LEADING + kinds.kind_names() if kind not in SHAPES}

if TYPE_CHECKING:
    AnyMeasurement = Measurement
else:
    AnyMeasurement = Annotated[
        reduce(operator.or_, [Annotated[model, Tag(kind)] for kind, model in KINDS.items()]),
        Discriminator(kind_of, custom_error_type="kind", custom_error_message=f"`kind` must be {' or '.join(KINDS)}"),
    ]
