"""A file of reweighting factors: a configuration's name and its factor on each line."""

from __future__ import annotations

import math
from pathlib import Path

from core_architecture.analysis.outside.foreign import refuse_foreign
from core_architecture.analysis.outside.text import first_bytes, is_number, number, read_blocks
from core_architecture.errors import Refusal

_FORM = "Give a line to each configuration: its name, and the product of its factors."


def read_factors(path: Path) -> dict[str, float]:
    """Factors alone are for the rows 1, 2, ... of a table that names no configurations."""
    refuse_foreign(path, first_bytes(path))
    rows = [row for block in read_blocks(path, factors=True) for row in block.rows]
    if not rows:
        raise Refusal(f"{path} holds no reweighting factors.", _FORM)
    factors: dict[str, float] = {}
    for n, (line, cells) in enumerate(rows, 1):
        where, config = f"{path}, line {line}", cells[0] if len(cells) == 2 else str(n)
        if len(cells) > 2 or len(cells) != len(rows[0].cells):
            raise Refusal(f"{where}: {len(cells)} columns.", _FORM)
        factor = number(cells[-1]) if is_number(cells[-1]) else complex(math.nan)
        if factor.imag or not math.isfinite(factor.real):
            raise Refusal(f"{where}: `{cells[-1][:40]}` is not a finite, real number.", _FORM)
        if is_number(config) and not config.isdigit():  # NumPy writes 1.0e+02
            config = f"{number(config).real:.15g}"
        if config in factors:
            raise Refusal(f"{where}: configuration {config} is a duplicate.", "Remove one of its lines.")
        factors[config] = factor.real
    return {str(int(config)): factor for config, factor in factors.items() if config.isdecimal()} | factors
