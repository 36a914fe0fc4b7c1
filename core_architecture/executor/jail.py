"""Runs one command under bubblewrap, with caps on time, memory and output. `sandbox.py` decides what it may see.

A process of its own, so that a sandboxed command is just another command line. It needs only the standard library.
"""

import argparse
import os
import resource
import selectors
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STOPPED = 124
MAX_OUTPUT_BYTES = 20_000_000
_KEPT = {"PATH", "LANG", "LD_LIBRARY_PATH"}
_KEPT_PREFIXES = ("LC_", "MPI4PY_", "MPICH_", "MPIR_CVAR_", "HYDRA_", "I_MPI_", "OMPI_", "UCX_", "FI_", "OMP_")


def bubblewrap(options: argparse.Namespace, temporary: Path) -> list[str]:
    """Later mounts lie over earlier ones, so the order is: temporary, readable, scratch."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if name in _KEPT or name.startswith(_KEPT_PREFIXES) or name.endswith("_NUM_THREADS")
    }
    environment |= {"HOME": "/tmp", "NUMBA_CACHE_DIR": "/tmp/.kernels", "PYTHONPATH": options.python_path}
    environment["PYTHONUSERBASE"] = options.user_base  # where mpi4py looks for libmpi; it would follow HOME
    line = [options.bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]
    line += ["--hostname", "localhost", "--proc", "/proc", "--remount-ro", "/proc", "--dev", "/dev"]
    line += ["--bind", str(temporary), "/dev/shm", "--remount-ro", "/dev", "--bind", str(temporary), "/tmp"]
    for path in options.read:
        line += ["--ro-bind-try", path, path]
    line += ["--bind", options.scratch, options.scratch, "--remount-ro", "/"]
    here = Path.cwd()
    line += [
        "--chdir",
        str(here) if any(map(here.is_relative_to, [options.scratch, *options.read])) else options.scratch,
    ]
    # bwrap's own process is visible inside, so it too must start without keys, which --clearenv can't do.
    return ["env", "-i", *(f"{name}={value}" for name, value in environment.items()), *line, "--", *options.command]


def supervise(line: list[str], seconds: float, memory: int) -> int:
    def limit() -> None:
        for kind, cap in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_FSIZE, memory), (resource.RLIMIT_CORE, 0)):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (cap if hard == resource.RLIM_INFINITY else min(cap, hard),) * 2)

    deadline, printed = time.monotonic() + seconds, 0
    pipe = subprocess.PIPE
    with subprocess.Popen(line, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, preexec_fn=limit) as child:
        try:
            streams = selectors.DefaultSelector()
            for source, target in ((child.stdout, sys.stdout), (child.stderr, sys.stderr)):
                streams.register(source, selectors.EVENT_READ, target.buffer)  # type: ignore[arg-type]
            while streams.get_map() and time.monotonic() < deadline:
                for stream, _ in streams.select(deadline - time.monotonic()):
                    if not (chunk := os.read(stream.fd, 1 << 16)):
                        streams.unregister(stream.fd)
                    stream.data.write(chunk)
                    stream.data.flush()
                    if (printed := printed + len(chunk)) > MAX_OUTPUT_BYTES:
                        return _stop(f"it printed more than {MAX_OUTPUT_BYTES:,} bytes")
            return child.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            return _stop(f"it ran for more than {seconds:g} s, its limit")
        finally:
            child.kill()  # every process in the sandbox dies with it


def _stop(reason: str) -> int:
    print(f"\nlqcd: error: the sandbox stopped the program: {reason}", file=sys.stderr)
    return STOPPED


def _special_files(folder: str) -> set[Path]:
    paths = (Path(parent, name) for parent, folders, files in os.walk(folder) for name in folders + files)
    return {path for path in paths if path.is_symlink() or not (path.is_file() or path.is_dir())}


def main() -> int:
    parser = argparse.ArgumentParser()
    for name in ("--bwrap", "--scratch", "--kernels", "--python-path", "--user-base"):
        parser.add_argument(name, required=True)
    parser.add_argument("--read", action="append", default=[])
    parser.add_argument("--seconds", type=float, required=True)
    parser.add_argument("--memory", type=int, required=True)
    parser.add_argument("command", nargs="+")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    before = {path: path.lstat().st_ctime_ns for path in _special_files(options.scratch)}
    with tempfile.TemporaryDirectory(prefix="lqcd-sandbox-", ignore_cleanup_errors=True) as temporary:
        # A copy, since Numba must be able to write to its cache, and loads what it finds there as code.
        if Path(options.kernels).is_dir():
            shutil.copytree(options.kernels, Path(temporary, ".kernels"), ignore=shutil.ignore_patterns("*.tmp*"))
        try:
            return supervise(bubblewrap(options, Path(temporary)), options.seconds, options.memory)
        except KeyboardInterrupt:
            return 128 + signal.SIGINT
        finally:
            # Whoever reads the scratch folder next would follow a link out of it, or wait on a pipe.
            for path in _special_files(options.scratch):
                if before.get(path) != path.lstat().st_ctime_ns:
                    path.unlink()


if __name__ == "__main__":
    sys.exit(main())
