"""Distillation: its vectors, its slices and its diagrams."""

from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.links import LINKS, links_of, read_links, write_links
from core_architecture.plan.clauses.source import SOURCE, placement
from core_architecture.plan.clauses.values import counted, quoted, wholes
from core_architecture.plan.clauses.wording import Clause, Entry, setting

CLASSES = ["direct", "annihilation", "loops"]


def _vectors(values: Keys) -> Keys:
    keys = {"vectors.count": values["count"]}
    if "times" in values:
        return keys | {"source.positions": [(0, 0, 0, t) for t in values["times"]]}
    return keys | ({"source.positions": 1} if "every" in values else {})


def _times(m: Any) -> list[int]:
    """Of the slices, if they are listed."""
    positions = m.source.positions
    return [site[3] for site in positions] if isinstance(positions, list) and not any(map(_in_space, positions)) else []


def _in_space(site: tuple[int, ...]) -> bool:
    return any(site[:3])


def _write_vectors(m: Any) -> str:
    return f"distillation with {m.vectors.count} vectors" + (f" at t = {wholes(_times(m))}" if _times(m) else "")


def _folder(what: str) -> Clause:
    key = f"{what}_from"
    return Clause(
        f"{what} from folder:TEXT",
        f'{what} from "/data/{what}"',
        lambda m: getattr(m.vectors, key) and f"{what} from {quoted(getattr(m.vectors, key))}",
        lambda values: {f"vectors.{key}": values["folder"]},
    )


VECTORS = [
    Clause(
        "distillation with count:WHOLE (vectors|eigenvectors) [at t times:WHOLES | (at|on) every:every time-slice]",
        "distillation with 64 vectors at t = 0, 8 | distillation with 64 vectors on every time slice",
        _write_vectors,
        _vectors,
    ),
    Clause(
        f"distillation links {LINKS}",
        "distillation links 10 spatial stout steps, rho 0.12",
        lambda m: f"distillation links {write_links(m.vectors.links)}",
        lambda values: {"vectors.links": read_links(values)},
    ),
    _folder("eigenvectors"),
    _folder("perambulators"),
]


def _placing(clause: Clause) -> Clause:
    """A clause of point and wall sources, written with no shape, and not for slices that the vectors' clause lists."""

    def write(m: Any) -> list[str]:
        texts = clause.written(m.model_copy(update={"source": m.placement}))
        return [text.replace("wall ", "") for text in texts if not (_times(m) and " at t = " in text)]

    return Clause(clause.form, clause.example, write, clause.sets)


SLICES = list(map(_placing, SOURCE))
DIAGRAMS = [
    Clause("connected [only]", "connected", sets=setting({"diagrams": ["connected"]})),
    Clause("[keep] [the] diagrams [kept] apart", "diagrams apart", sets=setting({"diagrams": CLASSES})),
    Clause(
        "diagrams diagrams:DIAGRAMS",
        "diagrams connected, all",
        lambda m: f"{counted('diagram', 'diagrams', m.diagrams)} {', '.join(m.diagrams)}",
    ),
    Clause(
        "(no|without) annihilation of unannihilated:FLAVOURS",
        "no annihilation of c",
        lambda m: m.unannihilated and f"no annihilation of {', '.join(m.unannihilated)}",
    ),
]
OPEN_SPIN = Clause(
    "open spin [indices]",
    "open spin indices",
    lambda m: m.open_spin and "open spin indices",
    setting({"open_spin": True}),
)


def diagrams(draft: Draft) -> Entry:
    if draft.one_of("diagrams", "disconnected") == "disconnected":
        return {"diagrams": ["all" if draft.take("disconnected") else "connected"]} | draft.given("unannihilated")
    return draft.given("diagrams", "unannihilated")


def distilled(draft: Draft) -> Entry:
    """The keys `vectors` and `source`."""
    if not draft.has("vectors.count"):
        raise Refusal(
            "It needs its number of vectors.", "Add a clause such as `distillation with 64 vectors at t = 0`."
        )
    vectors = {key: draft.take(f"vectors.{key}") for key in ("count", "eigenvectors_from", "perambulators_from")}
    vectors["links"] = links_of(draft, draft.one_of("vectors.links", "links") or "vectors.links", "spatial")
    if not draft.has("source.positions"):
        draft.note("Source: the slice t = 0 alone; `on every time slice` after the vectors takes them all.")
    where = placement(draft)
    draft.taken.discard("source.shape")  # so that `wall source` is refused
    source = {key: where[key] for key in ("positions", "shift_seed") if key in where}
    if isinstance(source["positions"], list) and any(map(_in_space, source["positions"])):
        cause = "A distilled source fills its time slice, and has no position in space."
        raise draft.refusal("source.positions", cause, "Write `distillation with 64 vectors at t = 0`.")
    return {"vectors": vectors, "source": source}
