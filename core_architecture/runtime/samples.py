"""The unit of work on a configuration: a source's position, a hit of its noise, and a precision."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .positions import Site, exact_sources, positions_on


class Sample(NamedTuple):
    site: Site = ()
    """Empty for a measurement with no source position."""
    hit: int = 0
    sloppy: float = 0.0
    """The tolerance of its loose solves, or 0 if they are exact."""


def samples_on(entry: dict[str, Any], cfg: str, dims: Sequence[int]) -> list[Sample]:
    """Those of one measurement of job.json, with the exact ones first."""
    return samples_at(positions_on(entry, cfg, dims), len(hits_of(entry)), entry, cfg)


def samples_at(sites: Sequence[Site], hits: int, parameters: dict[str, Any], cfg: str) -> list[Sample]:
    places = [(site, 0.0) for site in sites]
    if tolerance := parameters.get("sloppy_tolerance"):
        exact = exact_sources(parameters["exact_sources"], parameters["exact_seed"], cfg, len(sites))
        places = [places[n] for n in exact] + [(site, tolerance) for site in sites]
    return [Sample(site, hit, sloppy) for site, sloppy in places for hit in range(hits)]


def hits_of(entry: dict[str, Any]) -> list[int]:
    return entry["axes"].get("hit", [0])


def sample_axes(entry: dict[str, Any]) -> dict[str, list[Any]]:
    """Those of one sample's numbers, as they are stored."""
    axes = dict(entry["axes"])
    if entry.get("times"):
        axes[list(axes)[-1]] = entry["times"]
    return {axis: labels for axis, labels in axes.items() if axis != "hit" and axis not in entry["reduce"]}
