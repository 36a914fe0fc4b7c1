"""Momenta, times, and the axes that are summed or averaged."""

import itertools
import re
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.correlator import AT_REST
from core_architecture.planner.builtin.facts import Fact, Topic, contradict
from core_architecture.planner.builtin.links import LINE_SLOTS
from core_architecture.planner.builtin.readers import momenta_with

Entry = dict[str, Any]
Vectors = list[tuple[int, ...]]
_T_SEQ = 6
_MAX_COMPONENT = 12
_ABSOLUTE = re.compile(r"t[_ ]?(sink|snk|f)\b(?! ?-)|sink time|sequential s\w+ (at|on) t", re.IGNORECASE)
_RELATIVE = re.compile("seq\\b|sep", re.IGNORECASE)
_AXES = {"source": "source", "momentum": "p"}


def _whole(fact: Fact | None) -> Vectors:
    if fact and any(n != int(n) for vector in fact.values for n in vector):
        raise Refusal(
            f"`{fact.words}` is a fractional momentum, which needs the twisted boundary conditions that we lack.",
            "Give whole numbers in units of 2 pi / L, such as (0,0,1). A smearing's `boost` may be fractional.",
        )
    return list(dict.fromkeys(tuple(map(int, vector)) for vector in fact.values)) if fact else []


def _unsaid(topic: Topic, named: str | None) -> Vectors:
    if named == "dispersion":
        topic.note("momentum", "all with p^2 <= 4")
        return momenta_with([0, 1, 2, 3, 4])
    moving = topic.has("boosted")
    topic.note("momentum", "(0, 0, 1), the least" if moving else "zero")
    return [(0, 0, 1) if moving else AT_REST]


def _check_boosted(topic: Topic, momenta: Vectors, recoils: bool = False) -> None:
    for slot in ("momentum", "transfer"):
        if (
            (vague := topic.take(f"some_{slot}"))
            and not (slot == "transfer" and recoils)
            and not topic.has(slot)
            and not (slot == "transfer" and topic.has("named"))
        ):
            raise Refusal(f"`{vague.words}` needs a value.", f"Write `{slot} (0,0,1)`, in units of 2 pi / L.")
    if (boosted := topic.take("boosted")) and momenta == [AT_REST] and not topic.has("boost"):
        raise Refusal(f"`{boosted.words}` contradicts zero momentum.", "Give a momentum, such as (0,0,2).")
    if boosted and topic.has("smear", "width") and not topic.has("boost", "field_boost"):
        topic.note("smearing", "not boosted; ask for `boost (0,0,k)`")


def two_point_momenta(topic: Topic, named: str | None) -> Vectors:
    facts = [fact for end in ([], ["source"], ["sink"]) if (fact := topic.take("momentum", *end))]
    for fact in facts[1:]:
        if fact.values != facts[0].values and (fact in topic.own) == (facts[0] in topic.own):
            contradict(facts[0], fact)
    momenta = _whole(max(facts, key=lambda fact: fact in topic.own)) if facts else _unsaid(topic, named)
    _check_boosted(topic, momenta)
    return _orbit(topic, momenta)


def _orbit(topic: Topic, momenta: Vectors) -> Vectors:
    """`(1,1,0) and its permutations`."""
    how = topic.one("orbit")
    if how == "given" and len({tuple(sorted(map(abs, p))) for p in momenta}) > 1:
        raise Refusal("A mean over momenta is over all that are listed.", "`analyze` averages the equivalent ones.")
    if not how or (how == "given" and len(momenta) > 1):
        return momenta
    if how == "signs":
        return list(dict.fromkeys(tuple(sign * n for n in p) for p in momenta for sign in (1, -1)))
    if how == "permutations":
        topic.note("momentum", "the components are permuted, and keep their signs")
        return list(dict.fromkeys(image for p in momenta for image in itertools.permutations(p)))
    sizes = [sorted(map(abs, p)) for p in momenta]
    if max(map(max, sizes)) > _MAX_COMPONENT:
        raise Refusal(f"The momentum has a component above {_MAX_COMPONENT}.", "List the momenta.")
    return [p for p in momenta_with([sum(n * n for n in p) for p in momenta]) if sorted(map(abs, p)) in sizes]


def three_point_momenta(topic: Topic, named: str | None) -> tuple[Vectors, Vectors]:
    """p and q, where the source has p - q."""
    general, at_source, at_sink = (topic.take("momentum", *end) for end in ([], ["source"], ["sink"]))
    transfer = topic.take("transfer")
    if general and at_sink and general.values != at_sink.values and general in topic.own:
        contradict(general, at_sink)
    at_sink = at_sink or general
    p, q, start = _whole(at_sink), _whole(transfer), _whole(at_source)
    if q and not any(map(any, p + start)):
        q = _orbit(topic, q)
    if at_source and at_source.form == "loose" and not at_sink and any(map(any, q)):
        raise Refusal(
            f"`{at_source.words}` may be the source's or the sink's.", "Write `sink momentum` or `source momentum`."
        )
    if breit := topic.take("breit"):
        return _breit_frame(breit, p, q, start)
    recoiling = named in ("form_factor", "gpd") and not (at_sink and at_sink.end == "both")
    if at_source and p and start == p and not q:
        q = [AT_REST]
    elif at_source and p and len(p) == 1:
        implied = [_add(p[0], one, -1) for one in start]
        if transfer and q != implied:
            raise Refusal(f"`{transfer.words}` is not the sink's momentum less the source's.", "Give two of the three.")
        q = implied
    elif at_source and len(start) == 1 and (p or q):
        p, q = p or [_add(start[0], one, 1) for one in q], q or [_add(one, start[0], -1) for one in p]
        if len(p) > 1:
            topic.note(
                "momentum", "each p comes with each q; the source has the momentum asked for where p - q says so"
            )
    elif at_source and (start != [AT_REST] or p or q):
        raise Refusal(f"`{at_source.words}` leaves the sink's momentum open.", "Give the sink one momentum, or give q.")
    elif (
        at_sink
        and at_sink.end == "sink"
        and p != [AT_REST]
        and not q
        and topic.peek("hadron", "source")
        and not recoiling
    ):
        raise Refusal(f"`{at_sink.words}` leaves the source's momentum open.", "Add `source at rest`, or give q.")
    if not q:
        forward = not recoiling or bool(at_source)
        q = [AT_REST] if forward else momenta_with([0, 1])
        topic.note(
            "momentum", "no transfer, so the source has the sink's" if forward else "all transfers with q^2 <= 1"
        )
    p = p or ([AT_REST] if at_source else _unsaid(topic, named))
    _check_boosted(topic, p, recoils=any(map(any, q)))
    return p, q


def _breit_frame(fact: Fact, p: Vectors, q: Vectors, start: Vectors) -> tuple[Vectors, Vectors]:
    """The source has -p, so q is 2 p."""
    transfers = {*q, *(_add(one, one, 1) for one in p), *(_add(AT_REST, one, -2) for one in start)}
    if len(transfers) != 1 or any(n % 2 for n in min(transfers)):
        raise Refusal(f"The momenta do not fit `{fact.words}`.", "Give one sink momentum p; then q is 2 p.")
    return [tuple(n // 2 for n in min(transfers))], list(transfers)


def _add(a: tuple[int, ...], b: tuple[int, ...], sign: int) -> tuple[int, ...]:
    return tuple(x + sign * y for x, y in zip(a, b, strict=True))


def _starts(topic: Topic) -> list[Fact]:
    return [*topic.peek("source_time"), *topic.peek("t", "source"), *topic.peek("position")]


def _source_times(topic: Topic) -> set[float]:
    return {sum(value[3:]) if isinstance(value, tuple) else value for fact in _starts(topic) for value in fact.values}


def separations(topic: Topic) -> list[int]:
    count = topic.take("t_seq_count")
    if given := topic.take("t_seq") or (not topic.has(*LINE_SLOTS) and topic.take("separation")):
        found = given.whole(1)
        if _ABSOLUTE.match(given.words) and not _RELATIVE.search(given.words) and any(_source_times(topic)):
            raise Refusal(f"`{given.words}` may or may not count from the source.", "Give `t_seq`.")
    elif sink_time := topic.take("t", "sink"):
        starts, times = _starts(topic), _source_times(topic)
        start = int(max(times, default=0))
        scattered = len(times - {0}) > 1 or any(len(f.values) > 1 and start for f in starts)
        if scattered or start >= min(sink_time.whole(1)) > 0 or topic.has("count", "random", "grid", "moving"):
            raise Refusal(f"The sink's `{sink_time.words}` may or may not count from the source.", "Give `t_seq`.")
        found = [t - start for t in sink_time.whole(1)]
        if start:
            topic.note("t_seq", f"the sink's `{sink_time.words}` is a time on the lattice, and the source's is {start}")
    elif topic.has("separation"):
        raise Refusal("The separation may be the sink's or the Wilson line's.", "Write `t_seq = 8`, and `z = 0..4`.")
    elif not (count or topic.has("named")):
        raise Refusal("A three-point function needs its source-sink separation.", "Add, for instance, `t_seq = 8`.")
    else:
        number = min(count.integer(), 64) if count else 1
        found = list(range(_T_SEQ + 1 - number, _T_SEQ + 1) if number < 4 else range(4, 4 + number))
        topic.note("t_seq", f"{', '.join(map(str, found))}; choose it to suit your lattice spacing")
    if count and count.integer() != len(found):
        raise Refusal(f"`{count.words}` does not fit {found}.", "Mend the count or the list.")
    return found


def window(topic: Topic, time: str, several_sources: bool) -> Entry:
    """The plan's `times` and `reduce`. `time` is t or tau."""
    kept = topic.take(time) or topic.take("t")
    unplaced = topic.has("shape", "count") and not (topic.has("position", "source_time") or topic.peek("t", "source"))
    listed = kept and not kept.form and not {"keep", "over"} & set(kept.lead)
    unclear = kept and listed and ((unplaced and kept.slot == "t") or (len(kept.values) == 1 and "at" not in kept.lead))
    if kept and (topic.has("analysis") or unclear):
        raise Refusal(
            f"Can't tell what `{kept.words}` is for.",
            f"Write `source at t = 3`, or `keep {time} = 2..8` alone. The range of a fit is an option of `analyze`.",
        )
    reduce: Entry = {}
    for slot, how in (("sum", "sum"), ("average", "mean")):
        for fact in topic.peek(slot):
            what = "source" if fact.value == "unsaid" and several_sources else fact.value
            if axis := (_AXES | {"time": time}).get(what):
                if reduce.setdefault(axis, how) != how:
                    raise Refusal(f"The request both sums and averages over {axis}.", "Choose one.")
                topic.used.add(fact)
    if not topic.accept("average", "nothing") and several_sources and "source" not in reduce:
        topic.note("average", "each source's result is stored; `analyze` averages them")
    return {"times": kept.whole() if kept else None, "reduce": reduce}
