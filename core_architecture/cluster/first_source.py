"""Before a changed program runs here, it measures one real source beside the compiler's, as in the test job."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from core_architecture.cluster.diagnosis import diagnose
from core_architecture.errors import Failure
from core_architecture.store import RunFolder

Starter = Callable[[Path, list[str], Path], tuple[list[str], dict[str, str]]]
"""From a script, its arguments and the folder that it writes to, to a command and its environment."""

TRIES = 3  # configurations, since a gauge file may be broken


def compare_first_source(run: RunFolder, configs: list[str], start: Starter, say: Callable[[str], None]) -> None:
    """The rehearsal leaves the compiler's program in the bundle only if the code differs from it."""
    if not run.compiled.is_dir():
        return
    from core_architecture.runtime.agreement import agreement  # it loads h5py

    def trouble(folder: Path, config: str, results: Path) -> str:
        results.mkdir()
        options = ["--job", str(run.job_file.resolve()), "--results", str(results), "--max-sources", "1", config]
        command, environment = start(folder.resolve() / run.main_file.name, options, results)
        done = subprocess.run(command, env=environment, cwd=results, input="", capture_output=True, errors="replace")
        return diagnose(done.stdout + done.stderr).cause if done.returncode else ""

    say("comparing the first source with the compiler's program")
    mend = "The run did not start. Mend the code in job/, or delete it and run again to have it written anew."
    for config in configs[:TRIES]:
        with tempfile.TemporaryDirectory(prefix="lqcd-first-source-") as scratch:
            ours, theirs = Path(scratch, "changed"), Path(scratch, "compiled")
            if cause := trouble(run.compiled, config, theirs):
                continue
            if cause := trouble(run.job, config, ours):
                raise Failure(f"The program fails on {config}, which the compiler's measures. {cause}", mend)
            problems = agreement(json.loads(run.job_file.read_text("utf-8-sig")), ours, theirs).problems
        if problems:
            heading = f"On the first source of {config}, the program gives other numbers than the compiler's:"
            raise Failure("\n- ".join([heading, *problems]), mend)
        return
    raise Failure(
        f"The changed program can't be compared with the compiler's, which fails on {config}. {cause}",
        "Mend that cause, or leave out such configurations with `resume --configs`.",
    )
