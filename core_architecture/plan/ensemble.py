"""An ensemble: the lattice, the quark action and the gauge files."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, field_validator, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model, read_yaml, validate
from core_architecture.plan.fields import LinkSmearing
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.operators import Mass

MAX_CONFIGS = 1_000_000
HEAVY = ("charm", "bottom")
_NAME = r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,99}"
Tolerance = Annotated[float, Field(ge=1e-15, le=1e-3)]


class Quark(Model):
    """A flavour's own parameters. A bare number is its mass."""

    mass: float | None = Field(None, gt=-4)
    kappa: PositiveFloat | None = None
    """Instead of the mass, which is 1 / (2 kappa) - 4."""
    csw: float | None = Field(None, ge=0)
    tolerance: Tolerance | None = None
    tuned: bool = True
    """False for a mass that is only a placeholder."""

    @model_validator(mode="after")
    def _check(self) -> Quark:
        if self.mass is not None and self.kappa is not None:
            raise ValueError("give `mass` or `kappa`, not both")
        return self

    @property
    def bare_mass(self) -> float | None:
        return self.mass if self.kappa is None else 1 / (2 * self.kappa) - 4


def _quarks(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    quarks = {str(k).lower(): v if isinstance(v, dict | Quark) else {"mass": v} for k, v in data.items()}
    if len(quarks) != len(data):
        raise ValueError("a flavour stands twice")
    return quarks


Quarks = Annotated[dict[Mass, Quark], BeforeValidator(_quarks)]


class Action(Model):
    """All that a solve needs to know of one flavour."""

    mass: float
    csw: float
    tolerance: float

    def identity(self) -> Identity:
        return {"mass": self.mass, "csw": self.csw, "tolerance": self.tolerance}


def parse_configs(spec: Any) -> list[str]:
    """Names and inclusive ranges, listed or joined by commas: `100:500:50, b_1200, 0010:0050:10, b_10:b_50:10`."""
    names: list[str] = []
    for item in re.split(r"[,\s]+", ",".join(map(str, spec)) if isinstance(spec, list) else str(spec)):
        if span := re.fullmatch(r"(\S*?)(\d+):(?:\1)?(\d+)(?::(\d+))?", item):
            prefix, first, last, stride = span.groups("1")
            numbers = range(int(first), int(last) + 1, int(stride) or 1)
            if not int(stride) or not 0 < len(numbers[: MAX_CONFIGS + 1]) <= MAX_CONFIGS - len(names):
                raise ValueError(f"`{item}` must be first:last:step, with 1 to {MAX_CONFIGS:,} configurations")
            names += [prefix + str(n).zfill(len(first) if first[0] == "0" else 0) for n in numbers]
        elif item:
            names.append(item)
    if bad := next((name for name in names if not re.fullmatch(_NAME, name)), None):
        raise ValueError(f"`{bad}` is neither a configuration's name nor a range such as 100:500:50")
    return list(dict.fromkeys(names))


Side = Annotated[int, Field(ge=2, le=1024, multiple_of=2)]


class Ensemble(Model):
    version: int = Field(1, ge=1, le=1)
    name: str = Field(pattern=f"^{_NAME}$")
    dims: tuple[Side, Side, Side, Side]
    """(x, y, z, t)."""
    t_boundary: Literal["antiperiodic", "periodic"] = "antiperiodic"
    csw: float | None = Field(None, ge=0)
    """0 is the Wilson action. Unset means not known."""
    link_smearing: LinkSmearing | None = None
    masses: Quarks = {}
    gauge_file: str = Field(min_length=1)
    """`{cfg}` stands for the configuration's name."""
    configs: Annotated[list[str], BeforeValidator(parse_configs)] = []
    gauge_fixed: Literal["coulomb", "landau"] | None = None
    beta: PositiveFloat | None = None
    spacing_fm: PositiveFloat | None = None
    multigrid: list[tuple[PositiveInt, PositiveInt, PositiveInt, PositiveInt]] = []
    """Block sizes, one row a level. Only the light quark uses them."""
    tolerance: Tolerance | None = None
    """Of each solve. The default is 1e-12, and 1e-14 for charm and bottom."""
    max_iterations: PositiveInt = 20000

    @field_validator("gauge_file")
    @classmethod
    def _no_other_placeholder(cls, pattern: str) -> str:
        pattern = re.sub(r"\{cfg\}", "{cfg}", pattern, flags=re.IGNORECASE)
        if re.search(r"[{}\0]", pattern.replace("{cfg}", "")):
            raise ValueError("the only placeholder is {cfg}")
        return pattern

    @model_validator(mode="after")
    def _check(self) -> Ensemble:
        if len(self.configs) > 1 and "{cfg}" not in self.gauge_file:
            raise ValueError("`gauge_file` needs {cfg} to tell several configurations apart")
        return self

    @property
    def volume(self) -> int:
        return self.dims[0] * self.dims[1] * self.dims[2] * self.dims[3]

    @property
    def boundary_sign(self) -> int:
        return -1 if self.t_boundary == "antiperiodic" else 1

    def gauge_path(self, config: str) -> Path:
        return Path(self.gauge_file.replace("{cfg}", config))

    def action(self, flavour: str) -> Action:
        quark = self.masses.get(flavour, Quark())  # type: ignore[call-overload]
        csw = self.csw if quark.csw is None else quark.csw
        for key, value in ((f"masses.{flavour}", quark.bare_mass), ("csw", csw)):
            if value is None:
                raise Refusal(
                    f"The ensemble {self.name} has no value for `{key}`.",
                    f"Give it in the ensemble's file, or with --set ensemble.{key}=VALUE.",
                )
        tolerance = quark.tolerance or self.tolerance or (1e-14 if flavour in HEAVY else 1e-12)
        return Action(mass=quark.bare_mass, csw=csw, tolerance=tolerance)

    def identity(self, quarks: list[str]) -> Identity:
        """All of it that decides the numbers of a measurement with these quarks, but for the gauge files."""
        lattice: Identity = {"dims": self.dims}
        if quarks:
            lattice |= {"t_boundary": self.t_boundary, "link_smearing": identity_of(self.link_smearing)}
        return lattice | {quark: self.action(quark).identity() for quark in quarks}

    def with_quarks(self, overrides: dict[Mass, Quark]) -> Ensemble:
        masses = dict(self.masses)
        for flavour, quark in overrides.items():
            old = masses.get(flavour, Quark())
            weighed = old if quark.bare_mass is None else quark
            masses[flavour] = weighed.model_copy(
                update={
                    "csw": old.csw if quark.csw is None else quark.csw,
                    "tolerance": quark.tolerance or old.tolerance,
                }
            )
        return self.model_copy(update={"masses": masses})

    def located(self, folder: Path) -> Ensemble:
        """With `gauge_file` made absolute."""
        return self.model_copy(update={"gauge_file": str(folder.resolve() / Path(self.gauge_file).expanduser())})


def read_ensemble(path: Path) -> Ensemble:
    return validate(Ensemble, read_yaml(path), str(path)).located(path.parent)
