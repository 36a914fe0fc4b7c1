"""Each refusal names the words that it can't honour, and a mend."""

import pytest

from core_architecture.errors import Refusal
from core_architecture.planner.builtin import plan_request
from tests.builtin.expected import planned

REFUSED = {
    "": "nothing to measure",
    "please, thank you": "nothing to measure",
    "colourless green ideas": "`green`",
    "pion corelator": "did you mean `correlator`",
    "pion " * 7000: "30,000",
    # What we lack
    "pion with disconnected diagrams": "connected part",
    "pion by distillation": "we lack distillation",
    "plaquette after an APE step that gives the old link weight 2.5": "2 (d - 1) / (f + 2 (d - 1))",
    "pion along the fermion flow": "we lack fermion flow",
    "anisotropic pion": "anisotropic",
    "pion with domain wall quarks": "Wilson and clover",
    "eta correlator": "disconnected",
    "real part of the pion correlator": "`real part`",
    "strange vector current in the proton, t_seq = 5": "disconnected",
    # What only the language can ask for
    "Pion two-point function with twisted boundary conditions": "`two-point of pion; twist (0,0,0.5) on u`",
    "Z_A in RI/MOM": "`vertex of ubar gz g5 d; four-momentum",
    "Landau gauge quark propagator in momentum space": "`momentum propagator of u;",
    "pion from a Z2 wall": "; Z4 noise wall at t = 0;",
    "strange quark loop": "`quark loop of sbar s;",
    "disconnected part of the nucleon's scalar charge": "`quark loop of sbar s;",
    "pion momentum fraction": "current ubar gt Dt u",
    "g_A by the Feynman-Hellmann method": "`Feynman-Hellmann of proton;",
    "gluon PDF operator": "`gluon operator Ftx W Fzx;",
    "proton with AMA": "sloppy tolerance 1e-4; 1 exact source",
    "proton axial charge with coherent sequential sources": "; coherent sinks",
    "pion, and save the propagators": 'save propagators to "DIR"',
    # Operators
    "correlator of " + "(" * 900 + "dbar g5 u" + ")" * 900: "brackets",
    "correlator of xbar g5 u": "`xbar`",
    "correlator of the operator c C g5 b": "no operator",
    "D meson, smear only the light quark with width 2 and 20 steps": "every quark",
    "pion from an extended source": "`extended source`",
    "pion on the first configuration": "`first configuration`",
    "correlator of dbar g7 u": "`g7`",
    "proton with the operator (d C g5 u) d": "contradict `proton`",
    "eta_s with the operator cbar g5 c": "contradict `eta_s`",
    "source operator dbar g5 u and sink operator sbar g5 u": "flavours",
    "D0 -> pi+ with the current dbar gt c, t_seq = 5": "exactly zero",
    "proton with the axial current ubar gx u, t_seq = 5": "`axial` does not describe",
    "proton with the isovector current ubar gt u + dbar gt d, t_seq = 5": "`isovector` does not describe",
    "proton with the projector P- and positive parity": "can't both hold",
    "two-pion correlator with I = 0": "`I = 0`",
    "correlator of cbar Gamma b": "`gamma placeholder`",
    "kaon-kaon correlator": "`kaon-kaon`",
    "charm pion": "`charm`",
    "K+ with the s quark displaced by z = 0..2": "W displaces the u",
    "proton with a Wilson line of length 2": "bilinear",
    # Numbers
    "pion at momentum (0.5,0,0)": "fractional",
    "pion at momentum 2": "no direction",
    "pion with momentum": "`momentum`",
    "pion from 3 sources at (0,0,0,0) and (1,1,1,1)": "3 sources",
    "pion with Gaussian smearing": "width and a number of steps",
    "Wilson loop 1x1 on APE links": "alpha",
    "proton with the current ubar gt u": "t_seq",
    "Wilson flow to t = 0.25 in steps of 0.1": "0.1",
    "pion and kaon with kappa 0.12": "names no flavour",
    # Qualifiers that fit nothing, or contradict each other
    "pion with negative parity": "`negative parity`",
    "plaquette at momentum (0,0,1)": "`momentum (0,0,1)`",
    "pion at rest with momentum (0,0,1)": "can't both hold",
    "pion without smearing, width 2, 20 steps": "can't both hold",
    "pion with the source at z = 3": "`z = 3`",
    "pion, fit from t = 4 to 8": "`analyze`",
    "pion for all momenta with p^2 <= 2 but not at rest": "`not rest`",
    "pion with no link smearing in the action": "does not hold for the ensemble Q4x16",
    "pion on a 24^3 x 72 lattice": "does not hold",
    "pion with the source at the centre of the lattice": "`centre`",
    "pion with the sink at the origin": "sink",
    "pion, vary the source position": "`position`",
    "pion with a U-shaped Wilson line of length 3": "`U-shaped`",
    "pion where the u quark has momentum (0,0,1)": "whole hadron's",
    "pi0 with all diagrams": "`all diagrams`",
    "proton made of three up quarks": "does not describe",
    "proton with a vector diquark": "`vector diquark`",
    "proton with the second nucleon operator": "`second nucleon operator`",
    "proton 3pt with the current ubar gt u at (1,1,1,3), t_seq 6": "`(1,1,1,3)`",
    "proton with the projector Gamma_3": "no projector",
    "plaquette on the action's links": "`action`",
    "plaquette on each time slice": "`each time slice`",
    # A reason that may be an order
    "pion correlator because we need heavier quarks": "`heavier`",
    "pion correlator, to check the effect of doubling the strange mass": "`doubling`",
    "pion correlator to test twisted boundary conditions": "twisted",
    "pion correlator to study the scalar hybrid": "`hybrid`",
    "I want to see the logarithm. Pion correlator.": "`logarithm`",
    "pion 2pt so that I can see it blurred": "`blurred`",
    "pion 2pt since I need the sink blurred": "`blurred`",
    "pion 2pt because it has to be folded": "`folded`",
    "pion 2pt for my study of fuzzing": "`fuzzing`",
    "pion 2pt to test a heavy quark": "`heavy`",
    "pion 2pt to test overlap fermions": "other quark actions",
    # Several, with no list
    "all Sigma baryons": "`all`",
    "kaon, both charge states": "`both charge states`",
    "pion from different sources": "`different`",
    "pion with sources at all time slices": "List each",
    "proton 3pt, ubar gt u, all projectors, t_seq 5": "List each",
    "pion, smeared source (width 2, 20 steps) and a wider sink": "`wider`",
    "pion, smeared source (width 2, 20 steps) and a differently smeared sink": "`differently`",
    "pion with a different operator": "`different`",
    "both flows to t = 1": "`both`",
    # Names that two hadrons share
    "K0* correlator": "`K_0*` for the scalar",
    "Compute the omega correlator": "meson or the baryon",
    "σ correlator": "meson or the baryon",
    "pion and sigma": "meson or the baryon",
    "kaon, K-": "one hadron or two",
    # Two values where one is needed
    "pion with light quark masses 0.1, 0.05 and 0.02": "can't both hold",
    "plaquette at rest, and at momentum (0,0,1)": "momentum (0,0,1)`",
    "Wilson flow up to t = 2, Symanzik": "also meant",
    "Wilson flow up to t = 2 and Symanzik flow": "also meant",
    "pion and kaon at momenta (0,0,1) and (0,0,2) respectively": "`respectively`",
    # English that can be read in two ways
    "Wilson flow to t = 0.4; plaquette and energy density": "flowed links",
    "spin-up proton polarised along x": "no direction",
    "rho correlator, all of the meson's polarisations": "`polarisations`",
    "rho tensor decay constant with dbar gz u": "does not describe",
    "proton polarised along z, down": "`down`",
    "sink dbar(x) g5 u(x+2z) for the pion, no link smearing": "`x`",
    "Flow to t = 1, then measure the plaquette": "flowed links",
    "Wilson loop 2x3 and plaquette on HYP links": "also meant",
    "pion 3pt, ubar gt u, source at (0,0,0,2), sequential source on time slice 8": "count from the source",
    "pion with u displaced by 2 in z and d displaced by 1 in x": "W displaces the u",
    "pion at rest and kaon at momentum (0,0,1), wall source": "also meant",
    "pi pi with the two pions projected separately to momenta (0,0,1) and (0,0,-1)": "their own momenta",
    "pion at momentum (0,0,1), also from a wall source": "second measurement",
    "a D0 and a K+ at the same site": "one operator or two",
    "pion, momenta between (0,0,0) and (0,0,3)": "`momenta`",
    "pion 3pt, vector current with momentum (0,0,1), t_seq 6": "the current's or the hadron's",
    "light and strange pseudoscalar mesons": "no hadron",
    "pion from a wall source and pion at momentum (0,0,1)": "also meant",
    "pion without smearing and gauge fixing from a wall": "may or may not",
    "D -> K with the kaon at momentum (0,0,1), vector current, t_seq 8": "momentum is open",
    "nonlocal pion, z = 0..2, smearing of width 2 with 20 steps. Use HYP links.": "or the quark smearing's",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: text[:60])
def test_refusal(text):
    with pytest.raises(Refusal) as refusal:
        planned(text)
    assert refusal.value.mend
    assert REFUSED[text] in str(refusal.value)


def test_a_statement_about_an_unknown_ensemble_is_not_dropped():
    with pytest.raises(Refusal, match="antiperiodic"):
        plan_request("pion, antiperiodic in time")
