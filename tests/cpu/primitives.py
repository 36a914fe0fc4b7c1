"""The calls recorded from PyQUDA, as a program for the engine: primitives.py GAUGE_FILE OUTPUT"""

import sys

import numpy as np
from pyquda_utils import core, gamma, io, phase, source

gauge_file, output = sys.argv[1:]
core.init([1, 1, 1, 1], resource_path="unused")
info = core.LatticeInfo([4, 4, 12, 16], -1, 1.0)
u = io.readChromaQIOGauge(gauge_file)


def after(method, *args):
    changed = u.copy()
    return changed, getattr(changed, method)(*args)


wave = phase.MomentumPhase(info).getPhase([1, 0, 2], [1, 2, 5, 13])
stout, _ = after("stoutSmear", 1, 0.125, 4)
flowed, energies = after("wilsonFlow", 10, 0.02)
clover = core.getClover(info, -0.02, 1e-14, 5000, 1.0, 1.160920226, 1.160920226)
wilson = core.getWilson(info, 0.1, 1e-14, 5000)

with clover.useGauge(stout):
    s = core.invert(clover, "point", [1, 2, 5, 13])
    x = s.getFermion(2, 1)
    fields = {
        "s": s,
        "core.invert(clover,'wall',3,wave)": core.invert(clover, "wall", 3, wave),
        "core.invertSequential(clover,s,5)": core.invertSequential(clover, s, 5),
        "core.invertPropagator(clover,s)": core.invertPropagator(clover, s),
        "clover.mat(u.covDev(x,0))": clover.mat(u.covDev(x, 0)),
    }
with wilson.useGauge(u):
    fields["core.invert(wilson,'point',[0,0,0,0])"] = core.invert(wilson, "point", [0, 0, 0, 0])

squares = [[[0, 3, 4, 7]], [[1, 3, 5, 7]], [[2, 3, 6, 7]], [[0, 1, 4, 5]]]
fields |= {
    "u": u,
    "u.loop([[[0,3,4,7]],[[1,3,5,7]],[[2,3,6,7]],[[0,1,4,5]]],[1.0])": u.loop(squares, [1.0]),
    "u after stoutSmear(1,0.125,4)": stout,
    "u after stoutSmear(3,0.1,3)": after("stoutSmear", 3, 0.1, 3)[0],
    "u after apeSmear(2,0.5,3)": after("apeSmear", 2, 0.5, 3)[0],
    "u after hypSmear(1,0.75,0.6,0.3,4)": after("hypSmear", 1, 0.75, 0.6, 0.3, 4)[0],
    "u after wilsonFlow(10,0.02)": flowed,
    "u after symanzikFlow(10,0.02)": after("symanzikFlow", 10, 0.02)[0],
    **{f"u.covDev(x,{mu})": u.covDev(x, mu) for mu in (2, 3, 6, 7)},
    "x.shift(1,2)": x.shift(1, 2),
    "source.gaussianSmear(s,u,1.5,10)": source.gaussianSmear(s, u, 1.5, 10),
}
values = {
    **{call: field.getHost().ravel()[::101] for call, field in fields.items()},
    "u.plaquette()": u.plaquette(),
    "u.polyakovLoop()": u.polyakovLoop(),
    "u.energy()": u.energy(),
    "u.qcharge()": u.qcharge(),
    "u.loopTrace([[0,0,3,4,4,7],[2,3,6,7]])": u.loopTrace([[0, 0, 3, 4, 4, 7], [2, 3, 6, 7]]),
    "u.wilsonFlow(10,0.02)": energies,
    "u.qcharge() after wilsonFlow(10,0.02)": flowed.qcharge(),
    "gamma.gamma(n) for n in range(16)": [gamma.gamma(n).get() for n in range(16)],
    "MomentumPhase(info).getPhase([1,0,2],[1,2,5,13])": wave.get(),
    "s.lexico().ravel()[::101]": s.lexico().ravel()[::101],
    "s.norm2()": s.norm2(),
}
np.savez(output, **values)
