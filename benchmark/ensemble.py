"""python benchmark/ensemble.py: rendering and `status` for 10,000 configurations, beside merely opening their results.

Nine in ten are done, and the others' tasks have failed. Slurm is not asked. Exits 1 if either takes two seconds.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

from core_architecture import codegen, physics
from core_architecture.cluster.packing import pack
from core_architecture.cluster.scripts import write_scripts
from core_architecture.cluster.settings import load_settings
from core_architecture.cluster.sizing import size
from core_architecture.cluster.status import status
from core_architecture.cluster.survey import Survey
from core_architecture.planner.builtin import plan_request
from core_architecture.runtime.stamp import result_path, write_stamp
from core_architecture.store import RunFolder, ledger

CONFIGS = 10_000
LIMIT_SECONDS = 2


def seconds(work: Callable[[], object]) -> float:
    start = perf_counter()
    work()
    return perf_counter() - start


def leave_results(run: RunFolder, configs: list[str]) -> None:
    job = json.loads((run.job / "job.json").read_text())
    run.results.mkdir()
    for config in configs:
        if int(config) % 10:
            result_path(job, config, run.results).write_bytes(bytes(1024))
            write_stamp(result_path(job, config, run.results), job, None)
    tasks = pack(configs, 1, 1000)
    entry = ledger.claim(run, None, "local", {"tasks": ledger.task_lines(tasks)})
    assert entry
    entry.end()
    for index, task in enumerate(tasks):
        lines = [f"lqcd: {config} done in 100 s\n" for config in task if int(config) % 10]
        entry.log(index).write_text("".join(lines) + "Killed\n")


def main(run: RunFolder) -> int:
    settings = load_settings()
    cluster, ensemble = settings.cluster("nvidia"), settings.ensemble("C24P29", f"1:{CONFIGS}")
    program = physics.compile_plan(plan_request("Calculate the pion two-point correlator"), ensemble)
    rendering = seconds(lambda: codegen.write_bundle(program, run.job, size(program, cluster).layout))
    rendering += seconds(lambda: write_scripts(run, program, cluster))
    leave_results(run, ensemble.configs)
    opening = seconds(lambda: [path.read_bytes() for path in run.results.iterdir()])
    reporting = seconds(lambda: print(status(run, Survey(ledger.entries(run))).summary()))
    again = seconds(lambda: status(run, Survey(ledger.entries(run))))
    print(f"rendering {rendering:.2f} s; status {reporting:.2f} s, {reporting / opening:.1f} times opening the results")
    print(f"status again, with their checksums known: {again:.2f} s")
    return max(rendering, reporting) > LIMIT_SECONDS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(RunFolder(Path(folder))))
