"""Noise: its group, hits, seed and dilution, on a wall or on the whole lattice."""

import re
from collections.abc import Callable
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.ends import SHAPES
from core_architecture.plan.noise import Noise, VolumeNoise

SEEDED = "[(,|with) seed seed:WHOLE]"


def _kernel(values: Keys) -> Entry:
    return {key: values[key] for key in ("group", "seed") if key in values}


def _wall(values: Keys) -> Keys:
    places = {"source.positions": [(0, 0, 0, t) for t in values["times"]]} if "times" in values else {}
    return {"source.shape": "wall", "source.noise": _kernel(values), **places}


def _dilution(values: Keys) -> Entry:
    parts = [re.sub("even.*", "even-odd", part.lower().replace("color", "colour")) for part in values["parts"]]
    strides = [int(re.sub(r"\D", "", part)) for part in parts if "interlace" in part]
    if len(strides) > 1:
        raise Refusal("It gives two time interlaces.", "Keep one.")
    named = {"dilution": [part for part in parts if "interlace" not in part]}
    return named | ({"interlace": strides[0]} if strides else {})


def _write_dilution(noise: Noise) -> str:
    interlace = getattr(noise, "interlace", None)
    parts = [*noise.dilution, *([f"time interlace {interlace}"] if interlace else [])]
    return f"diluted in {', '.join(parts)}" if parts else "undiluted"


def write_noise(noise: Noise, words: str) -> str:
    return f"{noise.group} {words} with seed {noise.seed}"


def hits_and_dilution(noise_of: Callable[[Any], Noise | None], of_loops: bool = False) -> list[Clause]:
    """A correlator may have a noise wall too, so it has clauses that name its loops."""
    start, loops, key = ("loop ", "loops ", "loop.") if of_loops else ("", "", "")

    def written(write: Callable[[Noise], str]) -> Callable[[Any], str | None]:
        return lambda m: write(noise) if (noise := noise_of(m)) else None

    return [
        Clause(
            f"hits:WHOLE {start}hits",
            f"4 {start}hits",
            written(lambda noise: f"{noise.hits} {start}hit{'s' * (noise.hits > 1)}"),
            lambda values: {f"{key}hits": values["hits"]},
        ),
        Clause(
            f"{loops}diluted in parts:DILUTIONS",
            f"{loops}diluted in spin",
            written(lambda noise: loops + _write_dilution(noise)),
            lambda values: {f"{key}dilution": _dilution(values)},
        ),
        Clause(f"{loops}(no dilution|undiluted)", f"{loops}undiluted", sets=setting({f"{key}dilution": {}})),
    ]


def volume_clauses(noise_of: Callable[[Any], VolumeNoise | None]) -> list[Clause]:
    return [
        Clause(
            f"group:GROUP volume noise {SEEDED}",
            "Z4 volume noise",
            lambda m: (noise := noise_of(m)) and write_noise(noise, "volume noise"),
            lambda values: {"volume noise": _kernel(values)},
        ),
        Clause(
            "(hierarchical probing with probes:WHOLE vectors | probes:WHOLE [hierarchical] probing vectors)",
            "hierarchical probing with 32 vectors",
            lambda m: (noise := noise_of(m)) and noise.probes and f"hierarchical probing with {noise.probes} vectors",
        ),
    ]


WALL_FORM = f"group:GROUP noise [wall [source]] [at t times:WHOLES] {SEEDED}"
NOISE_WALL = [
    Clause(
        WALL_FORM,
        "Z4 noise wall at t = 2 | U(1) noise",
        lambda m: m.source.noise and write_noise(m.source.noise, "noise"),
        _wall,
    ),
    Clause("no noise", "no noise", sets=setting({"source.noise": None})),
    *hits_and_dilution(lambda m: m.source.noise),
]


def seeded(draft: Draft, entry: Entry) -> Entry:
    """A clause's own seed beats its line's."""
    return entry if "seed" in entry else entry | {"seed": draft.take("seed", 0)}


def wall_noise(draft: Draft) -> Entry:
    """The source's key, if it has noise."""
    if SHAPES[draft.values.get("source.shape", "point")].local or not draft.take("source.noise"):
        return {}
    dilution = draft.take("dilution", {})
    if "interlace" in dilution:
        raise draft.refusal("dilution", "A noise wall lies on one time slice.", "It can be diluted in spin only.")
    return {"noise": seeded(draft, draft.take("source.noise")) | draft.given("hits") | dilution}


def volume_noise(draft: Draft, hits: int = 1) -> Entry:
    """`hits` is the default."""
    kernel = draft.take("volume noise")
    if not kernel:
        draft.note("Noise: the loops take Z4 volume noise.")
    hits_key, dilution_key = (f"loop.{key}" if draft.has(f"loop.{key}") else key for key in ("hits", "dilution"))
    counts = {"hits": draft.take(hits_key, hits)} | draft.given("probes")
    return seeded(draft, kernel or {}) | counts | draft.take(dilution_key, {})
