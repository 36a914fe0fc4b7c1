"""The two ends of a correlator."""

import hashlib
import itertools
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, PositiveInt, Tag, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model
from core_architecture.plan.fields import Smearing
from core_architecture.plan.identity import Identity, identity_of, operator_identity
from core_architecture.plan.kinds.point import POINT
from core_architecture.plan.kinds.wall import WALL
from core_architecture.plan.language import parse_operator, parse_spin, tidy
from core_architecture.plan.noise import Noise
from core_architecture.plan.shape import ORIGIN, Site
from core_architecture.plan.walls import QuarkMomenta

MAX_SOURCES = 4096
SHAPES = {shape.name: shape for shape in (POINT, WALL)}
ShapeName = Literal["point", "wall"]


def _readable_by(parse: Any) -> AfterValidator:
    def check(text: str) -> str:
        try:
            parse(text)
        except Refusal as error:
            raise ValueError(f"{error.cause} {error.mend}") from None
        return tidy(text)

    return AfterValidator(check)


def _at_one_point(text: str) -> None:
    operator = parse_operator(text)
    if operator.bracketed or operator.has_components:
        cause = "Brackets with momenta and spin components can only stand at the ends of a two-point function."
        raise Refusal(cause, "Write an operator at one point")


OperatorText = Annotated[str, _readable_by(_at_one_point)]
SpinText = Annotated[str, _readable_by(parse_spin)]
Operators = Annotated[list[OperatorText], Field(min_length=1, max_length=64)]
EndOperators = Annotated[list[Annotated[str, _readable_by(parse_operator)]], Field(min_length=1, max_length=64)]


class Grid(Model):
    """Evenly spaced sources."""

    grid: tuple[PositiveInt, PositiveInt, PositiveInt, PositiveInt]
    """How many along x, y, z and t. Each must divide the lattice's side."""
    origin: Site = ORIGIN

    def identity(self) -> Identity:
        return {"grid": self.grid, "origin": self.origin}


class RandomSites(Model):
    """Distinct random sources. A larger set begins with the smaller one."""

    random: int = Field(ge=1, le=MAX_SOURCES)
    seed: int = 0

    def identity(self) -> Identity:
        return {"random": self.random, "seed": self.seed}


def _form(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "list"
    keys = {str(key).lower() for key in value} if isinstance(value, dict) else set()
    return "grid" if isinstance(value, Grid) or "grid" in keys else "random"


Positions = Annotated[
    Annotated[list[Site], Field(min_length=1, max_length=MAX_SOURCES), Tag("list")]
    | Annotated[Grid, Tag("grid")]
    | Annotated[RandomSites, Tag("random")],
    Discriminator(_form),
]


class Placement(Model):
    """Where and how the quarks start."""

    shape: ShapeName = "point"
    positions: Positions = [ORIGIN]
    """(x, y, z, t). A wall's position is (0, 0, 0, t)."""
    shift_seed: int | None = None
    """If set, all positions move together by a random vector that depends on this seed and on the configuration."""
    smearing: Smearing | None = None

    @property
    def local(self) -> bool:
        return SHAPES[self.shape].local

    def room(self, dims: Site) -> Site:
        return SHAPES[self.shape].room(dims)

    def identity(self) -> Identity:
        positions = self.positions if isinstance(self.positions, list) else self.positions.identity()
        where = {"positions": positions, "shift_seed": self.shift_seed}
        return {"shape": self.shape, **where, "smearing": identity_of(self.smearing)}

    def parameters(self) -> dict[str, Any]:
        return {"shape": self.shape, "shift_seed": self.shift_seed, **smearing_parameters("source", self.smearing)}

    def check(self, dims: Site) -> None:
        sites = self.sites(dims)
        if len(set(sites)) < len(sites):
            raise Refusal("A source position stands twice.", "List each once.")

    def sites(self, dims: Site) -> list[Site]:
        """The positions on a lattice, before any shift with the configuration."""
        if isinstance(self.positions, list):
            sites, given = self.positions, self.positions
        elif isinstance(self.positions, Grid):
            sites, given = _grid_sites(self.positions, dims), [self.positions.origin]
        else:
            sites, given = _random_sites(self.positions, self.room(dims)), []
        for site in given:
            if not all(0 <= x < size for x, size in zip(site, dims, strict=True)):
                raise Refusal(
                    f"The source {site} lies outside the {' x '.join(map(str, dims))} lattice.",
                    f"Give (x, y, z, t) from (0, 0, 0, 0) to {tuple(size - 1 for size in dims)}.",
                )
        if not self.local and any(site[:3] != (0, 0, 0) for site in sites):
            raise Refusal(f"A {self.shape} source has no spatial position.", "Give its position as (0, 0, 0, t).")
        return sites


class Source(Placement):
    operators: EndOperators
    """Written as they annihilate the hadron, like the sink's; the conjugate is taken for you."""
    noise: Noise | None = None
    """On a wall, for the one-end trick: its mean is the point source's correlator, at any momentum."""
    quark_momenta: QuarkMomenta | None = None
    """Of a wall's fields: `quark`, `antiquark`, or one such as `d`, which rules. The others are at rest."""

    def identity(self) -> Identity:
        operators = list(map(operator_identity, self.operators))
        return super().identity() | {"operators": operators, "noise": identity_of(self.noise)}

    def axes(self, dims: Site) -> dict[str, list[Any]]:
        return {"source": self.sites(dims)} | ({"hit": list(range(self.noise.hits))} if self.noise else {})

    @model_validator(mode="after")
    def _check_noise(self) -> "Source":
        if self.noise and self.local:
            raise ValueError("noise needs `shape: wall`")
        if self.noise:
            self.noise.check_wall(self.operators)
        return self


class Sink(Model):
    operators: EndOperators
    quark_momenta: QuarkMomenta | None = None
    """As at the source."""
    shape: ShapeName = "point"
    smearing: Smearing | None = None

    @property
    def local(self) -> bool:
        return SHAPES[self.shape].local

    def identity(self) -> Identity:
        operators = list(map(operator_identity, self.operators))
        return {"operators": operators, "shape": self.shape, "smearing": identity_of(self.smearing)}


def smearing_parameters(end: str, smearing: Smearing | None) -> dict[str, Any]:
    return {f"{end}_smearing": [smearing.width, smearing.steps]} if smearing else {}


def _grid_sites(grid: Grid, dims: Site) -> list[Site]:
    if any(size % n for n, size in zip(grid.grid, dims, strict=True)):
        raise Refusal(f"A grid of {grid.grid} sources does not divide the lattice {dims}.", "Choose counts that do.")
    axes = [
        [(x + k * size // n) % size for k in range(n)] for x, n, size in zip(grid.origin, grid.grid, dims, strict=True)
    ]
    sites = [(x, y, z, t) for t, z, y, x in itertools.islice(itertools.product(*axes[::-1]), MAX_SOURCES + 1)]
    if len(sites) > MAX_SOURCES:
        raise Refusal(f"The grid {grid.grid} has more than {MAX_SOURCES} sources.", "Choose a coarser one.")
    return sites


def _random_sites(wanted: RandomSites, dims: Site) -> list[Site]:
    if wanted.random > dims[0] * dims[1] * dims[2] * dims[3]:
        raise Refusal(f"The lattice has no room for {wanted.random} distinct sources.", "Ask for fewer.")
    sites: dict[Site, None] = {}
    draws = itertools.count()
    while len(sites) < wanted.random:
        # A hash, unlike a library's generator, gives the same sites in every release.
        digest = hashlib.sha256(f"source {wanted.seed} {next(draws)}".encode()).digest()
        x, y, z, t = (int.from_bytes(digest[8 * mu : 8 * mu + 8], "big") % dims[mu] for mu in range(4))
        sites[x, y, z, t] = None
    return list(sites)
