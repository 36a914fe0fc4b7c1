"""The tests' own Slurm, and the commands that reach it."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.cluster.runs import write_program

CLUSTER = {
    "scheduler": "slurm",
    "engine": "cpu",
    "partition": "debug",
    "time": "00:30:00",
    "ranks_per_node": 2,
    "mpi": "pmi2",
    "environment": {"PYTHONPATH": str(Path(__file__).with_name("hooks"))},
}
two_ranks = pytest.mark.parametrize("ranks", [2])
# Accounting only tells how a job ended, so this is for tests that ask.
both_sites = pytest.mark.parametrize("accounting", [False, True], ids=["without accounting", "with accounting"])
_COMMANDS = ("sbatch", "squeue", "scancel", "scontrol", "sacct", "sinfo")
_ISOLATED = ["unshare", "--net", "--ipc", "--pid", "--fork", "--mount-proc"]
_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"


def until(condition):
    """The deadline only turns a hang into a failure."""
    deadline = time.monotonic() + 300
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return found


class Site:
    def __init__(self, folder, process):
        self.folder, self.process = folder, process
        self.small_disk = folder / "disk"
        self.environment = {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": f"{folder / 'bin'}:{_PATH}"}
        (folder / "calls").touch()
        for name in _COMMANDS:
            program = shutil.which(name, path=_PATH)
            lines = [
                f'[ "$SLURM_JOB_ID" ] && exec {program} "$@"  # a job is in the network already',
                f'answer=$(nsenter --target {process.pid} --net {program} "$@"); status=$?',
                f'echo {name} $(echo "$answer" | grep ^Submitted) >> {folder}/calls',
                '[ -z "$answer" ] || printf "%s\\n" "$answer"; exit $status',
            ]
            write_program(folder / "bin" / name, "\n".join(lines))

    def __call__(self, *command):
        environment = os.environ | self.environment
        return subprocess.run(command, env=environment, check=True, text=True, stdout=subprocess.PIPE).stdout.strip()

    def calls(self):
        return (self.folder / "calls").read_text().split()

    def submitted(self):
        """The ids of the jobs that sbatch has accepted in this test."""
        return [word for word in self.calls() if word.isdigit()]

    def queue(self, columns="%i"):
        return self("squeue", "--noheader", "--array", f"--format={columns}").splitlines()

    def ready(self):
        if (line := self.process.stdout.readline()) != "ready\n":
            pytest.fail(f"Slurm did not start: {line}{self.process.stdout.read()}")

    @contextmanager
    def nothing_starts(self):
        self("scontrol", "update", "PartitionName=debug", "State=DOWN")
        try:
            yield
        finally:
            self("scontrol", "update", "PartitionName=debug", "State=UP")

    @contextmanager
    def controller_down(self):
        self._order("stop")
        try:
            yield
        finally:
            self._order("start")

    def _order(self, word):
        print(word, file=self.process.stdin, flush=True)
        self.ready()


@contextmanager
def running_site(accounting):
    needed = ["slurmctld", "slurmd", "srun", "munged", "ip", *(["slurmdbd", "mariadbd"] if accounting else [])]
    if missing := [name for name in needed if not shutil.which(name, path=_PATH)]:
        pytest.skip(f"a real Slurm needs {', '.join(missing)}")
    if os.geteuid() or subprocess.run([*_ISOLATED, "true"], capture_output=True).returncode:
        pytest.skip("a real Slurm needs root, with the right to make namespaces")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm-", dir="/tmp")))
        folder.chmod(0o755)  # munge refuses a socket that not all can reach, as in pytest's folders
        (folder / "disk").mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder / "disk"], check=True)
        stack.callback(subprocess.run, ["umount", "--lazy", folder / "disk"], check=True)
        command = [*_ISOLATED, "bash", Path(__file__).with_suffix(".sh"), folder, *["accounting"] * accounting]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = stack.enter_context(subprocess.Popen(command, env={"PATH": _PATH}, text=True, **pipes))
        site = Site(folder, process)
        site.ready()
        yield site
