import json
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from core_architecture.cpu import launch

HANG = 300  # seconds; only a job whose ranks wait for each other gets there


class Ended(NamedTuple):
    code: int
    log: str

    def printed(self, label):
        assert self.code == 0, self.log
        return json.loads(re.search(f"^{label}: (.*)", self.log, re.MULTILINE)[1])


@pytest.fixture(scope="session")
def on_pyquda():
    """Runs a script through PyQUDA's own Python code."""
    if not (source := os.environ.get("LQCD_PYQUDA_SOURCE")):
        pytest.skip("LQCD_PYQUDA_SOURCE does not name a folder with PyQUDA's unpacked source distributions")

    def run(script, *arguments, ranks=1):
        launcher = [Path(sys.executable).with_name("mpiexec"), "-n", ranks] if ranks > 1 else []
        command = [*launcher, sys.executable, "-m", "tests.pyquda.stand_in", source, script, *arguments]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(list(map(str, command)), env=launch.environment(1), text=True, **streams) as child:
            try:
                log, _ = child.communicate(timeout=HANG)
            finally:
                child.terminate()  # mpiexec ends its ranks only if it is asked
        return Ended(child.returncode, log)

    return run
