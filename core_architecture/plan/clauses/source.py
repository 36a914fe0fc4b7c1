"""Where the quarks start, and the shape of each end."""

from typing import Any

from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.values import vector, vectors, wholes
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.ends import SHAPES, Grid, Placement
from core_architecture.plan.shape import ORIGIN

_SHAPE = f"shape:({'|'.join(SHAPES)})"


def _placed(values: Keys, positions: Any) -> Keys:
    keys = {"source.shape": values.get("shape"), "source.positions": positions, "seed": values.get("seed")}
    return {key: value for key, value in keys.items() if value is not None}


def _listed(values: Keys) -> Keys:
    return _placed(values, values.get("sites") or [(0, 0, 0, t) for t in values.get("times", [0])])


def _grid(values: Keys) -> Keys:
    return _placed(values, {"grid": values["grid"], "origin": values.get("origin", ORIGIN)})


def _write_source(source: Placement) -> list[str]:
    positions = source.positions
    if isinstance(positions, Grid):
        return [f"{'x'.join(map(str, positions.grid))} grid of {source.shape} sources from {vector(positions.origin)}"]
    if not isinstance(positions, list):
        plural = "s" * (positions.random > 1)
        return [f"{positions.random} random {source.shape} source{plural}", f"seed {positions.seed}"]
    by_time = not source.local and not any(any(site[:3]) for site in positions)
    places = f"t = {wholes([site[3] for site in positions])}" if by_time else vectors(positions)
    return [f"{source.shape} source{'s' * (len(positions) > 1)} at {places}"]


SOURCE = [
    Clause(
        f"[{_SHAPE}] source at (sites:SITES | t times:WHOLES | [the] origin)",
        "point source at (1,2,3,4) | wall sources at t = 0, 8",
        lambda m: _write_source(m.source),
        _listed,
    ),
    Clause(f"{_SHAPE} source", "wall source", sets=lambda values: _placed(values, None)),
    Clause(
        f"count:WHOLE random [{_SHAPE}] sources [(,|with) seed seed:WHOLE]",
        "8 random sources",
        sets=lambda values: _placed(values, {"random": values["count"]}),
    ),
    Clause("seed seed:WHOLE", "seed 7"),
    Clause(f"[a] grid:COUNTS grid of [{_SHAPE}] sources [from origin:SITE]", "2x2x2x4 grid of sources", sets=_grid),
    Clause(
        f"count:WHOLE [{_SHAPE}] sources evenly spaced in time",
        "4 sources evenly spaced in time",
        sets=lambda values: _grid(values | {"grid": (1, 1, 1, values["count"])}),
    ),
    Clause(
        f"[a] [{_SHAPE}] source every stride:WHOLE time-slices",
        "source every 4 time slices",
        sets=lambda values: _placed(values, values["stride"]),
    ),
    Clause(
        "shifted on each configuration [(,|with) seed seed:WHOLE]",
        "shifted on each configuration",
        lambda m: m.source.shift_seed is not None and f"shifted on each configuration with seed {m.source.shift_seed}",
        lambda values: {"source.shift": values},
    ),
    Clause("not shifted", "not shifted", sets=setting({"source.shift": None})),
]
# As physicists say it, a point sink is an unsmeared one, while a smeared source starts from a point.
SINK = Clause(
    f"{_SHAPE} sink",
    "wall sink | point sink",
    lambda m: not (m.sink.local and m.sink.smearing) and f"{m.sink.shape} sink",
    lambda values: {"sink.shape": values["shape"]} | ({"sink.smearing": None} if SHAPES[values["shape"]].local else {}),
)


def placement(draft: Draft) -> Entry:
    """But for the smearing."""
    positions, shift = draft.take("source.positions", [ORIGIN]), draft.take("source.shift")
    if isinstance(positions, int):
        positions = _every(draft, positions)
    elif "random" in positions:
        positions = positions | {"seed": draft.take("seed", 0)}
    entry = {"shape": draft.take("source.shape", "point"), "positions": positions}
    if shift is not None:
        entry["shift_seed"] = shift["seed"] if shift else draft.take("seed", 0)
    return entry


def _every(draft: Draft, stride: int) -> Entry:
    ensemble = draft.ensemble()
    if not ensemble or stride < 1 or ensemble.dims[3] % stride:
        cause = (
            f"{stride} does not divide the lattice's time slices." if ensemble else "The lattice's size is not known."
        )
        raise draft.refusal("source.positions", cause, "List the times, as in `sources at t = 0..12 step 4`.")
    return {"grid": (1, 1, 1, ensemble.dims[3] // stride)}
