"""From a candidate's values to the compiled run that would measure it, on the campaign's one ensemble and cluster."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from core_architecture.cluster.local import check_size
from core_architecture.cluster.presets import Cluster, parse_minutes
from core_architecture.cluster.selection import is_demo, require_gauge_files
from core_architecture.errors import Refusal, concerning
from core_architecture.orchestrator.planning import Planning
from core_architecture.orchestrator.run import Run
from core_architecture.orchestrator.session import Session
from core_architecture.orchestrator.user import User
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fingerprint import fingerprint
from core_architecture.plan.job import describe_job
from core_architecture.plan.model import Plan
from core_architecture.plan.operators import QUARKS
from core_architecture.plan.request import read_request
from core_architecture.store import RunFolder
from core_architecture.tune.campaign import Campaign, assignment, is_setting
from core_architecture.tune.excited_fraction import default_times
from core_architecture.tune.fresh import with_fresh_sources
from core_architecture.tune.goals import read_goals
from core_architecture.tune.record import CampaignFolder, Values
from core_architecture.tune.scores import EXCITED, keys_of, require_given
from core_architecture.tune.space import Space, read_space

_IN_THE_LAYOUT = {"multigrid", "mrhs", "contractions", "grid"}
_OF_A_TRIAL = ["workflow.analyze=false", "workflow.executor=auto"]


@dataclass(frozen=True)
class Site:
    """As they were when the campaign began, whatever becomes of the files and presets that they came from."""

    ensemble: Ensemble
    cluster: Cluster


class Laboratory:
    """Writes nothing. `assignments` are those of the `workflow` and `llm` sections."""

    def __init__(
        self, campaign: Campaign, site: Site, folder: CampaignFolder, assignments: Sequence[str], dotenv: Path | None
    ) -> None:
        self.campaign, self.site, self.folder = campaign, site, folder
        self._assignments, self._dotenv = [*assignments, *_OF_A_TRIAL], dotenv
        self._runs: dict[tuple[str, bool], Run] = {}
        self.goals = read_goals(campaign.goal, site.ensemble.spacing_fm)
        self.times = campaign.times or default_times(site.ensemble)
        self.space = read_space(campaign.vary, masses_of(site.ensemble))
        self.interpolated = self._interpolated_line()
        if self.interpolated:
            momenta = tuple(getattr(self.run(self.space.at({})).program.plan[self.interpolated], "momenta", ()))
            moving = {name: replace(variable, momenta=momenta) for name, variable in self.space.open.items()}
            self.space = Space(self.space.variables | moving)

    @property
    def is_match(self) -> bool:
        return self.goals[0].aim == "match"

    @property
    def is_timed(self) -> bool:
        return any(goal.is_timed for goal in self.goals)

    @property
    def at_once(self) -> int:
        """Trials that share this machine would spoil each other's times."""
        if self.site.cluster.scheduler == "local":
            return 1 if self.is_timed else self.campaign.at_once or 1
        return self.campaign.at_once or 4

    def session(self, values: Values, *more: str) -> Session:
        varied = [assignment(name, value) for name, value in values.items() if is_setting(name)]
        return Session(User(), [*self._assignments, *varied, *more], self._dotenv)

    def run(self, values: Values, fresh: bool = False) -> Run:
        """Raises a Refusal for a candidate that can't be run."""
        if (key := (repr(values), fresh)) not in self._runs:
            ensemble = self.session(values).settings.ensemble(self.site.ensemble)
            plan = read_request(self.campaign.request_for(values), ensemble)
            plan = plan.model_copy(update={"ensemble": None, "configs": None})
            if fresh and not self.campaign.fresh_configs and any(goal.line for goal in self.goals):
                plan = with_fresh_sources(plan, ensemble.with_quarks(plan.quarks))
            run = self.compile(plan, values, fresh)
            check_size(run.program, run.cluster, len(run.ensemble.configs))
            for goal in self.goals:
                require_given(goal, plan, run.ensemble, self.times)
            self._runs[key] = run
        return self._runs[key]

    def compile(self, plan: Plan, values: Values, fresh: bool) -> Run:
        session = self.session(values)
        planning = Planning(session, self.site.ensemble, self.campaign.fresh_configs if fresh else None)
        cluster = session.settings.cluster(self.site.cluster.model_dump(mode="json", exclude_none=True))
        return planning.compile(plan, RunFolder(self.folder.path / "unwritten"), cluster)

    def signature(self, values: Values) -> str:
        """Equal for two candidates that would run the same job in the same way."""
        run = self.run(values)
        job = describe_job(run.program.plan, run.program.ensemble, run.sizing.layout)
        return json.dumps([job, run.cluster.model_dump(mode="json", exclude=_IN_THE_LAYOUT)], default=str)

    def examine(self) -> list[Values]:
        """Refuses what no trial could mend. Returns the valid ones of the starts, the middle and the ends."""
        for name, variable in self.space.open.items():
            with concerning(f"The variable `{name}`"):
                for start in variable.starts:
                    variable.checked(start)
        valid, refusals = list(self.space.starts), []
        for values in valid:
            with concerning("The start"):
                self.run(values)
        for name in [name for name in self.space.free if name not in self.space.open]:
            ends = []
            for values in (self.space.at({name: place}) for place in (0.5, 0.0, 1.0)):
                try:
                    ends.append(self.run(values))
                    valid.append(values)
                except Refusal as refusal:
                    refusals.append(refusal)
            self._require_effect(name, ends)
        if not valid:
            raise refusals[0]
        runs = list(map(self.run, valid))
        self._check_data(runs, None if self.is_match else self.run(valid[0], fresh=True).ensemble)
        return valid

    def _require_effect(self, name: str, ends: list[Run]) -> None:
        changes_numbers = name.lower().startswith("ensemble.masses.") or self.is_match
        prints = {tuple(fingerprint(m, run.program.ensemble) for m in run.program.plan.measurements) for run in ends}
        if changes_numbers and len(ends) > 2 and len(prints) == 1:
            raise Refusal(
                f"No number of the request depends on `{name}`.",
                "Vary what it uses, and take out any clause that fixes that value.",
            )

    def _check_data(self, runs: list[Run], fresh: Ensemble | None) -> None:
        ensemble, cluster = self.site.ensemble, self.site.cluster
        if any(
            (run.ensemble.configs, run.ensemble.gauge_file) != (ensemble.configs, ensemble.gauge_file) for run in runs
        ):
            raise Refusal("A variable changes the configurations.", "All trials run on the same ones.")
        if self.campaign.budget.gpu_hours and cluster.scheduler == "local" and cluster.gpus:
            raise Refusal("A job on this machine has no time limit to hold it to `gpu_hours`.", "Limit the `trials`.")
        if fresh and self.campaign.fresh_configs and set(fresh.configs) & set(ensemble.configs):
            raise Refusal("`fresh_configs` has configurations of the search.", "Give it others.")
        for needed in filter(None, (ensemble, fresh)):
            if not is_demo(needed):
                require_gauge_files(needed)

    def _interpolated_line(self) -> str:
        """The two-point function whose energy an open variable must not change."""
        if not self.space.open:
            return ""
        start = self.space.at({})
        plan = self.run(start).program.plan
        operators = {start[name] for name in self.space.open}
        lines = [m.name for m in plan.measurements if EXCITED in keys_of(m) and operators <= set(m.operators)]
        if not lines:
            raise Refusal("No two-point function of the request has the open operator.", "Add `two-point of {NAME}`.")
        line = next((goal.line for goal in self.goals if goal.line in lines), lines[0])
        require_given(replace(self.goals[0], name=f"{line}.{EXCITED}"), plan, self.site.ensemble, self.times)
        return line


def find_site(campaign: Campaign, session: Session) -> Site:
    """A request may name its ensemble and configurations itself."""
    planning = Planning(session, campaign.ensemble, campaign.configs)
    name = configs = None
    with suppress(Refusal):  # what is wrong with it is told once its ensemble is known
        space = read_space(campaign.vary, dict.fromkeys(QUARKS, 0.0))
        plan = read_request(campaign.request_for(space.at({})), planning.ensemble)
        name, configs = plan.ensemble, plan.configs
    cluster = session.settings.cluster(campaign.cluster or session.workflow.cluster)
    return Site(planning.ensemble(name, campaign.configs or configs), cluster)


def masses_of(ensemble: Ensemble) -> dict[str, float]:
    return {name: quark.bare_mass for name, quark in ensemble.masses.items() if quark.bare_mass is not None}


def most_gpu_hours(run: Run) -> float:
    return run.cluster.gpus * most_hours(run)


def most_hours(run: Run) -> float:
    """If the test job and every attempt of every task ran to their time limits."""
    cluster = run.cluster
    if cluster.scheduler == "local":
        return 0.0
    tasks = math.ceil(len(run.ensemble.configs) / cluster.configs_per_task)
    minutes = parse_minutes(cluster.for_test_job().time) + tasks * (1 + cluster.restarts) * parse_minutes(cluster.time)
    return minutes / 60
