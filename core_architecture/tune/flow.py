"""campaign -> checkpoint -> the loop, from its beginning or from wherever it stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from core_architecture.cluster.presets import Cluster
from core_architecture.cluster.selection import provide_gauge_files
from core_architecture.errors import Refusal
from core_architecture.orchestrator.flow import claim_folder
from core_architecture.orchestrator.session import Session
from core_architecture.orchestrator.user import User
from core_architecture.plan.documents import dump_yaml, read_yaml, validate
from core_architecture.plan.ensemble import read_ensemble
from core_architecture.store import write_atomically
from core_architecture.tune.campaign import Campaign, changed, read_campaign, split_assignments
from core_architecture.tune.checkpoint import approve
from core_architecture.tune.control import driving
from core_architecture.tune.laboratory import Laboratory, Site, find_site
from core_architecture.tune.loop import Loop
from core_architecture.tune.record import CampaignFolder, Record
from core_architecture.tune.roles import Roles
from core_architecture.tune.runs import Runs


@dataclass
class Tuning:
    """`assignments` are those of --set: a run's settings, and the campaign's own keys."""

    user: User
    assignments: Sequence[str] = ()
    dotenv_path: Path | None = None
    folder: CampaignFolder | None = None
    """Once there is one, also after an error."""

    def start(self, source: str, run_dir: Path | None) -> Record:
        settings, changes = split_assignments(self.assignments)
        campaign = read_campaign(source, changes, self.user.ask if self.user.attended else None)
        session = Session(self.user, [*campaign.assignments, *settings], self.dotenv_path)
        site = find_site(campaign, session)
        lasting = dict(one.partition("=")[::2] for one in [*campaign.assignments, *settings] if not _is_of_site(one))
        campaign = campaign.model_copy(update={"settings": lasting, "ensemble": None, "cluster": None, "configs": None})
        if run_dir and CampaignFolder(run_dir).exists():
            return self._go_on(CampaignFolder(run_dir), campaign, site)
        if run_dir and run_dir.exists() and (not run_dir.is_dir() or _foreign_files(run_dir)):
            raise Refusal(f"{run_dir} holds files that are no campaign's.", "Choose another --run-dir.")

        lab = self._laboratory(campaign, site, CampaignFolder(run_dir or session.workflow.runs_dir / "campaign"))
        record = Record(approved_gpu_hours=approve(lab, session, self._uses_model(lab, session), 0.0))
        lab.folder = folder = CampaignFolder(run_dir or claim_folder(session.workflow.runs_dir.expanduser()))
        folder.campaign_file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder.campaign_file, dump_yaml(campaign))
        write_atomically(folder.ensemble_file, dump_yaml(site.ensemble))
        write_atomically(folder.cluster_file, dump_yaml(site.cluster))
        folder.write(record)
        return self._drive(lab, session)

    def resume(self, run_dir: Path) -> Record:
        folder, (settings, changes) = CampaignFolder(run_dir), split_assignments(self.assignments)
        if of_site := list(filter(_is_of_site, settings)):
            raise Refusal(f"{of_site[0]} would make later trials unlike the earlier ones.", "Start another campaign.")
        campaign = changed(read_yaml(folder.campaign_file), changes, str(folder.campaign_file))
        lasting = campaign.settings | dict(one.partition("=")[::2] for one in settings)
        return self._go_on(folder, campaign.model_copy(update={"settings": lasting}), _stored_site(folder))

    def _go_on(self, folder: CampaignFolder, campaign: Campaign, site: Site) -> Record:
        """With another budget, there is another checkpoint."""
        stored = validate(Campaign, read_yaml(folder.campaign_file), str(folder.campaign_file))
        free = {"budget", "settings", "at_once"}
        if stored.model_dump(exclude=free) != campaign.model_dump(exclude=free) or site != _stored_site(folder):
            raise Refusal(
                f"{folder.path} holds another campaign.", "Only its budget may change. Choose another folder."
            )
        lab, session = (
            self._laboratory(campaign, site, folder),
            Session(self.user, campaign.assignments, self.dotenv_path),
        )
        if campaign.budget != stored.budget:
            with driving(folder):
                record = folder.read()
                if any(trial.state == "pending" for trial in record.fresh):
                    raise Refusal("The winner is being measured again.", "Resume with the old budget first.")
                retired = record.retired_gpu_hours + sum(trial.gpu_hours for trial in record.fresh)
                hours = approve(lab, session, self._uses_model(lab, session), retired)
                kept = Record(trials=record.trials, proposals=record.proposals)
                kept.approved_gpu_hours, kept.retired_gpu_hours = hours, retired
                folder.write(kept)
                write_atomically(folder.campaign_file, dump_yaml(campaign))
        return self._drive(lab, session)

    def _drive(self, lab: Laboratory, session: Session) -> Record:
        self.folder = lab.folder
        with driving(lab.folder) as driver:
            record = lab.folder.read()
            if record.verdict:
                return record
            with self.user.working("Gauge files") as update:
                provide_gauge_files(lab.site.ensemble, lambda line: update(line, None))
            session.client.record_in(lab.folder.path)
            uses_model = self._uses_model(lab, session)
            roles = Roles(lab, session.client, self.user.warn, record.proposals) if uses_model else None
            Loop(lab, record, Runs(lab, record, driver), roles, self.user).run()
        return record

    def _laboratory(self, campaign: Campaign, site: Site, folder: CampaignFolder) -> Laboratory:
        return Laboratory(campaign, site, folder, campaign.assignments, self.dotenv_path)

    @staticmethod
    def _uses_model(lab: Laboratory, session: Session) -> bool:
        return session.client.available and session.workflow.planner != "builtin" and not lab.is_match


def _is_of_site(assignment: str) -> bool:
    return assignment.strip().lower().startswith(("ensemble.", "cluster."))


def _stored_site(folder: CampaignFolder) -> Site:
    cluster = validate(Cluster, read_yaml(folder.cluster_file), str(folder.cluster_file))
    return Site(read_ensemble(folder.ensemble_file), cluster)


def _foreign_files(path: Path) -> bool:
    """Any that the campaign would overwrite, or take for its own."""
    return any(
        (path / name).exists() for name in ("trials", "fresh", "shared", "report.html", "submissions", "run.yaml")
    )
