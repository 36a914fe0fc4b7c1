"""Made runs and files whose answers are known."""

import json

import numpy as np
from rich.console import Console

from benchmark.analysis import made_ensemble, noise, write_run
from core_architecture.analysis import analyze, summary
from core_architecture.plan.model import Plan

T = 32
t = np.arange(T)


def cosh(energy, sign=1):
    return np.exp(-energy * t) + sign * np.exp(-energy * (T - t))


def noisy(mean, size=100, width=0.03, seed=0):
    return mean * (1 + width * noise(np.random.default_rng(seed), (size, *np.shape(mean))))


def two_point(name, sink="dbar g5 u", source=None, **more):
    sinks, sources = ([end] if isinstance(end, str) else end for end in (sink, source or sink))
    return {"name": name, "kind": "two_point", "source": {"operators": sources}, "sink": {"operators": sinks}, **more}


def make_run(folder, *pairs, request="", **ensemble):
    """From pairs of a measurement and its values."""
    plan = Plan(request=request, measurements=[measurement for measurement, _ in pairs])
    values = {measurement["name"]: array for measurement, array in pairs}
    return write_run(folder, plan, made_ensemble(len(pairs[0][1]), T, **ensemble), values)


def write_table(path, values, tag=""):
    path.write_text("".join(" ".join([tag, *map(repr, row)]) + "\n" for row in np.asarray(values).tolist()))
    return path


def analysed(path, **options):
    """analysis.json, with what the terminal shows under `terminal`."""
    first = path[0] if isinstance(path, list) else path
    analysis = analyze(path, None if path == first and path.is_dir() else first.parent / "out", **options)
    console = Console(width=200, color_system=None)
    with console.capture() as shown:
        console.print(summary(analysis))
    return json.loads((analysis.folder / "analysis.json").read_text()) | {"terminal": shown.get()}


def result(measurement, name, channel=""):
    (found,) = (entry for entry in measurement["results"] if (entry["name"], entry["channel"]) == (name, channel))
    return found


def agrees(found, truth, precision=0.02):
    """Within three errors, which are small enough to mean something."""
    return abs(found["value"] - truth) < 3 * found["error"] and found["error"] < precision * abs(truth)
