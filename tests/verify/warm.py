"""Runs programs in forks of one process that has loaded the CPU engine, which saves a second at each start."""

import atexit
import gc
import json
import os
import subprocess
import sys
import tempfile
import traceback
from functools import cache
from pathlib import Path

from core_architecture.cpu import launch


def run(script, *arguments):
    """The exit status and the output of `script`, on one rank and in its own folder."""
    server = _server()
    with tempfile.NamedTemporaryFile("r") as log:
        print(json.dumps([log.name, str(script), *map(str, arguments)]), file=server.stdin, flush=True)
        return int(server.stdout.readline()), log.read()


@cache
def _server():
    environment = launch.environment(1) | {"NUMBA_THREADING_LAYER": "workqueue"}  # OpenMP does not survive a fork
    command = [sys.executable, "-m", "tests.verify.warm"]
    server = subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(server.communicate)
    return server


def _serve():
    import h5py  # noqa: F401
    import opt_einsum  # noqa: F401

    import tests.verify.faults  # noqa: F401
    from core_architecture.cpu import precompile
    from core_architecture.cpu.api import modules  # noqa: F401

    precompile.main()
    gc.freeze()
    for line in sys.stdin:
        child = os.fork()
        if child == 0:
            os._exit(_run_here(*json.loads(line)))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _run_here(log, script, *arguments):
    from core_architecture.cpu.__main__ import main

    try:
        output = os.open(log, os.O_WRONLY)
        os.dup2(output, 1)
        os.dup2(output, 2)
        os.chdir(Path(script).parent)
        sys.argv[1:] = [script, *arguments]
        main()
    except SystemExit as stop:
        return 1 if stop.code else 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0


if __name__ == "__main__":
    _serve()
