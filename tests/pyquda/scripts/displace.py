"""Prints how far a solve is from the right one, after each way to displace QUDA's field."""

import json
import sys

from lattice import core, distance, gauge, info, operator, point, source
from pyquda.dirac import general

from core_architecture.runtime.quarks import shifted, wilson_lines
from core_architecture.runtime.solver import solve

links, other = gauge(1), gauge(2)
(light, quark), (heavy, heavy_quark) = operator(0.5), operator(0.9)
wilson = core.getWilson(info, 0.9, 1e-12, 1000)
periodic = core.getClover(core.LatticeInfo(info.global_size, 1), 0.9, 1e-12, 1000, 1.0, 1.2)


def plainly(links):
    dirac, _ = operator(0.5)
    with dirac.useGauge(links):
        return core.invertPropagator(dirac, point, 12)


def in_a_scope(dirac, links):
    with dirac.useGauge(links):
        solve(dirac, point, quark)


def by_a_bare_call():
    param = other.gauge_dirac.gauge_param
    param.use_resident_gauge = 0
    sys.modules["pyquda.quda"].loadGaugeQuda(other.data_ptrs, param)


def by_a_bare_call_under_another_operator():
    solve(heavy, point, heavy_quark, links)
    by_a_bare_call()


def with_a_wrong_clover_term_on_the_way_back():
    solve(heavy, point, heavy_quark, links)
    right_call = general.loadCloverQuda
    general.loadCloverQuda = lambda *arguments: setattr(general, "loadCloverQuda", right_call)


WAYS = {
    "nothing": lambda: None,
    "an observable": other.plaquette,
    "link smearing": lambda: other.copy().stoutSmear(1, 0.1, 4),
    "quark smearing": lambda: source.gaussianSmear(point, other, 1.0, 2),
    "gauge fixing": lambda: other.copy().fixingOVR(3, 2, 100, 1.7, 1e-3, 10, 1),
    "a shift": lambda: shifted(point, other, 2),
    "another operator": lambda: solve(heavy, point, heavy_quark, links),
    "an operator with no clover term": lambda: solve(wilson, point, heavy_quark, links),
    "another time boundary": lambda: periodic.loadGauge(links),
    "another operator, by hand": lambda: heavy.loadGauge(other, True),
    "another operator's freeGauge": heavy.freeGauge,
    "its own freeGauge": light.freeGauge,
    "other links": lambda: solve(light, point, quark, other),
    "other links, by hand": lambda: light.loadGauge(other, True),
    "a scope of another operator": lambda: in_a_scope(heavy, other),
    "a scope of its own": lambda: in_a_scope(light, links),
}
if "pyquda.quda" in sys.modules:
    WAYS["a bare call of QUDA"] = by_a_bare_call
    WAYS["a bare call, under another operator"] = by_a_bare_call_under_another_operator
    WAYS["a clover term that is not made"] = with_a_wrong_clover_term_on_the_way_back

right, found = plainly(links), {}
solve(light, point, quark, links)
for name, displace in WAYS.items():
    displace()
    found[name] = distance(solve(light, point, quark, links), right)

without_clover = solve(wilson, point, heavy_quark, links)
with wilson.useGauge(links):
    found["back to no clover term"] = distance(without_clover, core.invertPropagator(wilson, point, 12))

with light.useGauge(links):
    for name in ("nothing", "quark smearing", "a shift", "another operator"):
        WAYS[name]()
        found[f"{name}, inside useGauge"] = distance(solve(light, point, quark), right)

twice = shifted(shifted(right, other, 2), other, 2)
for _, line in wilson_lines([right], other, [[2], [2, 2]]):  # noqa: B007
    solve(light, point, quark, links)
found["a solve between Wilson lines"] = distance(line, twice)

right = plainly(other)
solve(light, point, quark, links)
links.data[:] = other.data
found["a change in place"] = distance(solve(light, point, quark, links), right)
solve(heavy, point, heavy_quark, links)
links.data[:] = gauge(3).data
found["a change in place, under another operator"] = distance(solve(light, point, quark, links), plainly(links))
links.stoutSmear(1, 0.1, 4)
found["smearing in place"] = distance(solve(light, point, quark, links), plainly(links))
print("distances:", json.dumps(found))
