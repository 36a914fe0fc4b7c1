"""Small runs with real bundles, and what the tests do to them."""

import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core_architecture import codegen, physics
from core_architecture.cluster import campaign
from core_architecture.cluster.presets import Cluster
from core_architecture.cluster.scripts import write_scripts
from core_architecture.cluster.sizing import size
from core_architecture.cluster.status import status
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.model import Plan
from core_architecture.runtime.gauge import write_ildg
from core_architecture.runtime.results import read_results
from core_architecture.runtime.stamp import gauge_state, result_path, write_stamp
from core_architecture.store import RunFolder

COMMAND = [sys.executable, str(Path(__file__).resolve().parents[2] / "run.py")]
DIMS = (4, 4, 4, 8)
AWKWARD = """a b'c"d %j #e $(touch ran) `touch ran` $HOME;é"""


def two_point(operator="dbar g5 u", name="pion", times=(0, 3)):
    source = {"operators": [operator], "positions": [[0, 0, 0, t] for t in times]}
    return {"name": name, "kind": "two_point", "source": source, "sink": {"operators": [operator]}}


def plan_of(*measurements):
    return Plan.model_validate({"measurements": list(measurements or [two_point()])})


def random_links(seed):
    noise = np.random.default_rng(seed).normal(0, 0.2, (4, *DIMS[::-1], 3, 3, 2)) @ [1, 1j]
    left, _, right = np.linalg.svd(np.eye(3) + noise)
    return left @ right / np.linalg.det(left @ right)[..., None, None] ** (1 / 3)


def tiny_ensemble(folder, configs, links=True, mass=0.2):
    """Each configuration has links of its own. Without `links`, its file is empty."""
    pattern = str(folder / "tiny_{cfg}.lime")
    ensemble = Ensemble(name="tiny", dims=DIMS, csw=0, masses={"light": mass}, gauge_file=pattern, configs=configs)
    folder.mkdir(parents=True, exist_ok=True)
    for config in ensemble.configs:
        if links:
            write_ildg(ensemble.gauge_path(config), random_links(int(config)))
        else:
            ensemble.gauge_path(config).touch()
    return ensemble


@dataclass
class Run:
    folder: RunFolder
    program: object
    cluster: Cluster

    @classmethod
    def make(cls, path, ensemble, plan=None, **settings):
        plan, cluster = plan or plan_of(), Cluster(**settings)
        run = cls(RunFolder(path), physics.compile_plan(plan, ensemble), cluster)
        run.folder.save(plan, ensemble, cluster.model_dump(mode="json", exclude_none=True), {})
        codegen.write_bundle(run.program, run.folder.job, size(run.program, cluster).layout)
        write_scripts(run.folder, run.program, cluster)
        return run

    def copy(self, path, **settings):
        """With `settings`, its scripts are rendered anew."""
        folder = RunFolder(shutil.copytree(self.folder.path, path))
        run = Run(folder, self.program, Cluster(**self.cluster.model_dump() | settings))
        if settings:
            write_scripts(folder, run.program, run.cluster)
        return run

    def send(self, **options):
        """As `--non-interactive`. What it says is kept in `said`."""
        self.said = []
        defaults = {"ask": None, "max_gpu_hours": 1e9, "behind_test": True, "wait": False}
        defaults |= {"say": self.said.append, "on_status": lambda _: None}
        return campaign.send(self.folder, self.program, self.cluster, **defaults | options)

    def states(self):
        return {config: item.state for config, item in status(self.folder).configs.items()}

    def item(self, config):
        return status(self.folder).configs[config]

    def stamp_as_done(self, configs):
        """Files that hold a true stamp and no numbers."""
        job = json.loads((self.folder.job / "job.json").read_text())
        self.folder.results.mkdir(exist_ok=True)
        for config in configs:
            path = result_path(job, config, self.folder.results)
            path.write_bytes(bytes(1024))
            write_stamp(path, job, gauge_state(job, config))


def assert_same_results(found, expected, configs):
    """Two results folders. Other ranks add in another order, so the last digits may differ."""
    assert sorted(path.name for path in found.glob("*.h5")) == sorted(f"tiny.{config}.h5" for config in configs)
    for path in found.glob("*.h5"):
        ours, theirs = read_results(path).measurements, read_results(expected / path.name).measurements
        assert ours.keys() == theirs.keys()
        for name, stored in ours.items():
            np.testing.assert_allclose(stored.corr, theirs[name].corr, rtol=1e-9)


def write_program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def negate_where(folder, condition):
    """Edits main.py so that `pion` has the wrong sign wherever the condition holds. It may speak of `job` and `p`."""
    fault = (
        "def signed(values, add=job['pion'].add, **place):\n"
        f"    signs = [-1 if {condition} else 1 for p in range(len(job['pion'].momenta))]\n"
        "    add(None if values is None else values * [[sign] for sign in signs], **place)\n\n\n"
        "job['pion'].add = signed\njob.run("
    )
    folder.main_file.write_text(folder.main_file.read_text().replace("job.run(", fault))
