"""The test job's last step: record that it passed, and how long a configuration takes.

    python timing.py SUBMISSION SOURCES

SUBMISSION/trial/limits gets a line `JOB MINUTES` for each waiting array whose time limit is longer than it needs.
A copy runs in the bundle, so this uses only the standard library.
"""

import json
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MARGIN = 1.5  # some configurations take more iterations than others
START_MINUTES = 10  # for modules, MPI and kernels that are not yet tuned


def seconds_per_config(log: str, sources: int) -> float:
    """From the log of each measurement's first source. Every further one is taken to be as slow as the slowest."""
    whole = float(re.findall(r"^lqcd: \S+ done in ([\d.]+) s", log, re.MULTILINE)[-1])
    first = [float(time) for time in re.findall(r"^lqcd: \S+ source \S+ done in ([\d.]+) s", log, re.MULTILINE)]
    return whole + max(0, sources - len(first)) * max(first, default=0)


def limit_minutes(seconds: float, configs: int) -> int:
    return START_MINUTES + math.ceil(MARGIN * seconds * configs / 60)


def shorter_limits(test: Path, seconds: float) -> Iterator[str]:
    for ending in test.parent.glob("[0-9]*/ending.json"):
        try:
            record = json.loads(ending.with_name("record.json").read_text())
            job_id = json.loads(ending.read_text()).get("job_id")
        except (OSError, ValueError):  # a damaged entry keeps its limit
            continue
        if job_id and record.get("test") == test.name:
            minutes = limit_minutes(seconds, record["configs_per_task"])
            if minutes < record["minutes"]:
                yield f"{job_id} {minutes}\n"


def main(test: Path, sources: int) -> None:
    seconds = seconds_per_config((test / "trial" / "log").read_text(errors="replace"), sources)
    (test / "trial" / "limits").write_text("".join(shorter_limits(test, seconds)))
    draft = test / ".passed"
    draft.write_text(json.dumps({"version": 1, "seconds_per_config": seconds}) + "\n")
    draft.replace(test / "passed.json")
    print(f"lqcd: the test job passed; a configuration takes about {seconds:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
