"""The test job's verdict."""

from core_architecture.cluster.diagnosis import plain, read_log
from core_architecture.cluster.status import faults_of, final_states
from core_architecture.cluster.survey import survey
from core_architecture.errors import Failure
from core_architecture.store import RunFolder
from core_architecture.store.bundle import bundle_digest

LOG_LINES = 60


class TrialFailed(Failure):
    """The test job did not pass, so production is blocked."""

    def __init__(self, cause: str, mend: str, program_fault: bool, log: str) -> None:
        super().__init__(cause, mend)
        self.program_fault = program_fault
        self.log = log


def verdict(run: RunFolder) -> str:
    """What the test job of the present bundle showed. Raises unless it passed."""
    seen = survey(run)
    test = seen.test_of(bundle_digest(run.job))
    if test is None:
        raise Failure("The bundle has had no test job since it last changed.", "Resume the run.")
    if test.passed:
        rehearsal = [line for line in read_log(test.log(0)).splitlines() if line.startswith("lqcd: rehearsal")]
        timed = [line for line in read_log(test.folder / "trial" / "log").splitlines() if line.startswith("lqcd: ")]
        lines = [f"  {plain(line.removeprefix('lqcd: '))}" for line in rehearsal[-1:] + timed[-LOG_LINES:]]
        seconds = test.measured.get("seconds_per_config")
        estimate = "" if seconds is None else f" A whole configuration will take about {seconds:,.1f} s."
        return "\n".join([f"The test job passed.{estimate}", *lines])
    if seen.active(test):
        raise seen.trouble or Failure("The test job has not ended.", "Follow it with `status --watch`.")
    (fault,) = faults_of(test, 0, final_states(seen, [test])).values()
    raise TrialFailed(
        f"The test job failed, so production is blocked. {fault.cause}",
        f"{fault.mend} Log: {test.log(0)}",
        fault.in_program,
        "\n".join(read_log(test.log(0)).splitlines()[-LOG_LINES:]),
    )
