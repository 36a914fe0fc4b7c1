"""Solves are shared, and fields are freed."""

import re
from collections import Counter

import numpy as np

from core_architecture import physics
from core_architecture.graph.schedule import Free, Make
from core_architecture.plan.gamma import GAMMA_NAMES
from core_architecture.verify.reference import evaluate
from tests.codegen.bundles import compiled, rough_links, run, stored, suite, tiny_ensemble
from tests.verify.golden import BOOSTED, EXTENDED, PION, PROTON, TASKS, along_z, plan_of, three, two

ISOVECTOR = "ubar {0} W u - dbar {0} W d"


def solves(*measurements):
    cost = compiled(*measurements).cost
    return cost.forward, cost.sequential


def test_the_standard_suite_takes_eighteen_solves():
    program = suite(name for name in TASKS if name not in EXTENDED)
    assert (program.cost.forward, program.cost.sequential) == (4, 14)


def alive_after(block, alive):
    for step in block.steps:
        if isinstance(step, Make):
            assert step.node not in alive and set(step.node.reads) <= alive
            alive = alive | {step.node}
        elif isinstance(step, Free):
            assert set(step.nodes) <= alive
            alive = alive - set(step.nodes)
        else:
            assert {node for node in alive_after(step, alive) - alive if node.size} == set()
    return alive


def test_each_field_is_alive_for_all_its_uses_and_is_freed():
    conserved = [three(hadron, "ubar Vt u + dbar Vz d", 4) for hadron in (PION, PROTON)]
    for program in (suite(TASKS), compiled(*conserved)):
        assert not any(node.size for node in alive_after(program.schedule, set()))


def test_one_sequential_solve_serves_every_current_path_and_transfer():
    job = three(
        PROTON, "", 4, PROTON, at_source=BOOSTED | {"positions": {"random": 4}}, at_sink=BOOSTED, line=along_z(8)
    )
    job |= {"currents": list(map(ISOVECTOR.format, GAMMA_NAMES)), "t_seq": [4, 5, 6]}
    job |= {"momenta": [[0, 0, 2]], "transfers": [[0, 0, n] for n in range(-3, 4)]}
    assert solves(job) == (4, 12)
    more = job | {"source": job["source"] | {"positions": {"random": 40}}}
    assert compiled(more).cost.peak_propagators == compiled(job).cost.peak_propagators


def test_flavours_that_are_wanted_apart_are_solved_apart():
    assert solves(three(PROTON, "ubar gt u", 4), three(PROTON, "dbar gt d", 4)) == (1, 2)


def test_a_mesons_quark_and_antiquark_share_a_solve_only_at_rest():
    charge = three(PION, "2/3 ubar gt u - 1/3 dbar gt d", 4)
    assert solves(charge) == (1, 1)
    assert solves(charge | {"momenta": [[0, 0, 1]]}) == (1, 2)


def test_a_boosted_pion_takes_two_solves_and_a_boosted_proton_one():
    assert solves(two(PION, PION, BOOSTED, BOOSTED)) == (2, 0)
    assert solves(two(PROTON, PROTON, BOOSTED, BOOSTED)) == (1, 0)


def test_a_projector_that_is_a_sum_of_others_takes_no_solve():
    projectors = ["P+", "P+ i g5 gz", "P+ (1 + i g5 gz)", "P+ (1 - 3 i g5 gz)"]
    assert solves(three(PROTON, "ubar gz g5 u - dbar gz g5 d", 4, projectors=projectors)) == (1, 2)


def test_merged_solves_give_the_references_numbers(tmp_path):
    ensemble, place = tiny_ensemble(tmp_path), {"positions": [[1, 0, 3, 5]]}
    mixed = "(1 + 2 i) ubar gz g5 u - 0.3 i dbar gz g5 d"
    projectors = ["P+", "P+ i g5 gz", "P+ (2 i + i g5 gz)"]
    measurements = [
        three(PROTON, mixed, 2, at_source=place, projectors=projectors, momenta=[[0, 0, 1]]),
        three(PION, "i ubar gt u + 2 dbar gt d", 2, at_source=place),
        three(PION, "dbar gx d", 3, f"2 i {PION}", at_source=place, momenta=[[1, 0, 0]]),
    ]
    assert compiled(*measurements, ensemble=ensemble).cost.sequential == 4
    run(tmp_path, ensemble, *measurements)
    for m in plan_of(*measurements).measurements:
        expected = evaluate(m, ensemble, rough_links(ensemble.dims, 0), "1")
        np.testing.assert_allclose(stored(tmp_path)[m.name].corr, expected, atol=1e-9 * abs(expected).max())


def test_a_shared_solve_is_counted_once_for_each_sink_that_anyone_needs():
    def charge(t_seq, *times):
        return three(PION, "ubar gt u", 0, at_source={"positions": [[0, 0, 0, t] for t in times]}) | {"t_seq": t_seq}

    assert solves(charge([4, 5], 0, 1), charge([5, 6], 1, 2)) == (3, 2 + 3 + 2)


def test_the_summary_lists_the_solves_that_the_cost_counts():
    program = suite(TASKS)
    rows = re.findall(r"^\| (\w+) \| [^|]+ \| (\d+) \|", physics.summarize(program), re.MULTILINE)
    listed = Counter()
    for quark, count in rows:
        listed[quark] += int(count)
    assert listed == program.cost.solves
