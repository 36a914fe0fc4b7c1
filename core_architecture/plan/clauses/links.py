"""Smeared links: `4 stout steps, rho 0.1`, `10 spatial APE steps, alpha 0.5`, `1 HYP step`."""

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.values import number
from core_architecture.plan.clauses.wording import Clause, Entry
from core_architecture.plan.fields import LinkSmearing

_WEIGHTS = {"stout": ["rho"], "ape": ["alpha"], "hyp": ["alpha1", "alpha2", "alpha3"]}
LINKS = (
    "(unsmeared | [steps:WHOLE] [directions:(spatial|four-dimensional|4D)] method:(stout|ape|hyp) [steps]"
    " [[,|with] weight:(rho|alpha) weights:NUMBERS])"
)


def read_links(values: Keys) -> Entry | None:
    if "method" not in values:
        return None
    names, weights = _WEIGHTS[values["method"]], values.get("weights", [])
    fitting = len(weights) == len(names) and names[0].startswith(values["weight"])
    if not fitting and (weights or len(names) == 1):
        raise Refusal(
            f"These links need {'one value' if len(names) == 1 else 'three values'} of {names[0].rstrip('1')}.",
            "Write `4 stout steps, rho 0.1`, `10 APE steps, alpha 0.5` or `1 HYP step, alpha 0.75, 0.6, 0.3`.",
        )
    entry = {"kind": values["method"], "steps": values.get("steps", 1), **dict(zip(names, weights, strict=False))}
    if "directions" in values:
        entry["directions"] = "spatial" if values["directions"] == "spatial" else "all"
    return entry


def write_links(links: LinkSmearing | None) -> str:
    if not links:
        return "unsmeared"
    method = "stout" if "rho" in links.weights else links.kind.upper()
    directions = "spatial" if links.directions == "spatial" else "four-dimensional"
    weights = f"{next(iter(links.weights)).rstrip('1')} {', '.join(map(number, links.weights.values()))}"
    return f"{links.steps} {directions} {method} step{'s' * (links.steps > 1)}, {weights}"


def links_of(draft: Draft, key: str = "links", directions: str = "all") -> Entry | None:
    """`directions` is the default."""
    links = draft.take(key)
    return links and {"directions": directions} | links


LINKS_FORM = f"(links {LINKS} | unsmeared links)"
LINK_SMEARING = Clause(
    LINKS_FORM,
    "links 4 stout steps, rho 0.1",
    lambda m: f"links {write_links(m.links)}",
    lambda values: {"links": read_links(values)},
)
