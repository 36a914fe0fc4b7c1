"""The identifiers of a bundle's code. Each thing keeps one, and none hides another or a name of Python's."""

import builtins
import itertools
import keyword
from collections import defaultdict
from collections.abc import Iterator, Sequence

from core_architecture.codegen.notation import spin_name
from core_architecture.graph.contractions import Contraction
from core_architecture.graph.node import Loop, Node, Number
from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.measurement import Measurement
from core_architecture.plan.model import Plan
from core_architecture.wick.spin import Spin

# What the templates and the nodes spell out themselves.
_RESERVED = {"End", "Job", "contractions", "core", "custom", "determinants", "einsum", "eps", "gamma", "job"}
_RESERVED |= {"column_products", "open_legs"}  # kernels.json knows them by these names
_RESERVED |= {"DIAGRAMS", "Diagrams", "Vertex"}
_RESERVED |= {"latt_info", "p", "path", "q", "record", "t_seq", "wave", *keyword.kwlist, *dir(builtins)}
_LOOP_VARIABLES = {"gauge", "x0", "n", "n_flow", "n_q", "sums"}
_SUFFIXES = {"sink": "sinks", "current": "currents", "insertion": "currents", "source": "source"}


class Names:
    """This is the `Code` that nodes write with. Loops that stand side by side use the same names again."""

    def __init__(self, plan: Plan, ensemble: Ensemble) -> None:
        self.ensemble = ensemble
        self.users: Sequence[Measurement] = plan.measurements
        self.imports: dict[str, set[str]] = defaultdict(set)
        self._given: dict[object, str] = {}
        self._namesakes: dict[str, Contraction] = {}
        self._holders: dict[str, list[Loop | None]] = defaultdict(list)
        for m in plan.measurements:
            self.of(m.name, m.name)

    def __getitem__(self, thing: Node | Number | Contraction | Measurement) -> str:
        if isinstance(thing, Measurement):
            return self._given[thing.name]
        if isinstance(thing, Number):
            places = (f"{self[m]}.{key}" for m in self.users for key in thing.keys_in(m))
            return next(places) if thing.key else repr(thing.value)
        if isinstance(thing, Contraction):
            self.use("contractions")
            return f"contractions.{self.function(thing)}"
        if thing.inline:
            (expression,) = thing.lines(self)
            return expression
        if thing not in self._given:
            wanted = thing.variable(self)
            self._given[thing] = wanted if wanted in _LOOP_VARIABLES else self._claim(wanted, thing.loop)
        return self._given[thing]

    def listed(self) -> str:
        return ", ".join(self[m] for m in self.users)

    def use(self, dotted: str) -> str:
        module, _, name = dotted.rpartition(".")
        alias = name if name in _RESERVED else self.of(("import", dotted), name)
        self.imports[module].add(name if alias == name else f"{name} as {alias}")
        return alias

    def of(self, thing: object, wanted: str) -> str:
        """A name that nothing else in the bundle has."""
        if thing not in self._given:
            self._given[thing] = self._claim(wanted, None)
        return self._given[thing]

    def function(self, contraction: Contraction) -> str:
        """A measurement's first contraction at the sink takes its name, which contractions.py has no other use for."""
        name = self._given[contraction.measurement]
        if contraction.place == "sink" and self._namesakes.setdefault(name, contraction) == contraction:
            return name
        return self.of(contraction, f"{name}_{_SUFFIXES[contraction.place]}")

    def spin(self, spin: Spin) -> str:
        return self.of(("spin", spin), spin_name(spin))

    def _claim(self, wanted: str, loop: Loop | None) -> str:
        name = next(name for name in _spellings(wanted) if self._is_free(name, loop))
        self._holders[name].append(loop)
        return name

    def _is_free(self, name: str, loop: Loop | None) -> bool:
        if name in _RESERVED or name in _LOOP_VARIABLES:
            return False
        return all(loop and holder and holder != loop and holder.depth == loop.depth for holder in self._holders[name])


def _spellings(wanted: str) -> Iterator[str]:
    return itertools.chain([wanted], (f"{wanted}_{n}" for n in itertools.count(2)))
