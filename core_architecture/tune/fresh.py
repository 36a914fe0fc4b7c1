"""The winner of a noisy search is biased, so it is measured again from sources that the search did not use."""

from __future__ import annotations

import itertools
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.documents import validate
from core_architecture.plan.ends import Placement
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.model import Plan
from core_architecture.plan.shape import Site

_MEND = "Give the campaign `fresh_configs`, on which to measure the winner again."


def with_fresh_sources(plan: Plan, ensemble: Ensemble) -> Plan:
    """All move by one vector, so that lines which shared their sources still do."""
    placements = {m.name: m.placement for m in plan.measurements if m.placement}
    if not placements:
        raise Refusal("The request has no source to move.", _MEND)
    step, data = _step(list(placements.values()), ensemble), plan.model_dump(mode="json", exclude_none=True)
    for entry in data["measurements"]:
        if placement := placements.get(entry["name"]):
            entry["source"]["positions"] = _moved(placement, step, ensemble.dims)
    return validate(Plan, _reseeded(data), "The plan with fresh sources")


def _step(placements: list[Placement], ensemble: Ensemble) -> Site:
    """As far as can be, and onto no site that was used. Beside a wall in time, the distance from it must stay."""
    dims = ensemble.dims
    used = {site for placement in placements for site in placement.sites(dims)}
    lengths = [range(size // 2, -1, -1) for size in dims[:3]]
    times = range(dims[3] // 2, -1, -1) if ensemble.boundary_sign else [0]
    for x, y, z, t in itertools.islice(itertools.product(*lengths, times), 10_000):
        if not any(used.intersection(_moved(placement, (x, y, z, t), dims)) for placement in placements):
            return x, y, z, t
    raise Refusal("The request's sources leave no room for fresh ones.", _MEND)


def _moved(placement: Placement, step: Site, dims: Site) -> list[tuple[int, ...]]:
    room = placement.room(dims)
    return [
        tuple((x + dx) % size for x, dx, size in zip(site, step, room, strict=True)) for site in placement.sites(dims)
    ]


def _reseeded(tree: Any, key: str = "") -> Any:
    if isinstance(tree, list):
        return [_reseeded(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    reseeded = {name: _reseeded(value, name) for name, value in tree.items()}
    return reseeded | {"seed": tree.get("seed", 0) + 1} if key == "noise" else reseeded
