"""Production physics from a sentence."""

import pytest

from core_architecture.errors import Refusal
from core_architecture.planner.builtin import plan_request
from tests.builtin.expected import assert_measures, planned, smeared
from tests.verify.golden import KAON, PION, PROTON, along_z, three, two

GAUSS, WALL = smeared(2, 20), {"shape": "wall"}
COULOMB = {"gauge_fixing": {"gauge": "coulomb"}}
SEVEN = [[0, 0, 0], [-1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0], [1, 0, 0]]
POLARISED = {"projectors": ["P+ i g5 gz"]}
APE = {"kind": "ape", "steps": 10, "alpha": 0.5, "directions": "spatial"}


def isovector(gamma):
    return f"ubar {gamma} u - dbar {gamma} d"


def loop(R, T, **options):
    return {"kind": "wilson_loop", "R": R, "T": T, **options}


def at(*sites):
    return {"positions": list(sites)}


CASES = {
    # Sources, sinks and smearing
    "kaon from sources at (0,0,0,0) and (2,2,6,8)": [two(KAON, at_source=at([0, 0, 0, 0], [2, 2, 6, 8]))],
    "proton on a 2x2x2x4 grid of sources": [two(PROTON, at_source={"positions": {"grid": [2, 2, 2, 4]}})],
    "pion from 4 sources evenly spaced in time": [two(PION, at_source={"positions": {"grid": [1, 1, 1, 4]}})],
    "Average the pion correlator over 8 random sources, seed 3, shifted on each configuration": [
        two(PION, at_source={"positions": {"random": 8, "seed": 3}, "shift_seed": 3}, reduce={"source": "mean"})
    ],
    "wall-to-wall pion in Coulomb gauge": [two(PION, PION, WALL, WALL, **COULOMB)],
    "pion with source smearing width 2, 20 steps and sink smearing width 3, 30 steps": [
        two(PION, PION, GAUSS, smeared(3, 30))
    ],
    "pion, not smeared at the sink, Gaussian width 2, 20 steps": [two(PION, at_source=GAUSS)],
    "pion from a smeared source (width 2, 20 steps) to point and smeared sinks": [
        two(PION, at_source=GAUSS),
        two(PION, PION, GAUSS, GAUSS),
    ],
    "pion with smearing of width 2 and 20 steps, quark boost (0,0,1) and antiquark boost (0,0,0.5)": [
        two(PION, PION, *[smeared(2, 20, boosts={"u": [0, 0, 1], "dbar": [0, 0, 0.5]})] * 2)
    ],
    "pion without smearing or gauge fixing": [two(PION)],
    "use a wall source instead of a point source for the pion": [two(PION, at_source=WALL)],
    "pion for all momenta with p^2 <= 1": [two(PION, momenta=SEVEN)],
    "pion correlator summed over t from 2 to 4": [two(PION, times=[2, 3, 4], reduce={"t": "sum"})],
    # Operators and spin
    "Delta++": [two("(u C gi u) u", spin="3/2")],
    "Omega baryon, spin 1/2, negative parity": [two("(s C gi s) s", spin="1/2", projectors=["P-"])],
    "positive parity correlator of (u C d) u": [two("(u C d) u", projectors=["P-"])],
    "positive parity correlator of (u C d) g5 u": [two("(u C d) g5 u")],
    "nucleon, spin down along x": [two(PROTON, projectors=["P+ (1 - i g5 gx)"])],
    "K+ K+ at one point": [two(f"({KAON})({KAON})")],
    "kaon with the operator ubar g5 s": [two("ubar g5 s")],
    # Three-point functions
    "the proton's axial, scalar and tensor charges at t_seq = 5": [
        three(PROTON, isovector("gz g5"), 5, **POLARISED),
        three(PROTON, isovector(""), 5),
        three(PROTON, isovector("sigma_xy"), 5, **POLARISED),
    ],
    "proton axial charge with the current ubar gx g5 u, t_seq = 5": [
        three(PROTON, "ubar gx g5 u", 5, projectors=["P+ i g5 gx"])
    ],
    "the pion's form factor": [three(PION, "2/3 ubar gt u - 1/3 dbar gt d", 6, transfers=SEVEN)],
    "conserved current on the antiquark of the K+, t_seq = 5": [three(KAON, "sbar Vt s", 5)],
    "proton with ubar gt u plus dbar gt d, t_seq = 5": [three(PROTON, "ubar gt u + dbar gt d", 5)],
    "With the sink at momentum (0,1,0): pi+ -> K+, current dbar gt s, q = 0, t_seq 5": [
        three(PION, "dbar gt s", 5, KAON, momenta=[[0, 1, 0]])
    ],
    "Ward identity of the proton, t_seq 5": [three(PROTON, "", 5) | {"currents": ["ubar Vt u", "dbar Vt d"]}],
    "pion 3pt, ubar gt u, source momentum (0,0,1), sink momentum (0,0,-1), t_seq 6": [
        three(PION, "ubar gt u", 6, momenta=[[0, 0, -1]], transfers=[[0, 0, -2]])
    ],
    "Omega three-point function with sbar gt s, t_seq = 5": [three("(s C gi s) s", "sbar gt s", 5, spin="3/2")],
    "D0 -> K- two- and three-point functions with the current sbar gt c at t_seq = 7": [
        three("ubar g5 c", "sbar gt c", 7, "ubar g5 s"),
        two("ubar g5 c"),
        two("ubar g5 s"),
    ],
    # Wilson lines
    "pion quasi-DA in Coulomb gauge with no links, z = -1..1": [
        two(PION, "dbar gt g5 W u", line={"paths": ["-z", "0", "+z"], "unit": True}, **COULOMB)
    ],
    "proton TMD with a staple along z, L = 3, b = 1..2, z = 1, t_seq = 6": [
        three(PROTON, isovector("gt W"), 6, line={"paths": ["+3z +x -2z", "+3z +2x -2z"]})
    ],
    "pion with Gaussian smearing of width 2 and 20 steps on APE links (10 steps, alpha 0.5), "
    "and a Wilson line of HYP links, z = 0..1": [
        two(PION, "dbar g5 W u", *[smeared(2, 20, links=APE)] * 2, line=along_z(1) | {"links": {"kind": "hyp"}})
    ],
    # The gauge field
    "plaquette and Polyakov loop on HYP links": [
        {"kind": kind, "links": {"kind": "hyp"}} for kind in ("plaquette", "polyakov_loop")
    ],
    "W(1,2) and W(2,3)": [loop([1], [2]), loop([2], [3])],
    "spatial Wilson loop 2x2": [loop([2], [2], planes=["xy", "xz", "yz"])],
    "Symanzik flow to t = 1 in steps of 0.1, topological charge every 5 steps": [
        {"kind": "flow", "action": "symanzik", "step": 0.1, "steps": 10, "at": [0, 5, 10], "observables": ["Q"]}
    ],
    "energy density and the topological charge under the Symanzik flow, 4 flow steps, epsilon = 0.05": [
        {"kind": "flow", "action": "symanzik", "step": 0.05, "steps": 4}
    ],
    "Fix to Landau gauge with tolerance 1e-12": [
        {"kind": "gauge_condition", "gauge_fixing": {"gauge": "landau", "tolerance": 1e-12}}
    ],
    # Which qualifier reaches which hadron
    "pion and kaon from a wall source": [two(PION, at_source=WALL), two(KAON, at_source=WALL)],
    "pion at rest and kaon from a wall source": [two(PION), two(KAON, at_source=WALL)],
    "pion and the negative parity nucleon": [two(PION), two(PROTON, projectors=["P-"])],
    "pion and rho (dbar gx u)": [two(PION), two("dbar gx u")],
    "pion at rest and kaon at momentum (0,0,1), both from a wall source": [
        two(PION, at_source=WALL),
        two(KAON, at_source=WALL, momenta=[[0, 0, 1]]),
    ],
    "Compute the pion. Use a wall source. Then do the same for the kaon.": [
        two(PION, at_source=WALL),
        two(KAON, at_source=WALL),
    ],
    "Pion and kaon. Use a wall source for the pion, and smearing (width 2, 20 steps) for the kaon.": [
        two(PION, at_source=WALL),
        two(KAON, KAON, GAUSS, GAUSS),
    ],
    "pion from a wall source and pion from a point source": [two(PION, at_source=WALL), two(PION)],
    "Two-point functions:\n- pion\n- kaon\nUse a wall source.": [two(PION, at_source=WALL), two(KAON, at_source=WALL)],
}


@pytest.mark.parametrize("text", CASES)
def test_request(text):
    assert_measures(planned(text), *CASES[text])


def test_chromas_pion():
    plan = planned(
        "Pion two-point function with Wilson quarks, kappa 0.11, antiperiodic time. Gaussian source at the origin, "
        "width 2.0, 5 steps, on links after one spatial APE step with alpha 0.5; point sink."
    )
    assert_measures(plan, two(PION, at_source=smeared(2, 5, links=APE | {"steps": 1})))
    assert (plan.quarks["light"].kappa, plan.quarks["light"].csw) == (0.11, 0)


def test_milcs_flow():
    plan = planned("Wilson flow, step 0.1, at flow times 0 and 0.5: temporal and spatial clover energy, Q(t)")
    observables = ["E_temporal", "E_spatial", "Q"]
    assert_measures(plan, {"kind": "flow", "step": 0.1, "steps": 5, "at": [0, 5], "observables": observables})


def test_a_realistic_job():
    m = planned(
        "Boosted proton quasi-PDF at momentum (0,0,2), Gaussian smearing of width 1.5 with 10 steps and boost "
        "(0,0,0.8), 4 random sources, t_seq = 4, 5, 6, all 16 gammas, z = 0..8, all transfers with q^2 <= 1"
    ).measurements[0]
    sizes = m.source.positions.random, len(m.t_seq), len(m.currents), len(m.line.paths), len(m.transfers)
    assert (sizes, m.momenta) == ((4, 3, 16, 9, 7), [(0, 0, 2)])


def test_a_named_request_brings_the_two_point_functions_of_its_ratio():
    plan = planned("D0 -> K- form factor, q = (0,0,1), t_seq = 7, source smeared with width 2 and 20 steps")
    partners = [m.model_dump() | {"auxiliary": False} for m in plan.measurements if m.auxiliary]
    assert_measures(
        plan.model_validate({"measurements": partners}),
        two("ubar g5 c", None, GAUSS, GAUSS, momenta=[[0, 0, -1]]),
        two("ubar g5 s"),
    )
    assert [m.auxiliary for m in planned("proton correlator and axial charge").measurements] == [False, False]


def test_a_length_that_is_left_open_follows_from_the_ensemble_or_is_asked_for():
    m = planned("nucleon axial charge").measurements[0]
    assert f"t_seq is {m.t_seq[0]}" in " ".join(m.notes)
    with pytest.raises(Refusal, match="t_seq"):
        plan_request("nucleon axial charge")


def test_ensemble_configurations_and_masses():
    plan = planned("kaon on C24P29, configurations 100 to 500 in steps of 50, m_s = -0.03, solver tolerance 1e-10")
    assert (plan.ensemble, plan.configs) == ("C24P29", "100:500:50")
    assert (plan.quarks["strange"].mass, plan.quarks["light"].mass) == (-0.03, None)
    assert {quark.tolerance for quark in plan.quarks.values()} == {1e-10}
