"""A plan: many measurements, independent of the ensemble that they run on."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

from pydantic import Field, field_validator, model_validator

from core_architecture.errors import concerning
from core_architecture.plan.companions import with_companions
from core_architecture.plan.documents import Model, read_yaml, validate
from core_architecture.plan.ensemble import Ensemble, Quarks
from core_architecture.plan.registry import AnyMeasurement
from core_architecture.plan.saving import Folders, in_words
from core_architecture.plan.twists import mass_of

PLAN_VERSION = 1


class Plan(Model):
    version: int = PLAN_VERSION
    request: str = ""
    """The words that it was made from."""
    ensemble: str | None = None
    """A preset's name, if the request names one."""
    configs: str | None = None
    """Such as 100:500:50, if the request names them."""
    quarks: Quarks = {}
    """Valence parameters that replace the ensemble's."""
    save: Folders | None = None
    """Folders for forward `propagators`, for those of one flavour, and for fixed or smeared `gauge_fields`."""
    load: Folders | None = None
    """Folders in which an earlier run has saved them."""
    measurements: list[AnyMeasurement] = Field(min_length=1, max_length=256)

    @field_validator("version")
    @classmethod
    def _known(cls, version: int) -> int:
        if version != PLAN_VERSION:
            raise ValueError(f"this release reads version {PLAN_VERSION}; a newer plan needs a newer release")
        return version

    @field_validator("measurements")
    @classmethod
    def _distinct_names(cls, measurements: list[AnyMeasurement]) -> list[AnyMeasurement]:
        name, count = Counter(measurement.name for measurement in measurements).most_common(1)[0]
        if count > 1:
            raise ValueError(f"two measurements are named `{name}`")
        complete = with_companions(measurements)
        if len(complete) > 256:
            raise ValueError("with those that its disconnected diagrams need, it has more than 256 measurements")
        return complete

    @model_validator(mode="after")
    def _saved_or_loaded(self) -> Plan:
        if both := (self.save or {}).keys() & (self.load or {}).keys():
            raise ValueError(f"{in_words(min(both))} can be saved or loaded, but not both")
        return self

    @model_validator(mode="after")
    def _one_boundary(self) -> Plan:
        named = {str(flavour): quark.t_boundary for flavour, quark in self.quarks.items() if quark.t_boundary}
        used = {mass_of(quark) for m in self.measurements for quark in m.quarks}
        if named and (len(set(named.values())) > 1 or named.keys() != used):
            raise ValueError("give the same `t_boundary` to each quark that the plan uses, and to no other")
        return self

    def __getitem__(self, name: str) -> AnyMeasurement:
        return {m.name: m for m in self.measurements}[name]

    @property
    def folders(self) -> dict[str, str]:
        return dict([*(self.save or {}).items(), *(self.load or {}).items()])

    @property
    def custom_steps(self) -> list[AnyMeasurement]:
        """Those that custom.py computes."""
        return [m for m in self.measurements if m.own_code]

    def check(self, ensemble: Ensemble) -> None:
        for m in self.measurements:
            with concerning(m.name):
                m.check(ensemble)


def read_plan(path: Path) -> Plan:
    return validate(Plan, read_yaml(path), str(path))
