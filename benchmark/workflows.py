"""python benchmark/workflows.py [ID ...]: takes each request of benchmark/workflows, or those named, through --test."""

import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def rehearse(request: Path) -> bool:
    own = request.with_suffix(".yaml")
    options = ["--task", str(request), "--ensemble", str(own) if own.exists() else "Q4x16"]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, str(HERE.parent / "run.py"), *options, "--test", "--non-interactive"]
        ended = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    print(f"{request.stem}: {f'FAILED. {ended.stderr.strip()}' if ended.returncode else 'passed'}", flush=True)
    return not ended.returncode


if __name__ == "__main__":
    requests = sorted((HERE / "workflows").glob("*.txt"))
    verdicts = [rehearse(path) for path in requests if path.stem.startswith(tuple(sys.argv[1:]) or "")]
    print(f"{sum(verdicts)} of {len(verdicts)} passed")
    sys.exit(not all(verdicts))
