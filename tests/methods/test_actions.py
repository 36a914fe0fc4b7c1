"""Programs with anisotropy, twists, a Dirichlet boundary, static quarks and propagators at single sites."""

import json
import math
import shutil
from functools import cache

import h5py
import numpy as np
import pytest

from core_architecture import physics
from core_architecture.errors import Refusal
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.job import Layout, describe_job
from core_architecture.plan.request import read_request
from core_architecture.runtime.compare import compare
from core_architecture.runtime.gauge import write_ildg
from core_architecture.runtime.provenance import sealed
from core_architecture.verify.expected import from_reference
from core_architecture.verify.field import ROUGH, tiny_fields
from core_architecture.verify.shrink import shrink
from tests.pyquda.conftest import on_pyquda  # noqa: F401
from tests.pyquda.runs import with_multigrid
from tests.verify import warm
from tests.verify.bundles import make_run, measure
from tests.verify.planting import Edit

KEYS = {"name": "tiny", "dims": (4, 2, 4, 8), "masses": {"light": 0.8, "strange": 1}, "gauge_file": "{cfg}"}
ACTION = {"xi_0": 3, "nu": 1.3, "csw_spatial": 1.5, "csw_temporal": 0.9}
TINY = Ensemble(**KEYS, csw=1.2, configs="1", link_smearing={"kind": "stout", "steps": 1, "rho": 0.1})
ANISOTROPIC = Ensemble(**KEYS, anisotropy=ACTION, configs="1")
SMEARED = "Gaussian smearing of width 1 with 3 steps"
TWIST = "twist (0.4,0,0.7) on u"
REQUESTS = {
    "twisted": f"""
        line: two-point from dbar g5 u to dbar gt g5 W u; lines +z, -2x; {TWIST} and d; {SMEARED}
        current: three-point of pion; currents ubar Vz u, ubar Vt u; t_seq 3; {TWIST}
        static: two-point of B-; static b quark; static links 1 HYP step; point source at (1,0,3,6); {SMEARED}
        sites: propagator of u; offsets (1,0,-3,-2), (0,0,1,0); gammas 1, gx, P+ gz; Landau gauge; {TWIST}
    """,
    "dirichlet": """
        all: Dirichlet boundary in time; point source at (1,0,3,2)
        proton: two-point of proton
        current: three-point of pion; current ubar Vt u; t_seq 3
        static: two-point of (u C g5 d) b; static b quark
    """,
}
FAULTS = {
    "twist reversed": ("twisted", "runtime/boundaries.py", r"exp\(1j", "exp(-1j"),
    "no twist on the line": ("twisted", "main.py", r"twists=\[.*\]", "twists=[]"),
    "no twist in the smearing": ("twisted", "main.py", r"\(-0.2, 0.0, -0.35\)", "(0, 0, 0)"),
    "spatial csw is the temporal": ("twisted", "main.py", r"\.csw_spatial", ".csw"),
    "static line without its sign": ("twisted", "runtime/sites.py", r"\*= t_boundary", "*= 1"),
    "site without its sign": ("twisted", "runtime/sites.py", r" \* signs", ""),
    "links not cut": ("dirichlet", "runtime/boundaries.py", r"-1\] = 0", "-1] *= 1"),
    "baryon times zero": ("dirichlet", "runtime/job.py", "t_boundary or 1", "t_boundary"),
}
UNMENDED = Edit("main.py", r"(?m)^keep_whole_links\(.*", "")


class Rehearsal:
    """The comparison with the reference, on one configuration."""

    def __init__(self, name, folder):
        plan = read_request(REQUESTS[name])
        ensemble = (ANISOTROPIC if name == "twisted" else TINY).with_quarks(plan.quarks)
        self.job = make_run(folder, plan, ensemble).job
        self.plan, self.tiny = shrink(plan, ensemble, (1, 1, 2, 2))
        self.links = tiny_fields(self.tiny)[ROUGH]
        self.expected = {m.name: from_reference(m, self.tiny, self.links) for m in self.plan.measurements}

    def command(self, folder, edit=None, grid=(1, 1, 1, 1)):
        shutil.copytree(self.job, folder / "job")
        if edit:
            edit.plant(folder / "job", edit.pattern)
        write_ildg(folder / f"{ROUGH}.lime", self.links)
        (folder / "job.json").write_text(json.dumps(sealed(describe_job(self.plan, self.tiny, Layout(grid=grid)), "")))
        return folder / "job/main.py", "--results", folder, "--job", with_multigrid(folder / "job.json")

    def problems(self, folder):
        return compare(self.expected, next(folder.glob("*.h5"))).problems


@pytest.fixture(scope="module")
def rehearsals(tmp_path_factory):
    return cache(lambda name: Rehearsal(name, tmp_path_factory.mktemp(name)))


@pytest.mark.xdist_group("actions")
class TestPrograms:
    @pytest.mark.parametrize("name", REQUESTS)
    def test_it_equals_the_reference(self, rehearsals, name, tmp_path):
        status, log = warm.run(*rehearsals(name).command(tmp_path), share_solves=True)
        assert status == 0, log
        assert not rehearsals(name).problems(tmp_path)

    @pytest.mark.slow
    @pytest.mark.parametrize("fault", FAULTS)
    def test_a_planted_fault_shows(self, rehearsals, fault, tmp_path):
        name, *edit = FAULTS[fault]
        status, log = warm.run(*rehearsals(name).command(tmp_path, Edit(*edit)), share_solves=True)
        assert status == 0, log
        assert rehearsals(name).problems(tmp_path)

    @pytest.mark.slow
    @pytest.mark.parametrize(("name", "grid"), [("twisted", (1, 1, 2, 1)), ("dirichlet", (1, 1, 1, 2))])
    def test_on_two_ranks_through_pyquda(self, rehearsals, on_pyquda, name, grid, tmp_path):  # noqa: F811
        ended = on_pyquda(*rehearsals(name).command(tmp_path, grid=grid), ranks=math.prod(grid))
        assert ended.printed("QUDA")["not freed"] == 0
        assert not rehearsals(name).problems(tmp_path)

    @pytest.mark.parametrize("name", REQUESTS)
    def test_the_engine_stops_where_quda_would_rebuild_the_links(self, rehearsals, name, tmp_path):
        status, log = warm.run(*rehearsals(name).command(tmp_path, UNMENDED))
        assert status and "QUDA_RECONSTRUCT_NO in all five precisions" in log

    @pytest.mark.slow
    def test_rebuilt_links_give_a_wrong_twist_with_a_fine_residual(self, rehearsals, on_pyquda, tmp_path):  # noqa: F811
        assert on_pyquda(*rehearsals("twisted").command(tmp_path, UNMENDED)).code == 0
        assert rehearsals("twisted").problems(tmp_path)

    @pytest.mark.slow
    def test_the_inner_solvers_must_keep_whole_links_too(self, rehearsals, on_pyquda, tmp_path):  # noqa: F811
        edit = Edit("runtime/solver.py", " sloppy=whole,", "")
        ended = on_pyquda(*rehearsals("dirichlet").command(tmp_path, edit))
        assert ended.code and "inner solvers rebuild" in ended.log


def test_a_twist_of_two_is_one_unit_of_momentum(tmp_path):
    request = """
        all: point source at (1,0,3,5)
        twisted: two-point from dbar g5 u to dbar gt g5 u; twist (0,0,2) on u
        moving: two-point from dbar g5 u to dbar gt g5 u; momenta (0,0,1), (0,0,-1)
    """
    with h5py.File(measure(make_run(tmp_path, read_request(request), TINY), tiny_fields(TINY)[ROUGH])) as file:
        twisted, (forwards, backwards) = (file[name]["corr"][()].squeeze() for name in ("twisted", "moving"))
    np.testing.assert_allclose(twisted, forwards, rtol=1e-8)
    assert not np.allclose(twisted, backwards, rtol=1e-3)


def test_each_twist_takes_a_solve_and_its_links_and_a_static_quark_takes_no_solve():
    program = physics.compile_plan(read_request(f"two-point of pion; {TWIST}\ntwo-point of B-; static b quark"), TINY)
    plain = physics.compile_plan(read_request("two-point of kaon"), TINY)
    assert program.cost.solves == {"light": 1, "light twisted by [0.4, 0.0, 0.7]": 1}
    assert program.cost.peak_propagators == plain.cost.peak_propagators + 1 / 4
    summary = physics.summarize(program)
    for fact in ("Twist of u: theta = (0.4, 0, 0.7)", "Static b: ", "Light quark twisted by [0.4, 0.0, 0.7]: mass 0.8"):
        assert fact in summary


@pytest.mark.parametrize(("change", "cause"), [({"csw_spatial": 0}, "only one of"), ({"nu": 3}, "nu = xi_0")])
def test_an_anisotropy_that_pyquda_would_misread_is_refused(change, cause):
    with pytest.raises(Refusal, match=cause):
        physics.compile_plan(read_request("two-point of pion"), Ensemble(**KEYS, anisotropy=ACTION | change))


def test_loops_of_u_and_d_cancel_only_if_their_twists_agree():
    loop = "quark loop of ubar gz u - dbar gz d; Z4 volume noise; 2 hits"
    assert len(read_request(f"{loop}; {TWIST}").measurements[0].quarks) == 2
    with pytest.raises(Refusal, match="cancel exactly"):
        read_request(f"{loop}; {TWIST} and d")
