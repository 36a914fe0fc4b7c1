"""The programs in which faults are planted, each with its tiny job and the reference's numbers."""

import json
import shutil

from core_architecture.plan.job import Layout, describe_job
from core_architecture.runtime.compare import compare
from core_architecture.runtime.gauge import write_ildg
from core_architecture.runtime.provenance import sealed
from core_architecture.verify.expected import from_reference
from core_architecture.verify.field import ROUGH, tiny_fields
from core_architecture.verify.shrink import shrink
from tests.verify.bundles import execute, make_run
from tests.verify.golden import ENSEMBLE, KAON, NUCLEONS, PION, PROTON, along_z, plan_of, three, two

BOOSTED = {"smearing": {"width": 1.2, "steps": 3, "boost": [0, 0, 3]}}
WIDE = {"smearing": {"width": 7, "steps": 100, "links": {"kind": "ape", "alpha": 0.5, "steps": 20}}}
WALL = {"shape": "wall"}
ALONG_Z = [[0, 0, 1]]

# As in real requests, sources sit at the origin and momenta lie along z, where many faults hide.
PROGRAMS = {
    "proton": [two(PROTON, momenta=[[0, 0, 1], [0, 0, 2]])],
    "wide": [two(PROTON, PROTON, WIDE, WIDE, momenta=ALONG_Z)],
    "amplitude": [two(KAON, "sbar gt g5 W u", BOOSTED, BOOSTED, momenta=[[0, 0, 4]], line=along_z(5))],
    "charge": [three(PROTON, "ubar gz g5 u - dbar gz g5 d", 6, projectors=["P+ i g5 gz"])],
    "decay": [three("ubar g5 c", "sbar gt c", 7, "ubar g5 s", momenta=ALONG_Z, transfers=[[0, 1, 0], [1, 0, 0]])],
    "conserved": [three(KAON, "sbar Vt s", 5)],
    "wall": [two(KAON, KAON, WALL, WALL, gauge_fixing={"gauge": "coulomb"})],
    "deuteron": [two("(p C gz n)" + NUCLEONS)],
    "loops": [{"kind": "wilson_loop", "R": [2], "T": [5]}, {"kind": "flow", "step": 0.02, "steps": 50}],
}

# Many faults run in each of these, so they are as plain as can be, and take the Wilson action on thin links.
_ENDS = [{"smearing": {"width": width, "steps": steps, "boost": [1, 3, 2]}} for width, steps in ((3, 30), (4, 100))]
PLAIN_PROGRAMS = {
    "pion": [two(PION, momenta=ALONG_Z, times=[4, 5, 6])],
    "shifted": [two(PION, at_source={"positions": {"random": 4}, "shift_seed": 1}, momenta=ALONG_Z)],
    "slice": [two(PION, at_source=WALL)],
    "recoil": [three(PION, "ubar gt u", 6, momenta=ALONG_Z, transfers=ALONG_Z)],
    "boosted": [two(PION, PION, *_ENDS)],
    "displaced": [two(PION, "dbar g5 W u", line={"paths": ["+2x -2y +8z +4t"], "unit": True})],
    "rectangle": [{"kind": "wilson_loop", "R": [2], "T": [4]}],
}
PLAIN = ENSEMBLE.model_copy(update={"csw": 0.0, "link_smearing": None})


def compile_program(name, folder):
    if name in PROGRAMS:
        return make_run(folder, plan_of(*PROGRAMS[name]))
    ensemble = PLAIN.model_copy(update={"gauge_fixed": "landau" if name == "displaced" else None})
    return make_run(folder, plan_of(*PLAIN_PROGRAMS[name]), ensemble)


class Program:
    """Makes the rehearsal's comparison with the reference, on one configuration, for any number of faulty copies."""

    def __init__(self, name, folder):
        self.run = compile_program(name, folder)
        self.plan, self.tiny = shrink(self.run.plan(), self.run.ensemble(), (1, 1, 1, 1))
        self.links = tiny_fields(self.tiny)[ROUGH]
        self.expected = {m.name: from_reference(m, self.tiny, self.links) for m in self.plan.measurements}

    def copy(self, folder):
        shutil.copytree(self.run.path, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
        return type(self.run)(folder)

    def problems(self, run, ranks=1):
        folder = run.path / f"ranks{ranks}"
        folder.mkdir()
        write_ildg(folder / f"{ROUGH}.lime", self.links)
        job = describe_job(self.plan, self.tiny, Layout(grid=(1, 1, 1, ranks)))
        (folder / "job.json").write_text(json.dumps(sealed(job, "")))
        execute(run, "--job", folder / "job.json", "--results", folder, ranks=ranks, share_solves=True)
        return compare(self.expected, next(folder.glob("*.h5"))).problems
