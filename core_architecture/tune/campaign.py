"""The campaign's file: a request with holes, what varies, the goal and the budget. Five ship in configs/campaigns."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, field_validator

from core_architecture.errors import Refusal
from core_architecture.paths import DATA
from core_architecture.plan.documents import Model, parse_yaml, read_yaml, suggest, validate
from core_architecture.tune.record import Values

SECTIONS = ("workflow", "llm", "cluster", "ensemble")
SHIPPED = DATA / "configs" / "campaigns"
MAX_TRIALS = 500


class Budget(Model):
    trials: int = Field(12, ge=1, le=MAX_TRIALS)
    gpu_hours: float | None = Field(None, gt=0)
    patience: int | None = Field(None, ge=1)
    """Trials in a row that may bring nothing better."""


class Campaign(Model):
    version: int = Field(1, ge=1, le=1)
    request: str = Field(min_length=1)
    ensemble: str | None = None
    cluster: str | None = None
    configs: str | None = None
    settings: dict[str, Any] = {}
    """As --set takes them."""
    vary: dict[str, Any]
    goal: Any
    budget: Budget = Budget()
    seed: int = Field(0, ge=0, lt=2**32)
    at_once: int | None = Field(None, ge=1, le=64)
    """Unset: four on Slurm, and one here."""
    share: list[Literal["gauge_fields", "propagators"]] | None = None
    """Unset: gauge fields, if the request fixes a gauge or smears links."""
    fresh_configs: str | None = None
    """For measuring the winner again. Unset: other sources on the same configurations."""
    times: tuple[int, int] | None = None
    """The early and the late slice of `excited_fraction`."""

    @field_validator("configs", "fresh_configs", mode="before")
    @classmethod
    def _joined(cls, configs: Any) -> Any:
        return ",".join(map(str, configs)) if isinstance(configs, list) else configs

    @field_validator("settings", mode="before")
    @classmethod
    def _as_mapping(cls, settings: Any) -> Any:
        if isinstance(settings, list):
            return dict(str(assignment).partition("=")[::2] for assignment in settings)
        return settings or {}

    @property
    def assignments(self) -> list[str]:
        return [assignment(key, value) for key, value in _flat(self.settings).items()]

    def check_holes(self) -> None:
        for name in self.vary:
            if not is_setting(name) and not _hole(name).search(self.request):
                raise Refusal(
                    f"The variable `{name}` is no setting, and the request has no {{{name}}}.",
                    "Write that into the request, or name a key of --set, such as ensemble.masses.strange.",
                )

    def request_for(self, values: Values) -> str:
        return _filled(self.request, {name: value for name, value in values.items() if not is_setting(name)})


class _Question(Model):
    question: str
    default: str | None = None


def is_setting(name: str) -> bool:
    return "." in name and name.partition(".")[0].lower() in SECTIONS


def assignment(key: str, value: Any) -> str:
    return f"{key}={as_text(value)}"


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def split_assignments(assignments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Those of a run's settings, and those of the campaign's own keys."""
    settings = [one for one in assignments if is_setting(one.partition("=")[0].strip())]
    return settings, [one for one in assignments if one not in settings]


def read_campaign(source: str, changes: Sequence[str], ask: Callable[[str], str] | None) -> Campaign:
    """`changes` are KEY=VALUE, and may answer the file's questions."""
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.yaml"))}
    path = shipped.get(re.sub("[ _]", "-", source.lower()), Path(source).expanduser())
    if not path.exists():
        raise Refusal(f"`{source}` is neither a shipped campaign nor a file.", suggest(source, shipped))
    data = {str(key).lower(): value for key, value in read_yaml(path).items()}
    for key in ("ensemble", "cluster"):
        if isinstance(data.get(key), str) and (beside := path.parent / data[key]).is_file():
            data[key] = str(beside)

    questions, answers = data.pop("ask", None) or {}, {}
    if not isinstance(questions, dict):
        raise Refusal(f"`ask` in {path} holds no `name: {{question: ...}}` lines.", "See the shipped campaigns.")
    given = {key.strip().lower(): text.strip() for key, _, text in (change.partition("=") for change in changes)}
    for name, entry in questions.items():
        answers[name] = given.get(name) or _answer(name, validate(_Question, entry, f"`ask.{name}` in {path}"), ask)
    own = [change for change in changes if change.partition("=")[0].strip().lower() not in questions]
    if ask and questions and not (data.get("ensemble") or "ensemble" in given):
        data["ensemble"] = ask("Which ensemble? Give a preset or a file, or nothing for your default.") or None
    return changed(_answered(data, answers), own, str(path))


def changed(data: dict[str, Any], changes: Sequence[str], origin: str) -> Campaign:
    for change in changes:
        key, equals, text = (part.strip() for part in change.partition("="))
        if not equals:
            raise Refusal(f"--set {change!r} is not KEY=VALUE.", "Write it as in --set budget.trials=6.")
        value = parse_yaml(text, f"--set {key}") if text.startswith(("[", "{")) or text == "null" else text
        data = _with(data, key, value)
    campaign = validate(Campaign, data, origin + (", with the command line's changes," if changes else ""))
    campaign.check_holes()
    return campaign


def _with(tree: Any, key: str, value: Any) -> dict[str, Any]:
    """A variable's name may have dots of its own."""
    tree = tree if isinstance(tree, dict) else {}
    own = [name for name in tree if f"{key}.".lower().startswith(f"{name}.".lower())]
    first = max(own, key=len, default=key.partition(".")[0])
    rest = key[len(first) + 1 :]
    return tree | {first: _with(tree.get(first), rest, value) if rest else value}


def _answer(name: str, asked: _Question, ask: Callable[[str], str] | None) -> str:
    question = asked.question + (f" [{asked.default}]" if asked.default else "")
    if answer := (ask(question) if ask else "") or asked.default:
        return answer
    raise Refusal(f"The campaign needs its {name}. {asked.question}", f"Give it with --set '{name}=...'.")


def _answered(tree: Any, answers: Mapping[str, str]) -> Any:
    if isinstance(tree, dict):
        return {key: _answered(value, answers) for key, value in tree.items()}
    if isinstance(tree, list):
        return [_answered(value, answers) for value in tree]
    return _filled(tree, answers) if isinstance(tree, str) else tree


def _hole(*names: str) -> re.Pattern[str]:
    """LaTeX's \\bar{d} is none."""
    return re.compile(rf"(?<!\\bar)(?<![_^])\{{ *({'|'.join(map(re.escape, names))}) *\}}")


def _filled(text: str, values: Mapping[str, Any]) -> str:
    return _hole(*values).sub(lambda hole: as_text(values[hole[1]]), text) if values else text


def _flat(settings: dict[str, Any]) -> dict[str, Any]:
    """A section may be given as a mapping."""
    flat: dict[str, Any] = {}
    for key, value in settings.items():
        if key.lower() in SECTIONS and isinstance(value, dict):
            flat |= {f"{key}.{rest}": item for rest, item in value.items()}
        else:
            flat[key] = value
    return flat
