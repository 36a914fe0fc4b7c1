"""Noise eta = exp(2 pi i k / n), with <eta_j eta_l^*> = delta_jl, on a wall or on the whole lattice."""

from __future__ import annotations

from typing import Any, Literal, get_args

from pydantic import Field, field_validator, model_validator

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model
from core_architecture.plan.identity import Identity
from core_architecture.plan.language import parse_operator
from core_architecture.plan.shape import Site

MAX_HITS = 4096
MAX_PROBES = 8192
ORDERS = {"Z2": 2, "Z3": 3, "Z4": 4, "U(1)": 2**32}
Dilution = Literal["spin", "colour", "time", "even-odd"]


class Noise(Model):
    """It depends on the seed, the configuration's name and the hit's number, and on nothing else."""

    group: Literal["Z2", "Z3", "Z4", "U(1)"] = "Z4"
    hits: int = Field(1, ge=1, le=MAX_HITS)
    seed: int = 0
    dilution: list[Dilution] = []
    """A wall takes only `spin`."""

    @property
    def order(self) -> int:
        return ORDERS[self.group]

    def identity(self) -> Identity:
        return {"group": self.group, "hits": self.hits, "seed": self.seed, "dilution": self.dilution}

    def parameters(self) -> dict[str, Any]:
        return {"noise_order": self.order, "noise_seed": self.seed}

    @field_validator("dilution")
    @classmethod
    def _in_order(cls, dilution: list[Dilution]) -> list[Dilution]:
        return [part for part in get_args(Dilution) if part in dilution]

    def check_wall(self, operators: list[str]) -> None:
        """The mean must put all quarks of each source operator on one site."""
        if set(self.dilution) - {"spin"}:
            raise ValueError("a noise wall can be diluted in spin only; undiluted, it already has all 12 columns")
        for text in operators:
            operator = parse_operator(text)
            if any(len(term.fields) > 3 for term in operator.terms):
                raise ValueError(
                    f"`{text}` has more than three quark fields, which one noise would pair up on different sites, "
                    "so its mean would not be the point source's"
                )
            if operator.has_derivative:
                raise ValueError(
                    "a derivative at a noise wall is not built; put it at the sink, or take a point source"
                )
            if operator.fermionic and self.group != "Z3":
                raise ValueError(f"a baryon needs Z3 noise, since three factors of {self.group} noise average to zero")
            if operator.fermionic and self.dilution:
                raise ValueError("a baryon's noise can't be diluted in spin: its three quarks would have one colour")


class VolumeNoise(Noise):
    """Each site, spin and colour has an entry of its own."""

    interlace: int | None = Field(None, ge=2, le=1024)
    """Diluted by t modulo this."""
    probes: int | None = Field(None, ge=2, le=MAX_PROBES)
    """Hierarchical probing: each hit is multiplied by so many Hadamard vectors, a power of two."""

    def identity(self) -> Identity:
        return super().identity() | {"interlace": self.interlace, "probes": self.probes}

    def parameters(self) -> dict[str, Any]:
        return super().parameters() | {"interlace": self.interlace}

    def check(self, dims: Site) -> None:
        if self.interlace and self.interlace > dims[3]:
            cause = f"A time interlace of {self.interlace} is past the lattice's {dims[3]} time slices."
            raise Refusal(cause, "Take a smaller one, or write `diluted in time`.")
        period = 2 ** (((self.probes or 1).bit_length() + 2) // 4)
        if any(side % period for side in dims):
            cause = f"The colouring of {self.probes} probing vectors repeats every {period} sites"
            raise Refusal(f"{cause}, which does not divide the lattice {dims}.", "Take fewer vectors.")

    @model_validator(mode="after")
    def _check_parts(self) -> VolumeNoise:
        if self.interlace and "time" in self.dilution:
            raise ValueError("dilution in time leaves nothing for a time interlace to part")
        if self.probes and self.probes.bit_count() != 1:
            raise ValueError("probing vectors complete a colouring only at a power of two, such as 2, 32 or 512")
        if self.probes and "even-odd" in self.dilution:
            raise ValueError("the first two probing vectors are even-odd dilution already; leave that out")
        return self
