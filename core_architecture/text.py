"""Lists, counts and sizes in messages, and text that is safe to show."""

import math
import re
from collections.abc import Sequence


def listing(items: Sequence[str], most: int = 8, separator: str = ", ") -> str:
    return separator.join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def size_text(size: float) -> str:
    rounded = float(f"{size:.3g}")
    power = min(int(math.log10(max(rounded, 1)) // 3), 4)
    return f"{rounded / 1000**power:g} {('B', 'kB', 'MB', 'GB', 'TB')[power]}"


def shown_lines(text: str) -> list[str]:
    """Those that are not empty, each safe to show."""
    return list(filter(None, map(one_line, re.split("[\r\n]", text))))


def one_line(text: str) -> str:
    """Without the characters that could end a line, drive a terminal or reorder what a reader sees."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
