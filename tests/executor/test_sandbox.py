"""The sandbox, on files and a loopback server that each test sets up. Each program first succeeds outside it."""

import json
import shutil
import socket
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from core_architecture.cpu import launch
from core_architecture.errors import Refusal
from core_architecture.executor import Context, SandboxSettings, guard, permit, sandbox
from core_architecture.executor.jail import STOPPED
from core_architecture.llm import Client
from core_architecture.llm.settings import Endpoint, LlmSettings
from core_architecture.store import RunFolder


@pytest.fixture
def run(tmp_path):
    folder = RunFolder(tmp_path / "a run")
    folder.job.mkdir(parents=True)
    (folder.job / "custom.py").write_text("def step(): ...\n")
    folder.results.mkdir()
    return folder


@pytest.fixture
def execute(run):
    if reason := sandbox.why_unavailable():
        pytest.skip(reason)

    def execute(code, boxed=True, launcher=(), readable=(), **settings):
        command = [*launcher, sys.executable, "-c", code]
        if boxed:
            command = sandbox.Sandbox(SandboxSettings(**settings), (run.job,))(command, run.results, readable)
        return subprocess.run(command, cwd=run.results, capture_output=True, text=True, timeout=120)

    return execute


@pytest.fixture
def no_bubblewrap(monkeypatch, tmp_path):
    sandbox.why_unavailable.cache_clear()
    monkeypatch.setenv("PATH", str(tmp_path))
    yield
    sandbox.why_unavailable.cache_clear()


def context(ask=None, **settings):
    return Context(Client(LlmSettings(), Endpoint.read({})), sandbox=SandboxSettings(**settings), ask=ask)


def test_it_reads_its_job_and_gauge_file_and_writes_to_its_scratch_folder(execute, run, tmp_path):
    (tmp_path / "stored.lime").write_text("links")
    (tmp_path / "cfg.lime").symlink_to(tmp_path / "stored.lime")
    inputs = [str(run.job / "custom.py"), str(tmp_path / "cfg.lime")]
    code = f"open('out', 'w').write(''.join(open(name).read() for name in {inputs})); raise SystemExit(7)"
    assert execute(code, readable=[tmp_path / "cfg.lime"]).returncode == 7
    assert (run.results / "out").read_text() == "def step(): ...\nlinks"


@pytest.mark.parametrize("name", ["home/.ssh/id", ".env", "a run/transcript.jsonl"])
def test_it_cant_read_a_secret_file(execute, tmp_path, monkeypatch, name):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{tmp_path}:{tmp_path / 'home'}:.")
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("swordfish")
    code = f"print('started'); print(open({str(tmp_path / name)!r}).read())"
    assert execute(code, boxed=False).stdout == "started\nswordfish\n"
    assert execute(code).stdout.strip() == "started"


def test_no_process_in_it_holds_a_key(execute, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-swordfish")
    assert "swordfish" in execute("import os; print(os.environ)", boxed=False).stdout
    seen = execute("import glob; print([open(name).read() for name in glob.glob('/proc/[0-9]*/environ')])").stdout
    assert "PATH=" in seen
    assert "swordfish" not in seen


@pytest.mark.parametrize("name", ["outside", "a run/authorship.json", "a run/job/custom.py", "a run/job/test.sh"])
def test_it_cant_write_outside_its_scratch_folder(execute, tmp_path, name):
    target = tmp_path / name
    code = f"print('started'); open({str(target)!r}, 'w').write('changed')"
    assert "started" in execute(code).stdout
    assert not target.exists() or "changed" not in target.read_text()
    execute(code, boxed=False)
    assert target.read_text() == "changed"


def test_it_leaves_no_link_out_of_its_scratch_folder(execute, run, tmp_path):
    (run.results / "mine").symlink_to(tmp_path)
    code = f"import os; os.symlink({str(tmp_path)!r}, 'link'); os.mkfifo('pipe'); open('plain', 'w')"
    assert execute(code).returncode == 0
    assert sorted(path.name for path in run.results.iterdir()) == ["mine", "plain"]


def test_it_cant_open_a_connection(execute):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        code = f"import socket; socket.create_connection({server.getsockname()}, 5)"
        assert "ConnectionRefusedError" in execute(code).stderr
        with pytest.raises(BlockingIOError):
            server.accept()
        assert execute(code, boxed=False).returncode == 0
        server.accept()[0].close()


@pytest.mark.parametrize("code", ["while True: pass", "import os, time; os.close(1); os.close(2); time.sleep(999)"])
def test_an_endless_program_is_stopped(execute, code):
    done = execute(code, seconds=0.5)
    assert done.returncode == STOPPED
    assert "ran for more than 0.5 s" in done.stderr


def test_endless_output_is_stopped(execute):
    done = execute("while True: print('x' * 100_000)")
    assert (done.returncode, "printed more than" in done.stderr) == (STOPPED, True)


def test_a_program_that_eats_memory_is_stopped(execute):
    code = "heap = [bytearray(20_000_000) for _ in range(15)]"
    assert execute(code).returncode == 0
    assert "MemoryError" in execute(code, memory_gb=0.2).stderr


def test_two_mpi_ranks_meet_in_it(execute):
    if not (launcher := launch.mpiexec()):
        pytest.skip("no MPI")
    done = execute("from mpi4py import MPI; print(MPI.COMM_WORLD.allreduce(1))", launcher=[*launcher, "-n", "2"])
    assert done.stdout.count("2") == 2, done.stderr


def test_an_installed_package_shows_its_environments_libraries_and_no_more(execute, run, tmp_path):
    prefix = tmp_path / "env"
    venv.create(prefix, symlinks=True)
    (packages,) = prefix.glob("lib/python*/site-packages")
    package = Path(sandbox.__file__).parents[1]
    shutil.copytree(package, packages / package.name)
    (packages / "rest.pth").write_text(sysconfig.get_path("purelib"))
    shown, hidden = ["lib/libmpi.so.12", "share/openmpi/help"], ["etc/conda/activate.d/keys.sh", ".env"]
    for path in [*(prefix / name for name in shown + hidden), tmp_path / "cache/libucx.so"]:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    (prefix / "lib/libucx.so").symlink_to(tmp_path / "cache/libucx.so")
    shown.append("lib/libucx.so")

    look = f"import os, sys; print([n for n in {shown + hidden} if os.path.exists(os.path.join(sys.prefix, n))])"
    start = (
        "import subprocess, sys; from core_architecture.executor import sandbox as s;"
        "subprocess.run(s.Sandbox(s.SandboxSettings())([sys.executable, '-c', sys.argv[1]], '.'))"
    )
    command = [prefix / "bin/python", "-I", "-c", start, look]
    done = subprocess.run(command, cwd=run.results, capture_output=True, text=True)
    assert done.stdout.strip() == str(shown), done.stderr


def test_the_compilers_code_needs_neither_sandbox_nor_consent(run, no_bubblewrap):
    (run.job / "custom.py").rename(run.job / "main.py")
    assert guard(run, context(ask=pytest.fail)) is None
    permit(run, context(ask=pytest.fail), "the compute nodes")


@pytest.mark.parametrize("ask", [None, lambda question: False], ids=["unattended", "declined"])
def test_without_a_sandbox_a_models_code_is_refused(run, no_bubblewrap, ask):
    with pytest.raises(Refusal, match=r"(?s)custom\.py.*bubblewrap.*allow_unsandboxed=true"):
        guard(run, context(ask))
    assert guard(run, context(ask, allow_unsandboxed=True)) is None


def test_a_bubblewrap_that_the_site_forbids_counts_as_none(run, no_bubblewrap, tmp_path):
    (tmp_path / "env").symlink_to(shutil.which("env", path="/usr/bin:/bin"))
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'No permissions to create a namespace' >&2; exit 1\n")
    (tmp_path / "bwrap").chmod(0o755)
    with pytest.raises(Refusal, match="No permissions to create a namespace"):
        guard(run, context())


def test_consent_lasts_until_the_code_changes(run):
    questions = []
    permit(run, context(lambda question: not questions.append(question)), "the compute nodes")
    permit(run, context(), "the compute nodes")
    assert len(questions) == 1
    assert "no sandbox on the compute nodes" in questions[0]
    (run.job / "custom.py").write_text("def step(): return 1\n")
    with pytest.raises(Refusal, match="compute nodes"):
        permit(run, context(), "the compute nodes")


def test_a_record_of_a_newer_release_is_refused(run):
    (run.path / "authorship.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(Refusal, match=r"authorship\.json"):
        permit(run, context(), "the compute nodes")
