import shutil

import pytest
import yaml

from core_architecture.cpu import launch
from core_architecture.store import RunFolder
from tests.cli.command import succeed
from tests.cluster.conftest import gpu_run, pretended  # noqa: F401
from tests.released.conftest import released, unpacked  # noqa: F401
from tests.released.fields import write_fields
from tests.store.runs import ENSEMBLE, QUICK, plan


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    write_fields(folder, range(1, 5))
    (folder / "tiny.yaml").write_text(ENSEMBLE)
    (folder / "plan.yaml").write_text(yaml.safe_dump(plan(t_seq=[3], sources=1)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(launch, "mpiexec", lambda: None)
        succeed("--plan", folder / "plan.yaml", "--ensemble", folder / "tiny.yaml", "--run-dir", folder / "run", *QUICK)
    return folder / "run"


@pytest.fixture
def run(first_run, tmp_path, monkeypatch):
    """A copy of a finished run on the configurations 1 to 4. Its rehearsals take one rank."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(launch, "mpiexec", lambda: None)
    return RunFolder(shutil.copytree(first_run, tmp_path / "run"))
