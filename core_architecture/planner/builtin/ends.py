"""The clauses on where the sources are, and on how quarks are smeared at each end."""

import itertools
import math

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.values import number, vector, vectors
from core_architecture.planner.builtin import links
from core_architecture.planner.builtin.facts import ENDS, OTHER, Fact, Topic, contradict

_PARAMETERS = ("width", "steps", "boost", "field_boost", "smear_links")


def clauses(topic: Topic) -> list[str]:
    shapes = {"source": topic.one("shape", "source") or topic.one("shape"), "sink": topic.one("shape", "sink")}
    topic.accept("shape", shapes["source"])
    smearings = {end: _smearing(topic, end) for end in _smeared_ends(topic, shapes)}
    topic.accept("boost", (0, 0, 0))
    line = _placement(topic, shapes["source"] or "point") + ["wall sink"] * (shapes["sink"] == "wall")
    if len(smearings) == 2 and smearings["source"] == smearings["sink"]:
        return line + smearings["source"]
    return line + [f"{clause} at the {end}" for end, smearing in smearings.items() for clause in smearing]


def _smeared_ends(topic: Topic, shapes: dict[str, str | None]) -> list[str]:
    general, each = _asks_for_smearing(topic), {end: _asks_for_smearing(topic, end) for end in ENDS}
    # Smearing starts from a point source, but a point sink is an unsmeared one.
    plain = {end: bool(topic.take("local", end)) or (end == "sink" and shapes[end] == "point") for end in ENDS}
    if any(each.values()):
        by_parameter = topic.peek("smear") and not any(topic.peek("smear", end) for end in ENDS)
        unsure = by_parameter and any(each[end] is None and not (plain[end] or shapes[end]) for end in ENDS)
        both = plain["sink"] and any(fact.end == "both" for fact in topic.peek("smear", "sink"))
        if general is False or unsure or both:
            raise Refusal("Can't tell which ends are smeared.", "Say `at the source`, `at the sink` or `at both ends`.")
        return list(filter(each.get, ENDS))
    smeared = [end for end in ENDS if general and each[end] is None and not plain[end]]
    if general and (not smeared or ("wall" in shapes.values() and len(smeared) == 2)):
        raise Refusal("Can't tell which end is smeared.", "Say `at the source`, `at the sink` or `at both ends`.")
    return smeared


def _asks_for_smearing(topic: Topic, end: str | None = None) -> bool | None:
    """A parameter asks for it too. Beside `with and without`, the parameters are the other choice's."""
    parameters = [fact for slot in _PARAMETERS for fact in topic.peek(slot, end) if fact.values != ((0, 0, 0),)]
    parameters = [fact for fact in parameters if fact.values != (links.UNSMEARED,)]
    flags = topic.take_all("smear", end)
    flag = next((fact for fact in flags if fact.form == "choice"), None) or topic.take("smear", end)
    if flag and flag.value == "no" and flag.form != "choice" and parameters:
        contradict(flag, parameters[0])
    return flag.value == "yes" if flag else True if parameters else None


def _smearing(topic: Topic, end: str) -> list[str]:
    """An end with no parameters of its own has the other's."""
    borrows = not any(topic.peek(slot, place) for slot in ("width", "steps") for place in (end, None))

    def given(slot: str) -> list[Fact]:
        return topic.take_all(slot, end) or topic.take_all(slot) or topic.take_all(slot, OTHER[end]) * borrows

    if not (given("width") and given("steps")):
        cause = f"The smearing at the {end} needs a width and a number of steps, which depend on your ensemble."
        raise Refusal(cause, "Write, for instance, `Gaussian smearing of width 2 with 20 steps`.")
    sizes = itertools.product(given("width"), given("steps"))
    line = [f"Gaussian smearing of width {number(w.value)} with {n.value:g} steps" for w, n in sizes]
    line += [f"boost {vector(fact.value)}" for fact in given("boost")]
    for name, boost in (pair for fact in given("field_boost") for pair in fact.values):
        alone = name == "quark" and len(given("field_boost") + given("boost")) == 1  # it is the antiquarks' too
        field = f"boost {vector(boost)}" + f" on {name}" * (not name.endswith("quark"))
        line.append(f"{name} {field}" if name.endswith("quark") and not alone else field)
    if (asked := topic.take("momentum_smearing")) and not topic.has("boost", "field_boost"):
        raise Refusal(f"`{asked.words}` needs its momentum.", "Give it as in `boost (0,0,0.8)`.")
    smeared_links = given("smear_links") or ([] if links.has_line(topic) else topic.take_all("links"))
    return list(dict.fromkeys(line + [f"smearing links {links.smearing(fact)}" for fact in smeared_links]))


def _placement(topic: Topic, shape: str) -> list[str]:
    count, sites, grid = topic.one("count"), _sites(topic), topic.one("grid")
    evenly, stride = topic.one("evenly"), topic.one("source_stride")
    origin = f" from {vector(sites[0])}" if len(sites) == 1 else ""
    if evenly and not (grid or len(sites) > 1):
        if not count or (evenly != "time" and shape != "wall"):
            raise Refusal("Can't tell how to space the sources.", "Write `4 sources evenly spaced in time`, or a grid.")
        grid = (1, 1, 1, count)
    gaps = {b[3] - a[3] for a, b in itertools.pairwise(sites)}
    if (grid and len(sites) > 1) or (stride and (gaps - {stride} or count or (len(sites) == 1 and any(sites[0])))):
        raise Refusal("The sources are placed in two ways.", "List them, or write `a 2x2x2x4 grid of sources`.")
    if count and (grid or sites) and count != (found := math.prod(grid) if grid else len(sites)):
        raise Refusal(f"The request asks for {count:g} sources, and places {found:g}.", "Mend the count or the places.")
    if grid:
        line = [f"{'x'.join(f'{n:g}' for n in (*grid, 1)[:4])} grid of {shape} sources{origin}"]
    elif stride and not gaps:
        line = [f"{shape} source every {stride:g} time slices"]
    elif sites:
        line = [f"{shape} source at {vectors(sites)}"]
    elif topic.accept("random") or count not in (None, 1):
        line = [f"{1 if count is None else count:g} random {shape} sources"]
    else:
        line = ["wall source"] * (shape == "wall")
    if grid or len(sites) > 1 or count:
        topic.accept("several")
    line += ["shifted on each configuration"] * topic.accept("moving")
    return line + [f"seed {seed:.0f}" for seed in topic.gathered("seed")]


def _sites(topic: Topic) -> list[tuple[float, ...]]:
    places, times = topic.take("position"), topic.take("t", "source")
    if places and any(len(place) == 4 for place in places.values) and not (times and places.symbol == "origin"):
        if times and [place[-1] for place in places.values] != list(times.values):
            contradict(places, times)
        return [(*place, 0)[:4] for place in places.values]
    spatial = places.values if places else [(0, 0, 0)] * bool(times)
    return [(*place[:3], t) for t in (times.whole() if times else [0]) for place in spatial]
