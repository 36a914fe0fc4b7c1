"""The rendered scripts, read as text and run by bash with a launcher that only reports."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from core_architecture.cluster.packing import pack
from core_architecture.cluster.presets import Cluster, Queue
from core_architecture.cluster.scripts import render
from core_architecture.cluster.settings import load_settings
from core_architecture.cluster.shell import quote
from core_architecture.cluster.sizing import size
from core_architecture.errors import Refusal
from core_architecture.physics import compile_plan
from tests.cluster.runs import AWKWARD, plan_of, write_program

GPU_SITE = {"scheduler": "slurm", "engine": "pyquda", "ranks_per_node": 2}
CLQCD = ("C24P29", "C32P29", "C32P23", "C48P14", "F32P30", "F48P30", "H48P32")
REPORT = "import json, os, sys; print(json.dumps([sys.argv[1:], dict(os.environ)]))"


def header(script):
    return dict(re.findall(r"^#SBATCH --([\w-]+)=?(.*)", script, re.MULTILINE))


def rendered(name="production.sh", job=Path("/runs/a/job"), **settings):
    return render(job, ["10", "20", "30"], 2, Cluster(**GPU_SITE | settings))[name]


def second_task(folder, srun, inherited=(), **settings):
    job = folder / AWKWARD / "job"
    job.mkdir(parents=True)
    for name, text in {"main.py": "", **render(job, ["10", "20"], 1, Cluster(**GPU_SITE | settings))}.items():
        (job / name).write_text(text)
    write_program(folder / "bin" / "srun", srun)
    write_program(folder / "bin" / "module", f'echo "$2" >> {folder}/modules')
    variables = {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}", "HOME": str(folder), "SLURM_ARRAY_TASK_ID": "1"}
    return subprocess.run(["bash", "production.sh"], cwd=job, env=variables | dict(inherited), capture_output=True)


def launched(folder, inherited=(), **settings):
    """What the launcher is given: its arguments, and its environment."""
    done = second_task(folder, f'exec {sys.executable} -c "{REPORT}" "$@"', inherited, **settings)
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout.splitlines()[0])


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


@pytest.mark.parametrize("name", ["test.sh", "production.sh"])
def test_the_nvidia_examples_scripts_are_the_kept_ones(name, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "/home/user/.cache")
    scripts = render(Path("/runs/a/job"), ["10", "20", "30"], 2, load_settings().cluster("nvidia"))
    assert scripts[name] == (Path(__file__).with_name("rendered") / name).read_text()


def test_no_flag_stands_that_the_preset_did_not_ask_for():
    flags = {"chdir", "gres", "job-name", "nodes", "ntasks-per-node", "open-mode", "output", "time"}
    assert header(rendered("test.sh")).keys() == flags
    assert header(rendered(restarts=0)).keys() == flags | {"array"}
    assert header(rendered())["signal"].startswith("B:")


@pytest.mark.parametrize(
    ("style", "flags"),
    [
        ("gres", {"gres": "gpu:a100:2"}),
        ("gpus-per-node", {"gpus-per-node": "a100:2"}),
        ("gpus", {"gpus": "a100:6"}),
        ("none", {}),
    ],
)
def test_gpus_are_asked_for_in_the_sites_style(style, flags):
    found = header(rendered(gpu_request=style, gpu_type="a100", nodes=3))
    assert {flag: value for flag, value in found.items() if flag.startswith("g")} == flags


def test_the_test_job_has_its_own_queue_and_rehearses_on_four_ranks_at_most():
    script = rendered("test.sh", partition="long", nodes=3, test={"partition": "debug", "time": "10"})
    assert (header(script)["partition"], header(script)["time"]) == ("debug", "00:10:00")
    assert re.findall(r"--nodes=(\d) --ntasks=(\d)", script) == [("2", "4"), ("1", "1"), ("3", "6"), *[("1", "1")] * 2]
    assert "rehearsal/job.4.json" in script


def test_gauge_fixing_is_rehearsed_on_two_ranks_at_most():
    scripts = render(Path("/runs/a/job"), ["10"], 2, Cluster(**GPU_SITE | {"nodes": 3}), fixes_gauge=True)
    assert "rehearsal/job.2.json" in scripts["test.sh"]


def test_each_preset_has_its_own_tune_cache():
    caches = {re.search("QUDA_RESOURCE_PATH=(.*)", rendered(name))[1] for name in ("test.sh", "production.sh")}
    assert len(caches) == 1
    assert caches.pop() not in rendered(gpu_type="h100")


def test_awkward_settings_reach_the_launcher_as_text(tmp_path):
    lists = dict.fromkeys(("modules", "wrapper", "launcher_args"), (AWKWARD,))
    variables = {"TEXT": AWKWARD, "QUDA_PATH": "~/my quda"}
    cluster = {"python": AWKWARD, "name": AWKWARD, "sbatch": {"comment": AWKWARD}, **lists}
    arguments, environment = launched(tmp_path, **cluster, environment=variables)
    assert arguments[-5:] == [AWKWARD, AWKWARD, AWKWARD, "main.py", "20"]
    assert (environment["TEXT"], environment["QUDA_PATH"]) == (AWKWARD, f"{tmp_path}/my quda")
    assert (tmp_path / "modules").read_text() == f"{AWKWARD}\n"
    assert not list(tmp_path.rglob("ran"))


def test_the_preamble_is_shell_but_leaves_no_key(tmp_path):
    keys = {"OPENAI_API_KEY": "a", "SERPER_API_KEY": "b", "HF_TOKEN": "c"}
    preamble = ["export TWO=$((1 + 1)) AWS_SECRET_ACCESS_KEY=d", "set -eu", "cd /"]
    _, environment = launched(tmp_path, keys, preamble=preamble)
    assert environment["TWO"] == "2"
    assert not environment.keys() & {*keys, "AWS_SECRET_ACCESS_KEY"}


@pytest.mark.parametrize(("controller", "status"), [("is DOWN", 0), ("is UP", 1), ("is DOWN, backup is UP", 1)])
def test_a_launch_is_tried_again_only_if_the_controller_was_down(tmp_path, controller, status):
    write_program(tmp_path / "bin" / "scontrol", f"mkdir asked && echo {controller}")
    assert second_task(tmp_path, "test -d asked").returncode == status


@pytest.mark.parametrize("key", sorted(Cluster.model_fields.keys() - {"preamble"}))
def test_a_line_break_in_any_setting_is_refused(key):
    text = "a\ntouch ran"
    for value in (text, [text], {"comment": text}, {text: "a"}, *({name: text} for name in Queue.model_fields)):
        with pytest.raises(ValidationError):
            Cluster(**GPU_SITE | {key: value})


@pytest.mark.parametrize("path", ["/runs/a\nb/job", "/runs/a\\b/job"])
def test_a_folder_that_slurm_would_misread_is_refused(path):
    with pytest.raises(Refusal, match="--run-dir"):
        rendered(job=Path(path))


@given(st.lists(st.text(AWKWARD + "\n\t\\~!*?{},&|<>"), min_size=1, max_size=20))
def test_quoted_words_come_through_bash_unchanged(words):
    words = [f"x{word}" for word in words]  # but for a leading ~/
    printed = subprocess.run(["bash", "-c", f"printf '%s\\0' {quote(words)}"], capture_output=True).stdout
    assert printed.decode().split("\0")[:-1] == words


@given(st.integers(0, 3000), st.integers(1, 50), st.integers(1, 1000))
def test_packing_keeps_each_configuration_once_within_the_cap(count, per_task, cap):
    tasks = pack(range(count), per_task, cap)
    assert [config for task in tasks for config in task] == list(range(count))
    assert len(tasks) <= cap


@pytest.mark.parametrize("site", ["nvidia", "amd", "cpu"])
@pytest.mark.parametrize("name", CLQCD)
def test_each_preset_renders_for_each_example_or_names_what_to_supply(name, site):
    """What a refusal says to --set is set, until none is left."""
    changes = []
    while True:
        settings = load_settings(changes)
        try:
            size(compile_plan(plan_of(), settings.ensemble(name)), cluster := settings.cluster(site))
            break
        except Refusal as refusal:
            change = re.search(r"--set (\S+=\w+)", refusal.mend)[1].replace("VALUE", "1.0")
            assert change not in changes
            changes.append(change)
    assert ("ensemble.csw=1.0" in changes) == (name in ("C32P23", "F48P30"))
    scripts = render(Path("/runs/a/job"), ["10"], 2, cluster)
    for script in (scripts["test.sh"], scripts["production.sh"]):
        subprocess.run(["bash", "-n"], input=script, text=True, check=True)
        assert int(header(script)["nodes"]) == cluster.nodes
