"""The clauses on link smearing, Wilson lines and gauge fixing."""

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.values import number, wholes
from core_architecture.plan.language import parse_operator
from core_architecture.planner.builtin.facts import Fact, Topic, having

UNSMEARED = (("fat", ("no",)),)


def smearing(fact: Fact) -> str:
    given = dict(fact.value)
    if given.get("fat") == ("no",) and len(given) == 1:
        return "unsmeared"
    if given.get("fat", ("no",)) == ("no",) or len(given.get("fat_steps", [1])) > 1:
        raise Refusal(f"`{fact.words}` is not one link smearing.", "Ask for APE, stout or HYP links.")
    directions = {("spatial",): "spatial ", ("all",): "4D ", None: ""}[given.get("directions")]
    text = f"{given.get('fat_steps', [1])[0]:g} {directions}{given['fat'][0]} steps"
    for name in given.keys() & {"alpha", "rho"}:
        weights = given[name][0] if isinstance(given[name][0], tuple) else given[name]
        text += f", {name} {', '.join(map(number, weights))}"
    return text


def has_line(topic: Topic) -> bool:
    written = [text for fact in having(topic.facts, "operator", "currents") for text in fact.values]
    return topic.has("line", "lengths", "path", "staple", "displaced") or any(" W " in text for text in written)


def wilson_line(topic: Topic, operators: list[str], named: str | None, inserted: bool) -> list[str]:
    """`operators` are those that carry it, if they are known."""
    quarks = {one.quark for text in operators for one in parse_operator(text).bilinears}
    for fact in topic.take_all("displaced"):
        if quarks and fact.value != "quark" and not quarks & ({"u", "d"} if fact.value == "light" else {fact.value}):
            cause = f"Can't honour `{fact.words}`: W displaces the {' and '.join(sorted(quarks))} quark."
            raise Refusal(cause, "Ask for that one along the opposite direction, or for the antiparticle.")
    lengths = topic.take("lengths") or (topic.take("separation") if topic.has("t_seq") or not inserted else None)
    said = topic.accept("line", "yes") or named or topic.has("staple", "no_links", "displaced", "path")
    listed = lengths and lengths.symbol in ("DIR", "z_max") and (len(lengths.values) > 1 or lengths.form)
    aimed = (topic.accept("line") or (lengths and lengths.symbol == "length")) and topic.has("direction") and lengths
    if not (said or listed or aimed or any(" W " in text for text in operators)):
        words = having(topic.facts, "lengths", "separation", "line")[0].words
        raise Refusal(f"Can't tell what `{words}` is for.", "Write `Wilson line of length 3`, if it is that.")
    line = _paths(topic, lengths, named) + ["no links"] * topic.accept("no_links")
    own, loose = topic.take_all("line_links"), [] if topic.has("line_links") else topic.take_all("links")
    return line + [f"{'line links' if own else 'links'} {smearing(fact)}" for fact in own + loose]


def _paths(topic: Topic, lengths: Fact | None, named: str | None) -> list[str]:
    staple = topic.accept("staple") or topic.has("transverse", "depth")
    if (paths := topic.take("path")) and not lengths:
        return [f"lines {', '.join(paths.values)}"]
    axes, direction = topic.gathered("length_axis"), topic.take("direction")
    ways = list(direction.values) if direction else axes or ["+z"]
    if paths or (axes and {way[1] for way in ways} != {axis[1] for axis in axes} and axes != ["+z"]):
        raise Refusal("The Wilson line is given in two ways.", "Give either paths, or lengths and a direction.")
    steps = list(dict.fromkeys([0] * topic.accept("from_zero") + lengths.whole())) if lengths else []
    if staple:
        widths, depths, across = topic.take("transverse"), topic.take("depth"), topic.one("transverse_axis")
        if not (widths and depths and len(ways) == 1):
            cause = "A staple needs one direction, a depth L and a transverse separation b."
            raise Refusal(cause, "Write `staple along z with L = 4, b = 1..3, z = 0..2`, or `path +4z +x -3z`.")
        sides = f"L = {wholes(depths.whole(1))}, b = {wholes(widths.whole(1))}{f' along {across}' if across else ''}"
        return [f"staple along {ways[0]} with {sides}, z = {wholes(steps or [0])}"]
    if not steps and not (named and ways == ["+z"]):
        raise Refusal("The Wilson line needs its lengths or its path.", "Write `z = 0..8`, or `path +2z +x -z`.")
    legs = [f"{n * int(way[0] + '1'):+}{way[1]}" if n else "0" for way in ways for n in steps]
    return [f"lines {', '.join(dict.fromkeys(legs))}"] * bool(legs)


def gauge_fixing(topic: Topic, usual: str | None = None) -> list[str]:
    """`usual` is the gauge to take if the request asks for one and names none."""
    said = set(topic.gathered("gauge"))
    if said <= {"no"}:
        return []
    gauges = said - {"unsaid"} or {usual}
    if gauges not in ({"coulomb"}, {"landau"}):
        raise Refusal("Can't tell which gauge is asked for.", "Name Coulomb or Landau gauge.")
    tolerance = topic.one("gauge_tolerance")
    return [f"{gauges.pop()} gauge" + (f" with tolerance {number(tolerance)}" if tolerance is not None else "")]
