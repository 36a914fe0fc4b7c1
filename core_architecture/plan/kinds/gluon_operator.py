"""O(t) = sum_x exp(-i p.x) Tr [ F_mu,nu(x) W F_rho,sigma(x + path) W^dag ],   F_mu,nu = (Q_mu,nu - Q_mu,nu^dag) / 8i"""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.common import COMMON
from core_architecture.plan.clauses.draft import Draft, Keys
from core_architecture.plan.clauses.gluons import FLOWED, SLICES, TRACELESS, flowed, gluonic
from core_architecture.plan.clauses.lines import PATHS
from core_architecture.plan.clauses.links import LINK_SMEARING, links_of
from core_architecture.plan.clauses.wording import Entry, Head, Wording, setting
from core_architecture.plan.fields import LinePath, WilsonLine, path_steps
from core_architecture.plan.gamma import DIRECTIONS
from core_architecture.plan.gluons import Flowed, Gluonic
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.measurement import Axes, Distinct, one_to
from core_architecture.plan.shape import Site

_PLANES = ("xy", "xz", "yz", "xt", "yt", "zt")
ALL_PAIRS = [f"F{first} W F{second}" for first in _PLANES for second in _PLANES]
_STRENGTH = r"f[_^]?([xyzt1-4]),?([xyzt1-4])"


def indices(text: str) -> list[int]:
    """mu, nu, rho and sigma."""
    found = re.fullmatch(rf"{_STRENGTH}w?{_STRENGTH}(?:w\^?(?:dag|dagger|\u2020))?", "".join(text.lower().split()))
    if not found:
        raise ValueError(f"`{text[:80]}` is not a gluon operator such as `Ftx W Fzx`")
    mu, nu, rho, sigma = ("xyzt1234".index(letter) % 4 for letter in found.groups())
    if mu == nu or rho == sigma:
        raise ValueError(f"`{text}` is exactly zero, since F is antisymmetric")
    return [mu, nu, rho, sigma]


def _tidy(text: str) -> str:
    return "F{}{} W F{}{}".format(*(DIRECTIONS[mu] for mu in indices(text)))


def _always(per_time_slice: bool) -> bool:
    if not per_time_slice:
        raise ValueError("a gluon operator has a result on each time slice; sum it with `reduce`")
    return True


class GluonOperator(Gluonic):
    """Two clover field strengths, joined by a Wilson line there and back, summed over each time slice."""

    kind: Literal["gluon_operator"] = "gluon_operator"
    observables: Annotated[list[Annotated[str, AfterValidator(_tidy)]], one_to(144), Distinct]
    """Such as `Ftx W Fzx`."""
    paths: Annotated[list[LinePath], one_to(4096)] = ["0"]
    """From the first F to the second. They form the displacement axis."""
    per_time_slice: Annotated[bool, AfterValidator(_always)] = True
    flow: Flowed | None = None
    traceless: bool = False
    """Whether F's trace is removed."""

    @property
    def line(self) -> WilsonLine:
        return WilsonLine(paths=self.paths, links=self.links)

    @property
    def definition(self) -> str:
        strength = f"the {'traceless ' * self.traceless}clover F"
        return f"O(t) = Tr [F(x) W F(x + path) W^dag], with {strength}, summed over {self.extent.rstrip(',')}."

    def identity(self) -> Identity:
        operators = {"observables": self.observables, "paths": self.paths, "traceless": self.traceless}
        return super().identity() | operators | {"flow": identity_of(self.flow)}

    def axes(self, dims: Site) -> Axes:
        lines = {"displacement": self.paths}
        return {"observable": self.observables, **self.momentum_axes(), **lines, **self.time_axes(dims)}

    def parameters(self) -> dict[str, Any]:
        paths = [list(path_steps(path)) for path in self.paths]
        flow = self.flow.parameters() if self.flow else {}
        return {"indices": list(map(indices, self.observables)), "paths": paths, **flow}


def _operators(values: Keys) -> Keys:
    texts = re.split(r"(?:,|\band\b)+ *(?=f)", values["operators"], flags=re.IGNORECASE)
    try:
        observables = [_tidy(text.strip(" ,")) for text in texts]
    except ValueError as error:
        raise Refusal(
            f"{error}.", "Write `gluon operator Ftx W Fzx`, or `gluon operator of all index pairs`."
        ) from None
    return {"observables": observables, "needs line": "w" in values["operators"].lower()}


def _expand(draft: Draft) -> list[Entry]:
    paths = draft.take("line.paths")
    if draft.take("needs line") and not paths:
        raise Refusal("The W needs its paths.", "Add a clause such as `lines z = 0..8`.")
    entry = gluonic(draft, "gluon_operator", ["displacement"], sliced=True) | draft.given("observables", "traceless")
    return [entry | {"paths": paths or ["0"], "links": links_of(draft), "flow": flowed(draft)}]


def _write(m: GluonOperator) -> str:
    return "gluon operator " + ("of all index pairs" if m.observables == ALL_PAIRS else ", ".join(m.observables))


WORDING = Wording(
    [
        Head("gluon operator operators:STRENGTHS", "gluon operator Ftx W Fzx, Fty W Fzy", _expand, _operators),
        Head(
            "gluon operator [of|with|for] all index pairs",
            "gluon operator of all index pairs",
            _expand,
            setting({"observables": ALL_PAIRS}),
        ),
    ],
    [*PATHS, *SLICES, LINK_SMEARING, FLOWED, TRACELESS, *COMMON],
    _write,
)
