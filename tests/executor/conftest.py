from dataclasses import dataclass, replace

import pytest

from core_architecture import executor, physics
from core_architecture.executor.sandbox import why_unavailable
from core_architecture.llm import Client
from core_architecture.llm.settings import Endpoint, LlmSettings
from core_architecture.paths import DATA
from core_architecture.plan.ensemble import read_ensemble
from core_architecture.plan.job import Layout
from core_architecture.plan.model import Plan
from core_architecture.store import RunFolder


@dataclass
class Case:
    """A run with a plan. Without a scripted server, no model is set up."""

    run: RunFolder
    program: physics.Program

    def context(self, server=None, **options):
        client = server.client(self.run.path, retries=1) if server else Client(LlmSettings(), Endpoint.read({}))
        # Where bubblewrap is missing, the scripted code, which is ours, still runs.
        sandbox = executor.SandboxSettings(allow_unsandboxed=bool(why_unavailable()))
        return replace(executor.Context(client, sandbox=sandbox), **options)

    def generate(self, server=None, rehearse=True, **options):
        return executor.generate(self.run, self.program, Layout(), self.context(server, **options), rehearse)

    def rewrite(self, how, server, text, **options):
        return how(self.run, self.program, Layout(), self.context(server, **options), text)

    def read(self, name="main.py"):
        return (self.run.job / name).read_text()

    def drafts(self):
        return [path.read_text() for path in sorted(self.run.path.glob("drafts/*"))]


@pytest.fixture
def planned(tmp_path):
    def planned(*measurements, folder="a run"):
        plan, run = Plan(request="Measure it.", measurements=measurements), RunFolder(tmp_path / folder)
        ensemble = read_ensemble(DATA / "benchmark/gauge/Q4x16.yaml")
        run.save(plan, ensemble, {}, {})
        return Case(run, physics.compile_plan(plan, ensemble))

    return planned
