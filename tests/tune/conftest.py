import numpy as np
import pytest
import yaml

from core_architecture.plan.ensemble import read_ensemble
from core_architecture.runtime.gauge import write_ildg

ENSEMBLE = {
    "dims": [4, 4, 4, 8],
    "csw": 0,
    "masses": {"light": 1.5, "strange": 2.0},
    "tolerance": 1e-9,
    "gauge_file": "tiny_{cfg}.lime",
    "configs": "1:5",
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch, one_rank):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """An ensemble's file. Only the first five of its twenty gauge files hold links."""
    path = tmp_path_factory.mktemp("ensemble") / "tiny.yaml"
    path.write_text(yaml.safe_dump(ENSEMBLE | {"name": "tiny"}))
    ensemble = read_ensemble(path)
    for config in range(1, 21):
        ensemble.gauge_path(str(config)).touch()
    for config in ensemble.configs:
        noise = np.random.default_rng(int(config)).normal(0, 0.2, (4, 8, 4, 4, 4, 3, 3, 2)) @ [1, 1j]
        left, _, right = np.linalg.svd(np.eye(3) + noise)
        write_ildg(ensemble.gauge_path(config), left @ right / np.linalg.det(left @ right)[..., None, None] ** (1 / 3))
    return path
