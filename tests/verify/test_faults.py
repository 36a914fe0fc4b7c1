"""Each program passes as generated, and each planted fault changes a number at the check that should see it."""

from functools import cache

import pytest

from core_architecture.verify import rehearse
from core_architecture.verify.expected import too_faint
from tests.verify.bundles import launcher, make_run
from tests.verify.faults import CONTROLS, FAULTS, RANKS
from tests.verify.golden import plan_of
from tests.verify.programs import PLAIN_PROGRAMS, PROGRAMS, Program

# These take the whole rehearsal, as do the edits of job.json. The others take only the check that sees them.
REHEARSED = ["links kept from the last configuration", "missing MPI sum", "source in the phase: z dropped"]
QUICK = ["missing exchange term", "t_seq off by one", "another mass in job.json", *REHEARSED[1:]]


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    return cache(lambda name: Program(name, tmp_path_factory.mktemp(name)))


@pytest.mark.slow
@pytest.mark.parametrize("name", PROGRAMS | PLAIN_PROGRAMS)
def test_the_program_passes_without_a_fault(name, programs, tmp_path):
    program = programs(name)
    run = program.copy(tmp_path)
    assert not any(map(too_faint, program.expected.values()))
    assert not program.problems(run)
    if any(fault.program == name and fault.caught_by == RANKS for fault in FAULTS.values()):
        assert not program.problems(run, ranks=2)


@pytest.mark.slow
def test_lines_currents_and_walls_pass_the_whole_rehearsal(tmp_path):
    plan = plan_of(*PROGRAMS["amplitude"], *PROGRAMS["conserved"], *PROGRAMS["wall"])
    report = rehearse(make_run(tmp_path, plan))
    assert report.passed and not report.unverified, report.text()


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in FAULTS]
)
def test_a_planted_fault_is_caught(name, programs, tmp_path):
    fault = FAULTS[name]
    ranks = 2 if fault.caught_by == RANKS else 1
    launcher(ranks)
    program = programs(fault.program)
    run = program.copy(tmp_path)
    fault.how.plant(run.job, name)

    if name in REHEARSED or fault.caught_by == "job.json":
        report = rehearse(run)
        (failed,) = (check for check in report.checks if check.status == "failed")
        assert failed.name == fault.caught_by, report.text()
        problems = failed.problems
    else:
        assert ranks == 1 or not program.problems(run), "one rank sees it already"
        problems = program.problems(run, ranks)
    assert problems, "it went unseen, or its hook is no longer called"
    assert all(problem.startswith("`") for problem in problems), "it crashed, and so gave no wrong number"


@pytest.mark.slow
@pytest.mark.parametrize("name", CONTROLS)
def test_a_hook_alone_is_no_fault(name, programs, tmp_path):
    program = programs(CONTROLS[name].program)
    run = program.copy(tmp_path)
    CONTROLS[name].how.plant(run.job, name)
    assert not program.problems(run)
