"""What the summary, the program's comments and the refusals say of a plan."""

import math
import re

import pytest

from core_architecture import codegen, physics
from core_architecture.errors import Refusal
from core_architecture.plan.request import read_request
from core_architecture.verify.rehearsal import not_transformed
from tests.codegen.bundles import GOLDEN

SMEARED = "Gaussian smearing of width 1 with 5 steps"


def compiled(request):
    return physics.compile_plan(read_request(request, GOLDEN), GOLDEN)


def solves(summary):
    return sorted(re.findall(r"^\| (\w+) \| ([^|]+) \| (\d+) \| ([^|]+) \|", summary, re.MULTILINE))


def test_a_request_keeps_its_lines():
    program = compiled("# The pion\r\n\r\ntwo-point of pion\n")
    assert "> \\# The pion\n>\n> two-point of pion\n" in physics.summarize(program)
    assert "# The request:\n#   # The pion\n#   two-point of pion\n" in codegen.render_code(program)["main.py"]


def test_sloppy_solves_are_counted_apart():
    line = "three-point of pion; current ubar gt u; t_seq 2, 3; 4 sources evenly spaced in time"
    summary = physics.summarize(compiled(f"m: {line}; sloppy tolerance 1e-4; 1 exact source"))
    counts = {source: int(count) for _, source, count, _ in solves(summary)}
    assert counts == {"point, exact": 1, "point, sloppy": 4, "sequential, exact": 2, "sequential, sloppy": 8}
    assert "12 sloppy and 3 exact" in summary


@pytest.mark.parametrize(
    ("line", "sources"),
    [
        (f"two-point of dbar g5 forward Dx u; {SMEARED}", ["point, differentiated, smeared", "point, smeared"]),
        ("quark loop of sbar s; Z2 noise wall at t = 1", ["noise on 1 time slice"]),
        ("quark loop of sbar s; Z2 volume noise", ["volume noise"]),
    ],
)
def test_the_table_names_each_source(line, sources):
    assert [row[1] for row in solves(physics.summarize(compiled(line)))] == sources


def test_perambulators_that_are_read_are_only_checked_and_serve_all():
    shared = 'all: distillation with 4 vectors on every time slice; eigenvectors from "v"; perambulators from "p"'
    summary = physics.summarize(compiled(f"{shared}\na: two-point of ubar u; diagrams all\nb: two-point of pion"))
    count = math.ceil(GOLDEN.dims[3] / 12)
    assert solves(summary) == [("light", "eigenvectors, only as a check", str(count), "a, b")]
    assert f"perambulators that are read: {count} of these solves" in summary


def test_a_fixed_gauge_is_not_called_a_lack_of_invariance():
    plan = read_request("all: Coulomb gauge\na: two-point of pion\nb: two-point of pion; wall source at t = 0")
    fixed, wall = not_transformed(plan)
    assert "fixed gauge" in fixed and "`a`" in fixed and wall == "Skipped, as not gauge invariant: `b`."


def test_a_backward_sink_is_refused_with_its_line():
    with pytest.raises(Refusal, match="counts forwards") as refused:
        compiled("three-point of proton; current ubar gt u; t_seq -3, 2")
    assert f"`t_seq {GOLDEN.dims[3] - 3}, 2`" in refused.value.mend


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("quark loop of sbar s", "the noise of a quark loop"),
        ("momentum propagator of u; Landau gauge; four-momenta (1,1,1,0)", "propagators from plane waves"),
        ("two-point of pion; Z4 noise wall", "a wall of noise"),
        ("two-point of pion; distillation with 4 vectors", "perambulators"),
    ],
)
def test_what_cannot_be_saved_is_named_in_words(line, words):
    with pytest.raises(Refusal, match=f"no record of {words}"):
        compiled(f'{line}; save propagators to "kept"')


def test_a_formula_stands_once_among_its_contractions():
    line = "three-point of pion; currents ubar gx Dx u, ubar gy Dy u, ubar gz Dz u; t_seq 3"
    assert codegen.render_code(compiled(line))["main.py"].count("# C(tau) =") == 1
