"""Each kind of request that was once misread gives the plan of these lines, or is refused."""

import pytest

from core_architecture.errors import Refusal
from core_architecture.plan.request import read_request
from tests.builtin.expected import Q4X16, asked, planned

LINES = {
    # A number belongs to the word that owns it
    "pion from 8 random sources, split over 4 jobs": "two-point of pion; 8 random sources",
    "rho, wall time 30 minutes, source at (0,0,0,4)": "two-point of rho; source at (0,0,0,4)",
    "Kaon from 16 sources. Run it on 2 nodes with 4 GPUs each.": "two-point of kaon; 16 random sources",
    # A later sentence leaves an earlier qualifier where it is
    "pion two-point function. For the pion and the kaon, use a Wilson line with z = 1..3.": (
        "all: z = 1..3\ntwo-point of pion\ntwo-point of kaon"
    ),
    "Pion and kaon at momentum (0,0,1). For the pion, use a wall source.": (
        "all: momentum (0,0,1)\ntwo-point of pion; wall source\ntwo-point of kaon"
    ),
    "pion and kaon, the kaon at momentum (0,0,1)": "two-point of pion\ntwo-point of kaon; momentum (0,0,1)",
    "correlators of the pion, kaon and rho, at momentum (0,0,1)": (
        "all: momentum (0,0,1)\ntwo-point of pion\ntwo-point of kaon\ntwo-point of rho"
    ),
    # An interpolator is never a current
    "Proton axial charge, tsep = 5, C gamma4 gamma5 interpolator": "axial charge of (u C gt g5 d) u; t_seq 5",
    "pion form factor, t_seq 6, with the gt g5 interpolator": "form factor of dbar gt g5 u; t_seq 6",
    "pion decay constant using the gt g5 interpolator": "two-point of dbar gt g5 u",
    "decay constant of dbar g5 u": "decay constant of pion",
    "proton three-point, t_seq 5, isovector gz g5, C gt g5 diquark": (
        "three-point of (u C gt g5 d) u; current ubar gz g5 u - dbar gz g5 d; t_seq 5"
    ),
    # A list of paths is a list
    "pion with a Wilson line, paths +z, -z, +x": "two-point of pion; lines +z, -z, +x",
    "pion, paths +z +x, +2z and -y": "two-point of pion; lines +z +x, +2z, -y",
}
REFUSED = {
    "pion, split over 4 runs": "`runs`",
    "pion, shifted by 4": "`shifted`",
    "pion, path +z, +x": "`paths +z, +x` or `path +z +x`",
    "pion with the three paths +x +y +z": "`paths +x, +y, +z` or `path +x +y +z`",
    "Pion and kaon at momentum (0,0,1). Pion from a wall source.": "two-point of pi+; momenta (0,0,1); wall source",
    "pion at rest and kaon at momentum (0,0,1), wall source": "two-point of pi+; momenta (0,0,0); wall source",
    "Wilson flow, 20 steps of 0.01, topological charge on each time slice": "`each time slice`",
    "Wilson flow, topological charge on time slice 1": "`topological charge; on each time slice;",
    "topological charge as a function of Euclidean time": "Euclidean time",
    "pion correlator, and save the propagators to disk": "save or load",
    "pion with Wilson lines +z -z +x": "`paths +z, -z, +x` or `path +z -z +x`",
    "pion form factor, t_seq 5, gt, gt g5 interpolator": "is the current's",
    "pion form factor, t_seq 5, pion operator gt g5": "`gt g5 interpolator` or `gt g5 current`",
    "pion correlator, retain the propagators": "save or load",
    "pion correlator and the quark propagators": "save or load",
    "kaon 2pt, store the solves for later": "save or load",
    "pion correlator. I want the propagators too.": "save or load",
    "fix to Landau gauge and save the configuration": "save or load",
    "fix to Coulomb gauge and write it to disk": "save or load",
    "Wilson flow to t = 1. The flowed fields should be written to /scratch/me.": "save or load",
}


@pytest.mark.parametrize("text", LINES)
def test_it_gives_the_plan_of_its_lines(text):
    assert asked(planned(text)) == asked(read_request(LINES[text], Q4X16))


@pytest.mark.parametrize("text", REFUSED)
def test_it_is_refused_with_the_words_or_the_lines(text):
    with pytest.raises(Refusal) as refusal:
        planned(text)
    assert REFUSED[text] in str(refusal.value)


def test_a_remark_on_jobs_is_quoted():
    notes = planned("pion, split over 4 jobs; write the results to pion.h5").measurements[0].notes
    assert [note.split("`")[1] for note in notes if "Remark" in note] == [
        "split over 4 jobs",
        "write the results to pion.h5",
    ]
