"""The lines of measurements on the gauge field alone."""

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.values import number, wholes
from core_architecture.planner.builtin import links
from core_architecture.planner.builtin.facts import XYZ, Fact, Topic, having
from core_architecture.planner.builtin.lexicon import line_for

Line = list[str]
_HEADS = {"wilson_loop": "Wilson loops", "plaquette": "plaquette", "polyakov_loop": "Polyakov loop"}


def gauge_observable(topic: Topic, kind: str, named: str | None) -> list[Line]:
    slices = having(topic.facts, "all_times", "spatial_sum") + [
        t for t in topic.peek("t") if "slice" in t.words.lower()
    ]
    if slices and kind in ("flow", "plaquette"):
        cause = f"Can't honour `{slices[0].words}`: prose asks for the whole lattice's value only."
        raise Refusal(cause, line_for("the topological charge of a time slice"))
    for slot, *values in (("average", "unsaid", "polarisations", "time"), ("gauge_mean",), ("gauge", "no")):
        topic.accept(slot, *values)
    if kind == "gauge_condition":
        return [["gauge condition", *links.gauge_fixing(topic)]]
    if kind == "flow":
        topic.accept("links", links.UNSMEARED)
        return [_flow(topic, named)]
    line = ["static potential" if named else _HEADS[kind]]
    smeared = topic.take("links") or topic.take("line_links")
    topic.accept("smear", "yes" if smeared and smeared.value != links.UNSMEARED else "no")
    line += [f"links {links.smearing(smeared)}"] if smeared else []
    if kind == "polyakov_loop":
        topic.accept("planes", "temporal")
        return [line]
    topic.used.update(fact.origin for fact in topic.peek("direction") if fact.values == XYZ)
    planes = topic.gathered("planes")
    listed = [plane for plane in planes if len(plane) == 2]
    choices = [[f"planes {', '.join(listed)}"]] if listed else [[f"{name} planes"] for name in planes] or [[]]
    sides = _rectangles(topic) if kind == "wilson_loop" else [[]]
    return [line + choice + rectangle for choice in choices for rectangle in sides]


def _rectangles(topic: Topic) -> list[Line]:
    sizes, across, along = topic.take("sizes"), topic.take("r"), topic.take("t") or topic.take("t_side")
    if not sizes:
        if across and along and across.symbol == "upto" and not along.form and len(along.values) == 1:
            raise Refusal(f"`{across.words}` may or may not bound T too.", "Write `R = 1..2, T = 1..4`.")
        return [[f"{side} = {wholes(fact.whole(1))}" for side, fact in (("R", across), ("T", along)) if fact]]
    restated = across and along and sizes.values == ((*across.values, *along.values),)
    if ((across or along) and not restated) or any(len(size) != 2 for size in sizes.values):
        raise Refusal(f"Can't tell the rectangles of `{sizes.words}`.", "Give R x T as in `2x3`, or R and T apart.")
    if sizes.form == "bound":
        return [[f"R = 1..{R:g}", f"T = 1..{T:g}"] for R, T in sizes.values]
    sides = [dict.fromkeys(f"{size[n]:g}" for size in sizes.values) for n in (0, 1)]
    if len(sides[0]) * len(sides[1]) == len(set(sizes.values)):
        return [[f"R = {', '.join(sides[0])}", f"T = {', '.join(sides[1])}"]]
    return [[f"R = {R:g}", f"T = {T:g}"] for R, T in sizes.values]


def _flow(topic: Topic, named: str | None) -> Line:
    action, observables = topic.one("flow_action"), topic.gathered("observable") or ["E"] * bool(named)
    line = ["flow scales"] * bool(named) + [f"{action} flow"] * bool(action) or ["gradient flow"]
    line += [f"observables {', '.join(observables)}"] * bool(observables)
    times, count, step, every = topic.take("t"), topic.one("flow_steps"), topic.one("step_size"), topic.one("every")
    end = _end(times)
    if times and step is None and len(times.values) > 1 and "step" in times.words.lower():  # `0 to 1 in steps of 0.1`
        step, end = round(times.values[1] - times.values[0], 12), None if times.values[0] else times.values[-1]
    if end and count and step is None:
        step = end / count
    if end is not None and count and abs(count * step - end) > 1e-9:
        raise Refusal(f"{count:g} steps of {step:g} don't lead to t = {end:g}.", "Give two of the three.")
    line += [f"step {number(step)}"] if step is not None else []
    line += [f"{count:g} steps"] if count is not None else [f"to t = {number(end)}"] if end is not None else []
    if times and end is None:
        return [*line, f"at flow times {', '.join(map(number, times.values))}", *[f"every {every} steps"] * bool(every)]
    if every == "last":
        return [*line, f"after steps {count:g}" if count else f"at flow times {number(end or 1)}"]
    return [*line, f"every {every:g} steps"] if every else line


def _end(times: Fact | None) -> float | None:
    """Where the flow stops, if the times say that and not where to measure."""
    if times and times.form == "span" and times.values[0]:
        raise Refusal(f"`{times.words}` does not start at 0.", "List the times, as in `at flow times 0.5, 1`.")
    return max(times.values) if times and (times.form or (len(times.values) == 1 and "at" not in times.lead)) else None
