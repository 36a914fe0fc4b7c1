"""The wording of a kind that declares none: its name as the head, and each key as a clause with a value in JSON."""

import json
from typing import Any

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.common import COMMON, common
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.wording import Clause, Entry, Head, Wording
from core_architecture.plan.measurement import Measurement

_SAID_ELSEWHERE = ("name", "kind", "notes", "auxiliary", "quantities", "fit", "gauge_fixing")


def general_wording(kind: str, model: type[Measurement]) -> Wording:
    keys = [key for key in model.model_fields if key not in _SAID_ELSEWHERE]
    words = kind.replace("_", " ")

    def expand(draft: Draft) -> list[Entry]:
        return [common(draft, kind) | draft.given(*keys)]

    return Wording([Head(kind, words, expand)], [*map(_clause, keys), *COMMON], lambda m: words)


def _clause(key: str) -> Clause:
    def write(m: Any) -> str | None:
        value = m.model_dump(mode="json")[key]
        return None if value in (None, {}) else f"key {key} = {json.dumps(value)}"

    def sets(values: Keys) -> Keys:
        try:
            return {key: json.loads(values["value"])}
        except (ValueError, RecursionError):
            raise Refusal(f"The value of `{key}` is not JSON.", 'Write it as in `2`, `[1, 2]` or `"all"`.') from None

    return Clause(f"key {key} value:REST", f"key {key} = null", write, sets)
