"""The clauses on momenta and times, and on the axes that are summed or averaged."""

import itertools
import re

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.values import vectors, wholes
from core_architecture.plan.correlator import AT_REST
from core_architecture.planner.builtin.facts import Fact, Topic, contradict, having
from core_architecture.planner.builtin.links import has_line

Vectors = list[tuple[int, ...]]
_AXES = {"source": "sources", "momentum": "momenta"}


def _whole(topic: Topic, fact: Fact | None) -> Vectors:
    if fact and any(n != int(n) for vector in fact.values for n in vector):
        cause = f"`{fact.words}` is a fractional momentum, which needs a twist, as in `twist (0,0,1) on u`."
        raise Refusal(cause, "Give whole numbers in units of 2 pi / L. A smearing's `boost` may be fractional.")
    momenta = list(dict.fromkeys(tuple(map(int, vector)) for vector in fact.values)) if fact else []
    if any(map(any, momenta)):
        topic.accept("boosted")
    return momenta


def two_point_momenta(topic: Topic, several: bool) -> list[str]:
    """With `several` hadrons at one point, two momenta may be one for each."""
    facts = [fact for end in (None, "source", "sink") if (fact := topic.take("momentum", end))]
    for fact in facts[1:]:
        if fact.values != facts[0].values:
            contradict(facts[0], fact)
    momenta = _whole(topic, facts[0] if facts else None)
    moving = several and any(map(any, momenta)) and "total" not in facts[0].words.lower()
    one_each = len(momenta) == 2 and not (topic.has("local") and any(map(sum, zip(*momenta, strict=True))))
    if moving and (one_each or topic.has("all", "several", "average")):
        raise Refusal("We lack hadrons with their own momenta.", "Write `total momentum (0,0,1)` if you mean that.")
    if momenta and topic.accept("orbit"):
        signs = list(itertools.product((1, -1), repeat=3))
        turned = [image for p in momenta for image in itertools.permutations(p)]
        images = {tuple(n * sign for n, sign in zip(p, flip, strict=True)) for p in turned for flip in signs}
        momenta = sorted(images, key=lambda p: (sum(n * n for n in p), p))
    return [f"momenta {vectors(momenta)}"] * bool(momenta)


def three_point_momenta(topic: Topic, named: str | None) -> list[str]:
    """The source has p - q."""
    general, at_source, at_sink = (topic.take("momentum", end) for end in (None, "source", "sink"))
    if general and at_sink and general.values != at_sink.values:
        contradict(general, at_sink)
    p, q, start = (_whole(topic, fact) for fact in (at_sink or general, topic.take("transfer"), at_source))
    if topic.accept("breit"):
        transfers = {*q, *(_sum(one, one, 1) for one in p), *(_sum(AT_REST, one, -2) for one in start)}
        if len(transfers) != 1 or any(n % 2 for n in min(transfers)):
            raise Refusal("The momenta do not fit the Breit frame.", "Give one sink momentum p; then q is 2 p.")
        p, q = [tuple(n // 2 for n in min(transfers))], list(transfers)
    elif start and start == p and q in ([], [AT_REST]):
        q = [AT_REST]
    elif start and len(p) == 1:
        if q and q != [_sum(p[0], one, -1) for one in start]:
            raise Refusal("The transfer is not the sink's momentum less the source's.", "Give two of the three.")
        q = [_sum(p[0], one, -1) for one in start]
    elif len(start) == 1 and bool(p) != bool(q):
        p, q = p or [_sum(start[0], one, 1) for one in q], q or [_sum(one, start[0], -1) for one in p]
    elif start == [AT_REST] and not (p or q or named in ("form_factor", "gpd")):
        q = [AT_REST]
    elif start or (at_sink and any(map(any, p)) and not q and topic.peek("hadron", "source") and not named):
        raise Refusal("One end's momentum is open.", "Give two of `source momentum`, `sink momentum` and `q`.")
    return [f"momenta {vectors(p)}"] * bool(p) + [f"transfers {vectors(q)}"] * bool(q)


def _sum(a: tuple[int, ...], b: tuple[int, ...], sign: int) -> tuple[int, ...]:
    return tuple(x + sign * y for x, y in zip(a, b, strict=True))


def separations(topic: Topic) -> list[str]:
    """The sink's time on the lattice is its separation only if the source is at t = 0."""
    of_line = has_line(topic) and not topic.has("lengths", "path")
    given = topic.take("t_seq") or (None if of_line else topic.take("separation")) or topic.take("t", "sink")
    if not given:
        return []
    starts = [site[3:] for fact in topic.peek("position") for site in fact.values]
    starts += [fact.values for fact in topic.peek("t", "source")]
    moved = any(map(any, starts)) or topic.has("count", "random", "grid", "moving")
    absolute = given.slot == "t" or re.match(r"(t_?(sink|snk|f)\b|sink t|sequential)[^-]*$", given.words.lower())
    if absolute and moved:
        raise Refusal(f"The sink's `{given.words}` may or may not count from the source.", "Give `t_seq`.")
    return [f"t_seq {wholes(given.whole(1))}"]


def window(topic: Topic, time: str) -> list[str]:
    """`time` is t or tau."""
    kept = topic.take(time) or topic.take("t")
    placed = topic.has("position") or topic.peek("t", "source")
    listed = kept and not kept.form and not {"keep", "keeping", "over"} & set(kept.lead)
    unplaced = topic.has("shape", "count") and not placed
    if kept and (topic.has("analysis") or (listed and (len(kept.values) == 1 or (kept.slot == "t" and unplaced)))):
        mend = f"Write `source at t = 3`, or `keep {time} = 2..8`. The range of a fit is an option of `analyze`."
        raise Refusal(f"Can't tell what `{kept.words}` is for.", mend)
    line = [f"keep {time} = {wholes(kept.whole())}"] if kept else []
    places = having(topic.facts, "position") + topic.peek("t", "source")
    several = topic.has("count", "grid") or any(len(fact.values) > 1 for fact in places)
    for fact in topic.peek("sum") + topic.peek("average"):
        if axis := (_AXES | {"time": time}).get("source" if fact.value == "unsaid" and several else fact.value):
            line.append(f"{'summed' if fact.slot == 'sum' else 'averaged'} over {axis}")
            topic.used.add(fact.origin)
    topic.accept("average", "nothing")
    return line
