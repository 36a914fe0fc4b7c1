"""The three checkpoints, at a pseudo-terminal and on a real Slurm."""

from pathlib import Path

import pytest
import yaml

from tests.cli.command import Dialogue, editor
from tests.cluster.slurm.site import CLUSTER, running_site
from tests.executor.scripts import APPROVE, write
from tests.llm.server import ScriptedServer

pytestmark = [pytest.mark.slurm, pytest.mark.slow, pytest.mark.usefixtures("one_rank")]
FAULT = "assert job.dims != [4, 4, 4, 4]  # which no rehearsal can show\n"


def test_a_failed_test_job_goes_back_to_the_model_and_through_the_checkpoint(tiny):
    Path("site.yaml").write_text(yaml.safe_dump(CLUSTER | {"ranks_per_node": 1}))
    options = "--ensemble", tiny, "--configs", "1:2", "--cluster", "site.yaml", "--run-dir", "run", "--planner=builtin"

    def mend(request):
        return write(Path("run/job/main.py").read_text().replace(FAULT, ""))

    with running_site(accounting=False) as site, ScriptedServer(mend, APPROVE) as server:
        variables = {**site.environment, **server.env, "EDITOR": editor(("job.run(", f"{FAULT}job.run("))}
        with Dialogue("--task", "the plaquette", *options, **variables) as user:
            assert "Is this the physics" in user.reply("a")
            shown = user.reply("e")
            assert all(words in shown for words in ("#SBATCH --partition=debug", "rehearsal", "Submit the test job?"))
            assert not site.submitted()
            user.reply("a")
            shown = user.reply("a")
            assert "The test job failed" in shown
            assert f"-{FAULT}" in shown
            assert len(site.submitted()) == 1
            assert "no sandbox on the compute nodes" in user.reply("y")
            shown = user.reply("q")
            assert "The test job passed" in shown
            assert "Submit production?" in shown
            assert user.end().code == 1
        assert len(site.submitted()) == 2

        with Dialogue("resume", "run", "--wait", **variables) as user:
            assert "Submit production?" in user.reply("a")
            ended = user.end()
        assert ended.code == 0
        assert "2 of 2 configurations done" in ended.out
        assert len(site.submitted()) == 3
    assert Path("run/analysis/report.html").exists()
