"""job.json against the plan and the ensemble. The rehearsal runs with numbers of its own, and would miss an edit."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import PositiveInt, TypeAdapter

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.model import Plan
from core_architecture.runtime.provenance import sealed
from core_architecture.store import RunFolder, write_atomically
from core_architecture.verify.report import Outcome

_HARMLESS = {"generator", "configs", "max_iterations", "multigrid", "compiled_code"}  # they change no number
_DERIVED = ("digest", "custom_code", "seal")
_MEND = "Delete it and `resume`. Make such changes in plan.yaml, or with --set."


def check_description(run: RunFolder, plan: Plan, ensemble: Ensemble) -> tuple[Outcome, Layout]:
    """Also renews the fingerprints of custom steps, so that results of an earlier custom.py are not reused."""
    path = run.job_file
    try:
        found = json.loads(path.read_text(encoding="utf-8-sig"))
        layout = TypeAdapter(Layout).validate_python({key: found[key] for key in ("grid", "mrhs", "contractions")})
        TypeAdapter(list[PositiveInt]).validate_python([*layout.grid, layout.mrhs])
        code = run.custom_code()
        right = json.loads(json.dumps(sealed(describe_job(plan, ensemble, layout, code), code)))
    except (OSError, ValueError, KeyError, TypeError) as error:
        return Outcome("failed", "It can't be read. Delete it and `resume`.", [repr(error)[:300]]), Layout()

    differences = dict(_differences(found, right, ()))
    custom = [m.name for m in plan.custom_steps]
    renewable = {("measurements", name, "fingerprint") for name in custom} | {(key,) for key in _DERIVED}
    if problems := [f"`{'.'.join(keys)}` {text}" for keys, text in differences.items() if keys not in renewable]:
        return Outcome("failed", f"It differs from the plan and the ensemble. {_MEND}", problems), layout
    if differences:
        found = sealed(found | {key: right[key] for key in ("digest", "measurements")}, code)
        write_atomically(path, json.dumps(found, indent=1) + "\n")
    return Outcome("passed", "It says what the plan and the ensemble say."), layout


def _differences(found: Any, right: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if not (isinstance(found, dict) and isinstance(right, dict)):
        if found != right:
            yield keys, f"is {json.dumps(found):.120}, not {json.dumps(right):.120}."
        return
    if keys[-1:] == ("axes",) and found == right and list(found) != list(right):
        yield keys, f"are not in the order {', '.join(right)}."
    for key in {**right, **found}:
        if key not in _HARMLESS or keys == ("measurements",):
            yield from _differences(found.get(key), right.get(key), (*keys, key))
