"""A qualifier that opens or closes a request, or stands alone, reaches every measurement, or the request is refused."""

import itertools
import random

from core_architecture.errors import Refusal
from tests.builtin.expected import asked, planned

QUALIFIERS = {
    "gauge": "in Coulomb gauge",
    "shape": "from a wall source",
    "place": "with the source at t = 3",
    "smearing": "with Gaussian smearing of width 2 and 20 steps",
    "momentum": "at momentum (0,1,0)",
    "t_seq": "at t_seq = 5",
    "links": "on HYP links",
}
OF_HADRONS = ("gauge", "shape", "place", "smearing", "momentum")
# Two measurements, and the qualifiers that both may take
LISTS = [
    ("pion", "kaon", OF_HADRONS),
    ("pion at rest", "kaon", ("gauge",)),
    ("pion at rest", "kaon at momentum (0,0,1)", OF_HADRONS[:4]),
    ("kaon from a wall at t=0", "Omega from a wall at t=8", ("gauge",)),
    (
        "the rho correlator from a source at t = 2",
        "the proton correlator from a source at t = 4",
        ("gauge", "momentum"),
    ),
    ("the pion decay constant", "the proton with negative parity", OF_HADRONS),
    ("pion three-point function with ubar gt u", "kaon three-point function with sbar gt s", ("t_seq",)),
    ("the axial charge of the proton", "the scalar charge of the neutron", ("t_seq",)),
    ("the proton axial charge at t_seq = 4", "the pion correlator", ("gauge", "place", "smearing")),
    ("the 2x2 Wilson loop", "the plaquette", ("links",)),
    ("the Polyakov loop", "Wilson loops with R = 1..2", ("links",)),
]
JOINTS = (" and ", ", ", ", and ", "; ", ". Also ")
PLACES = (
    "{q}: {a}{j}{b}",
    "{q}, {a}{j}{b}",
    "{q}. {a}{j}{b}",
    "{q} compute {a}{j}{b}",
    "Compute, {q}, {a}{j}{b}",
    "Everything {q}: {a}{j}{b}",
    "{a}{j}{b} {q}",
    "{a}{j}{b}, {q}",
    "{a}{j}{b}: {q}",
    "{a}{j}{b} ({q})",
    "{a}{j}{b}, both {q}",
    "{a}{j}{b}. Do it {q}.",
    "{a}. Work {q}. Also {b}",
)


def grid():
    for (a, b, names), joint, place in itertools.product(LISTS, JOINTS, PLACES):
        if joint in JOINTS[3:] and place in ("{a}{j}{b} {q}", "{a}{j}{b}, {q}", "{a}{j}{b}: {q}", "{a}{j}{b} ({q})"):
            continue  # it is then in the second measurement's own sentence
        for words in map(QUALIFIERS.get, names):
            yield place.format(q=words, a=a, j=joint, b=b), (f"{a} {words}", f"{b} {words}")


def outcome(request, each):
    try:
        found = asked(planned(request))
    except Refusal:
        return "refused"
    return "all" if found == [one for words in each for one in asked(planned(words))] else request


def test_a_free_qualifier_reaches_all_or_is_refused():
    outcomes = [outcome(*case) for case in random.Random(0).sample(list(grid()), 150)]
    assert set(outcomes) == {"all", "refused"}
