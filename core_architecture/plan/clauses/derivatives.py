"""The links of covariant derivatives. They are those of the Wilson line, unless a clause names others."""

from core_architecture.plan.clauses.draft import Draft
from core_architecture.plan.clauses.lines import wilson_line
from core_architecture.plan.clauses.links import LINKS, links_of, read_links, write_links
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.language import parse_operator

_KEY = "derivative_links"
DERIVATIVE_LINKS = Clause(
    f"derivative links {LINKS}",
    "derivative links 1 APE step, alpha 0.5",
    lambda m: m.has_derivative and f"derivative links {write_links(m.derivative_links)}",
    lambda values: {_KEY: read_links(values)},
)
SMEAR_FIRST = Clause(
    "derivative after smearing [at [the] source]",
    "derivative after smearing at the source",
    lambda m: m.smear_first and "derivative after smearing at the source",
    setting({"smear_first": True}),
)


def smear_first(draft: Draft, source: Entry) -> Entry:
    differentiated = any(parse_operator(text).has_derivative for text in source["operators"])
    return draft.given("smear_first") if source["smearing"] and differentiated else {}


def derivative_links(draft: Draft, operators: list[str], line: Entry | None) -> Entry:
    if not any(parse_operator(text).has_derivative for text in operators):
        return {}
    if _KEY in draft.values:
        return {_KEY: links_of(draft, _KEY)}
    line = line or wilson_line(draft, [])
    if line.get("unit"):
        cause = "A covariant derivative needs links."
        raise draft.refusal("line.links", cause, "Add `derivative links unsmeared`, or leave out `no links`.")
    return {_KEY: line["links"]}
