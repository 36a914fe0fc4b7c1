"""Source positions that move with the configuration."""

import hashlib
from collections.abc import Sequence
from typing import Any

Site = tuple[int, ...]


def shift(seed: int, cfg: str, dims: Sequence[int]) -> Site:
    """A hash, unlike a library's generator, gives the same vector in every release."""
    digest = hashlib.sha256(f"shift {seed} {cfg}".encode()).digest()
    return tuple(int.from_bytes(digest[8 * mu : 8 * mu + 8], "big") % size for mu, size in enumerate(dims))


def positions_on(entry: dict[str, Any], cfg: str, dims: Sequence[int]) -> list[Site]:
    """Those of one measurement of job.json. A gauge observable has a single, empty one."""
    offset = (0, 0, 0, 0) if entry.get("shift_seed") is None else shift(entry["shift_seed"], cfg, dims)
    if entry.get("shape") == "wall":
        offset = (0, 0, 0, offset[3])
    sites = entry["positions"]
    return [tuple((x + dx) % size for x, dx, size in zip(site, offset, dims, strict=True)) for site in sites] or [()]


def exact_sources(count: int, seed: int | None, cfg: str, sources: int) -> list[int]:
    """The places in a list of sources of those that all-mode averaging solves exactly. With no seed, the first."""
    if seed is None:
        return list(range(count))
    drawn = sorted(range(sources), key=lambda n: hashlib.sha256(f"exact {seed} {cfg} {n}".encode()).digest())
    return sorted(drawn[:count])
