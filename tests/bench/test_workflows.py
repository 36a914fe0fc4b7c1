"""Production measurements, as benchmark/workflows states them. `python benchmark/workflows.py` rehearses them too."""

import pytest

import lqcd_master
from core_architecture.paths import DATA
from core_architecture.plan.fingerprint import meaning
from tests.cli.command import succeed

REQUESTS = sorted((DATA / "benchmark" / "workflows").glob("*.txt"))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("request_file", REQUESTS, ids=lambda path: path.stem)
def test_a_workflow_gives_a_checked_program_and_reads_back(request_file, tmp_path):
    own = request_file.with_suffix(".yaml")
    ensemble = own if own.exists() else "Q4x16"
    options = "--ensemble", ensemble, "--run-dir", tmp_path / "run", "--stop-after", "code", "--non-interactive"
    succeed("--task", request_file, *options)
    asked, read_back = (
        lqcd_master.plan(path.read_text(), ensemble=ensemble) for path in (request_file, tmp_path / "run/request.txt")
    )
    assert list(map(meaning, asked.measurements)) == list(map(meaning, read_back.measurements))
