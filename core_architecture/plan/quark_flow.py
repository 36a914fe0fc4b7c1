"""The gradient flow of quark fields (arXiv:1302.5246):  d chi / dt = Laplacian[V(t)] chi,  from chi(0) = q."""

from typing import Annotated, Any

from pydantic import Field

from core_architecture.errors import Refusal
from core_architecture.plan.documents import Model
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.fields import LinkSmearing, WilsonLine
from core_architecture.plan.identity import Identity, identity_of
from core_architecture.plan.language import parse_operator
from core_architecture.plan.measurement import Axes, Distinct, one_to

MAX_STEP = 0.15  # the integrator is stable up to 2.51 over the Laplacian's largest eigenvalue, 16
MAX_STEPS = 10_000


class QuarkFlow(Model):
    """The operator is built of flowed quark fields, and of the links of the same Wilson flow."""

    step: float = Field(0.01, ge=1e-6, le=MAX_STEP)
    at: Annotated[list[Annotated[int, Field(ge=0, le=MAX_STEPS)]], one_to(256), Distinct]
    """The numbers of the steps after which to measure. They form the flow_time axis."""
    links: LinkSmearing | None = None
    """Those from which the flow starts."""

    @property
    def times(self) -> list[float]:
        return [float(f"{n * self.step:.12g}") for n in self.at]

    def identity(self) -> Identity:
        return {"step": self.step, "at": self.at, "links": identity_of(self.links)}

    def axes(self) -> Axes:
        return {"flow_time": self.times}

    def parameters(self) -> dict[str, Any]:
        return {"flow_step": self.step, "flow_steps": self.at}

    def check(self, ensemble: Ensemble) -> None:
        if ensemble.anisotropy or ensemble.t_boundary == "dirichlet":
            cause = "The flow of quark fields is not built for an anisotropic lattice or a Dirichlet boundary."
            raise Refusal(cause, "Leave out the flow, or choose another --ensemble.")

    def check_operators(self, texts: list[str], line: WilsonLine | None, derivative_links: LinkSmearing | None) -> None:
        """For a model's validator, so it raises ValueError."""
        operators = list(map(parse_operator, texts))
        if any(len(term.fields) != 2 for operator in operators for term in operator.terms):
            raise ValueError("only a bilinear can be flowed")
        if any(operator.conserved for operator in operators):
            raise ValueError("a flowed current is not conserved; write a local one, such as `ubar gt u`")
        differentiated = any(operator.has_derivative for operator in operators)
        if (line and (line.links or line.unit)) or (derivative_links and differentiated):
            raise ValueError("a flowed operator takes the flowed links; `flow links ...` smears those at its start")
