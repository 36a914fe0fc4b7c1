"""Clauses that hold for a whole plan: the ensemble, its configurations, the valence quarks and saved fields."""

import re
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.saving import SAVING
from core_architecture.plan.clauses.values import label, number, quoted, unquoted
from core_architecture.plan.clauses.wording import Clause, Entry, setting
from core_architecture.plan.ensemble import parse_configs
from core_architecture.plan.operators import QUARKS

_FLAVOUR = f"flavour:({'|'.join(QUARKS)})"
_PARAMETERS = ("mass", "kappa", "csw", "tolerance")


def _configs(values: Keys) -> Keys:
    configs = unquoted(values["configs"])
    if configs == values["configs"]:
        configs = re.sub(" ?: ?", ":", configs)
        if re.search(r"[^, ] +[^, ]|\.\.", configs):  # or `100 to 500` would be three names
            raise Refusal("Configurations are names and ranges, with commas between.", "Write a range as `100:500:50`.")
    try:
        parse_configs(configs)
    except ValueError as error:
        raise Refusal(f"{error}.", "Write `configurations 100:500:50`.") from None
    return {"configs": configs}


def _write_configs(plan: Any) -> str | None:
    if plan.configs is None:
        return None
    plain = re.fullmatch(r"[\w:+-]+(, ?[\w:+-]+)*", plan.configs, re.ASCII)
    return f"configurations {plan.configs if plain else quoted(plan.configs)}"


def _write_quarks(plan: Any) -> list[str]:
    texts = []
    for flavour, quark in plan.quarks.items():
        values = {key: getattr(quark, key) for key in _PARAMETERS}
        said = [f"{key} {number(value)}" for key, value in values.items() if value is not None]
        if not ((said or quark.t_boundary) and quark.tuned):
            said.append("tuned" if quark.tuned else "untuned")
        texts += [f"{flavour} quark {words}" for words in said]
    return texts


def _write_boundary(plan: Any) -> list[str]:
    named = {quark.t_boundary for quark in plan.quarks.values() if quark.t_boundary}
    return [f"{name.replace('dirichlet', 'Dirichlet')} boundary in time" for name in named]


SETTINGS = [
    Clause(
        "(ensemble | on [ensemble]) ensemble:LABEL",
        "ensemble C24P29",
        lambda plan: plan.ensemble is not None and f"ensemble {label(plan.ensemble)}",
    ),
    Clause("(configurations|configs) configs:REST", "configurations 100:500:50", _write_configs, _configs),
    Clause(
        f"[{_FLAVOUR}] [quark] (key:(mass|kappa|csw) | [solver] key:tolerance) value:NUMBER",
        "light quark mass -0.1 | strange quark kappa 0.13 | charm quark csw 1.2 | solver tolerance 1e-10",
        _write_quarks,
        lambda values: {f"{values.get('flavour', 'every')}.{values['key']}": values["value"]},
    ),
    Clause(
        "name:(antiperiodic|periodic|dirichlet) ([boundary [conditions]] in time | [time] boundary [conditions])",
        "periodic boundary in time | Dirichlet boundary in time",
        _write_boundary,
        lambda values: {"every.t_boundary": values["name"]},
    ),
    Clause("Wilson quarks", "Wilson quarks", sets=setting({"every.csw": 0.0})),
    Clause(
        f"{_FLAVOUR} quark state:(tuned|untuned)",
        "charm quark untuned",
        sets=lambda values: {f"{values['flavour']}.tuned": values["state"] == "tuned"},
    ),
    *SAVING,
]


def quarks(draft: Draft, used: list[str]) -> dict[str, Entry]:
    """A parameter that names no flavour is that of all that are `used`."""
    general = {key: draft.take(f"every.{key}") for key in (*_PARAMETERS, "t_boundary") if draft.has(f"every.{key}")}
    for key in general:
        if not used:
            raise draft.refusal(f"every.{key}", "No measurement has quarks.", "Leave out this clause.")
        if key in ("mass", "kappa") and len(used) > 1:
            raise draft.refusal(f"every.{key}", f"This {key} names no flavour.", f"Write `{used[0]} quark {key} ...`.")
    found = {}
    for flavour in QUARKS:
        keys = [key for key in (*_PARAMETERS, "tuned") if draft.has(f"{flavour}.{key}")]
        own = {key: draft.take(f"{flavour}.{key}") for key in keys}
        found[flavour] = general | own if flavour in used else own
    return {flavour: quark for flavour, quark in found.items() if quark}
