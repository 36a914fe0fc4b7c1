import shutil

import numpy as np
import pytest

from core_architecture.cluster.selection import demo_folder
from core_architecture.cpu import demo
from core_architecture.cpu.lattice.geometry import Geometry
from core_architecture.cpu.lattice.heatbath import Chain
from core_architecture.cpu.lattice.observables import plaquette
from core_architecture.errors import Failure, Refusal
from core_architecture.runtime.gauge import read_gauge

PUBLISHED = 0.5492  # of the Wilson action at beta 5.7, in a large volume


def test_the_plaquette_is_the_published_one_and_a_lost_file_comes_back(tmp_path):
    shared = demo_folder()  # made once, for all tests
    demo.ensure_demo(shared, demo.CONFIGS, print)
    plaquettes = [read_gauge(path, demo.DIMS).plaquette for path in shared.glob("demo_*.lime")]
    assert len(set(plaquettes)) == 20
    assert np.std(plaquettes, ddof=1) / np.sqrt(20) < 0.001
    assert np.mean(plaquettes) == pytest.approx(PUBLISHED, abs=0.003)

    lines = []
    shutil.copy(shared / "demo_20.lime", tmp_path)
    demo.ensure_demo(tmp_path, ["1", "20"], lines.append)
    assert read_gauge(tmp_path / "demo_1.lime").checksum == read_gauge(shared / "demo_1.lime").checksum
    assert len(lines) == 2
    demo.ensure_demo(shared, demo.CONFIGS, pytest.fail)


def test_the_heat_bath_meets_the_strong_coupling_series():
    beta = 1.5
    chain = Chain(Geometry((4, 4, 4, 4)), beta, seed=1)
    chain.advance(10)
    mean = np.mean([plaquette(chain.advance(1))[0] for _ in range(100)])
    assert mean == pytest.approx(beta / 18 + beta**2 / 216 - 5 * beta**4 / 93312, abs=0.002)


@pytest.mark.parametrize("name", [0, 21, "01", "b_1"])
def test_an_unknown_configuration_is_refused(tmp_path, name):
    with pytest.raises(Refusal, match="from 1 to 20"):
        demo.ensure_demo(tmp_path, [1, name], print)
    assert not any(tmp_path.iterdir())


def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Failure, match="XDG_CACHE_HOME"):
        demo.ensure_demo(tmp_path / "file" / "demo", [1], print)
