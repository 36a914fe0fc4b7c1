"""A test runs the CPU engine on one rank, on a Slurm without accounting, unless it sets `ranks` or `accounting`."""

import shutil
from contextlib import ExitStack
from functools import cache

import pytest

from core_architecture.cluster.local import run_local
from core_architecture.cpu import launch
from core_architecture.plan.documents import dump_yaml
from tests.cli.command import succeed
from tests.cluster.runs import Run, tiny_ensemble
from tests.cluster.slurm.site import CLUSTER, running_site, until


@pytest.fixture
def accounting():
    return False


@pytest.fixture
def ranks():
    return 1


@pytest.fixture(scope="session")
def sites():
    pytest.importorskip("mpi4py")
    with ExitStack() as stack:
        yield cache(lambda accounting: stack.enter_context(running_site(accounting)))


@pytest.fixture
def slurm(sites, accounting, monkeypatch):
    site = sites(accounting)
    for name, value in site.environment.items():
        monkeypatch.setenv(name, value)
    (site.folder / "calls").write_text("")
    yield site
    site("scancel", "--user=root")
    until(lambda: not site.queue())


@pytest.fixture(scope="session")
def ensemble(tmp_path_factory):
    return tiny_ensemble(tmp_path_factory.mktemp("gauge"), "1:3", mass=1.5)  # ranks meet at each iteration


@pytest.fixture(scope="session")
def expected(ensemble, tmp_path_factory):
    """The results of a local run."""
    run = Run.make(tmp_path_factory.mktemp("local"), ensemble)
    run_local(run.folder, run.program, run.cluster, print)
    return run.folder.results


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """The folder of the run that `resume` is given. In any other, it would render new scripts and test them anew."""
    return tmp_path_factory.mktemp("home") / "run"


@pytest.fixture(scope="session")
def rehearsed_on(ensemble, home, tmp_path_factory):
    @cache
    def rehearse(ranks):
        shutil.rmtree(home, ignore_errors=True)
        run = Run.make(home, ensemble, **CLUSTER | {"ranks_per_node": ranks})
        files = {"plan": run.program.plan, "ensemble": ensemble, "cluster": run.cluster}
        for name, model in files.items():
            (home.parent / name).write_text(dump_yaml(model))
        options = [f"--{name}={home.parent / name}" for name in files]
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(launch, "mpiexec", lambda: None)  # the test job repeats the rehearsal on its own ranks
            succeed(*options, "--run-dir", home, "--test", "--non-interactive")
        return run.copy(tmp_path_factory.mktemp("rehearsed") / "run")

    return rehearse


@pytest.fixture(scope="session")
def tested_on(sites, rehearsed_on, tmp_path_factory):
    @cache
    def test(ranks):
        run = rehearsed_on(ranks).copy(tmp_path_factory.mktemp("tested") / "run")
        site = sites(False)
        with pytest.MonkeyPatch.context() as patch:
            for name, value in site.environment.items():
                patch.setenv(name, value)
            assert run.send(ask=lambda offers: offers[0].stage == "test", behind_test=False) is None
        (site.folder / "calls").write_text("")
        return run

    return test


@pytest.fixture
def rehearsed(rehearsed_on, ranks):
    return rehearsed_on(ranks)


@pytest.fixture
def tested(tested_on, ranks):
    """A run whose test job has passed, and whose production was declined."""
    return tested_on(ranks)


@pytest.fixture
def run(slurm, tested, home):
    shutil.rmtree(home)
    return tested.copy(home)
