"""Faults to plant in the programs of programs.py. Each changes a result, and none makes the program crash."""

from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from tests.verify.planting import KEPT, Edit, Hook, argument, first, keep, result

RANKS = "Two ranks, split in t"


class Fault(NamedTuple):
    program: str
    how: Edit | Hook
    caught_by: str = "Reference"


SOURCE = "pyquda_utils.source:propagator"
SMEAR_SOURCE, SMEAR_SINK = "runtime.smearing:smear_source", "pyquda_utils.source:gaussianSmear"
SMEAR = f"{SMEAR_SOURCE} {SMEAR_SINK}"
PHASE, PHASES = "pyquda_utils.phase:MomentumPhase.getPhase", "pyquda_utils.phase:MomentumPhase.getPhases"
DIRAC, LATTICE = "pyquda_utils.core:getDirac", "pyquda_utils.core:LatticeInfo.__init__"
STOUT, BOUNDARY = "pyquda_utils.core:LatticeGauge.stoutSmear", "pyquda_utils.core:LatticeGauge.setAntiPeriodicT"
SHIFT = "pyquda_utils.core:LatticeLink.shift"
EINSUM, GAMMA, DETERMINANTS = "runtime.algebra:einsum", "runtime.algebra:gamma", "runtime.algebra:determinants"
ADD, FINISH = "runtime.measurement:Measurement.add", "runtime.measurement:Measurement.finish"
SEQUENTIAL, SUM = "runtime.contractor:Contractor.sequential_source", "runtime.contractor:sum_over_ranks"
LINES, BOOSTED = "runtime.quarks:wilson_lines", "runtime.quarks:boosted"
LOOPS, FLOW = "runtime.observables:wilson_loops", "runtime.observables:flow_history"
MEASUREMENT = "runtime/measurement.py"


def install(name):
    """Runs in the faulty program, before its own imports."""
    argument(SOURCE, lambda t_srce: keep("x0", t_srce)).install()
    Hook(STOUT, keep_thin_links).install()
    (FAULTS | CONTROLS)[name].how.install()


def keep_thin_links(right, links, *args, **kwargs):
    keep("thin", links.copy())
    return right(links, *args, **kwargs)


def exchange_term(factor):
    return Hook(EINSUM, lambda right, term, *operands: right(term, *operands) * (1 if term == first(term) else factor))


def transposed(a, b):
    """In the first propagator of each term."""
    return Hook(EINSUM, lambda right, term, S, *others: right(term, S.swapaxes(a, b), *others))


def smeared(links):
    links = links.copy()
    links.stoutSmear(1, 0.125, 4)
    return links


def stale_links(right, links, *args, **kwargs):
    links.data[:] = first(links.copy()).data
    return right(links, *args, **kwargs)


def thin_links(right, links):
    links.data[:] = KEPT["thin"].data
    return right(links)


def unsmeared(right, x, *args):
    return x


def vector_current(right, term, *operands):
    from runtime.algebra import gamma

    axial = [np.shape(operand) == (4, 4) and np.allclose(operand, gamma(4)) for operand in operands]
    return right(term, *(a @ gamma(15) if is_axial else a for a, is_axial in zip(operands, axial, strict=True)))


def one_weight_negated(sink):
    (*place, weight), *others = sink.weights
    return sink._replace(weights=[(*place, -weight), *others])


def no_volume(right, job, *args):
    right(job, *args)
    job.spatial_volume = 1


def swapped_sides(right, gauge, planes, R, T):
    return right(gauge, planes, T, R)


def own_slices(_, latt_info, local, time_axis):
    return local.take(range(latt_info.GLt), time_axis, mode="wrap")


def on_the_first_rank(latt_info):
    return SimpleNamespace(gt=0, Lt=latt_info.Lt, GLt=latt_info.GLt, mpi_comm=latt_info.mpi_comm)


FAULTS = {
    "overall sign": Fault("proton", argument(ADD, lambda values: -values)),
    "conjugated result": Fault("proton", argument(ADD, lambda values: values.conj())),
    "off by a part in a million": Fault("proton", argument(ADD, lambda values: 1.000001 * values)),
    "single precision": Fault("proton", argument(ADD, lambda values: values.astype("complex64"))),
    "missing exchange term": Fault("proton", exchange_term(0)),
    "sign of the exchange term": Fault("proton", exchange_term(-1)),
    "spin transpose": Fault("proton", transposed(1, 2)),
    "colour transpose": Fault("proton", transposed(3, 4)),
    "opposite parity": Fault("proton", Hook(GAMMA, lambda right, n: -right(n) if n == 8 else right(n))),
    "gt taken as gamma(4)": Fault("proton", argument(GAMMA, lambda n: 4 if n == 8 else n)),
    "sign of the phase": Fault("proton", result(PHASES, lambda phases: phases.conj())),
    "phase from the origin": Fault("proton", argument(PHASES, lambda x0: [0, 0, 0, 0])),
    "momenta in reverse order": Fault("proton", result(PHASES, lambda phases: phases[::-1])),
    "momentum as (z, y, x)": Fault("proton", argument(PHASES, lambda mom_mode_list: np.flip(mom_mode_list, 1))),
    "source with x and y swapped": Fault("proton", argument(SOURCE, lambda t_srce: [*t_srce[1::-1], *t_srce[2:]])),
    "periodic quarks": Fault("proton", argument(LATTICE, lambda t_boundary: 1)),
    "no clover term": Fault("proton", Hook(DIRAC, lambda right, *args, **kwargs: right(*args[:4]))),
    "mass off by 1e-5": Fault("proton", argument(DIRAC, lambda mass: mass + 1e-5)),
    "action on thin links": Fault("proton", Hook(STOUT, lambda *args, **kwargs: None)),
    "spatial stout": Fault("proton", argument(STOUT, lambda dir_ignore: 3)),
    "links kept from the last configuration": Fault("proton", Hook(STOUT, stale_links)),
    "missing boundary sign": Fault("proton", Edit(MEASUREMENT, r":\] \*= t_boundary", ":] *= 1")),
    "time not counted from the source": Fault("proton", Edit(MEASUREMENT, r"-x0\[3\]", "0")),
    "missing MPI sum": Fault("proton", Hook(SUM, own_slices), RANKS),
    "local time for global": Fault("proton", argument(SUM, on_the_first_rank), RANKS),
    "sign of the phase, under wide smearing": Fault("wide", result(PHASES, lambda phases: phases.conj())),
    "missing conjugate": Fault("amplitude", Edit("contractions.py", r"\.conj\(\)", "")),
    "swapped flavours": Fault("amplitude", argument(DIRAC, lambda mass: first(mass))),
    "smeared links in the Wilson line": Fault("amplitude", argument(LINES, smeared)),
    "line in the opposite direction": Fault("amplitude", argument(LINES, lambda paths: [[6] * len(p) for p in paths])),
    "line one link short": Fault("amplitude", argument(LINES, lambda paths: [path[1:] for path in paths])),
    "antiquark boosted like the quark": Fault("amplitude", argument(BOOSTED, lambda k: np.abs(k))),
    "quark smearing on smeared links": Fault("amplitude", argument(BOOSTED, smeared)),
    "sink not smeared": Fault("amplitude", Hook(SMEAR_SINK, unsmeared)),
    "source not smeared": Fault("amplitude", Hook(SMEAR_SOURCE, unsmeared)),
    "t_seq off by one": Fault("charge", argument(SEQUENTIAL, lambda t: t + 1)),
    "t_seq from the origin": Fault("charge", argument(SEQUENTIAL, lambda t: t - KEPT["x0"][3])),
    "vector for axial current": Fault("charge", Hook(EINSUM, vector_current)),
    "boundary sign one slice late": Fault("charge", Edit(MEASUREMENT, r">= extent", "> extent")),
    "boundary sign at every t_seq": Fault("charge", Edit(MEASUREMENT, r">= extent", ">= 0")),
    "sequential source on one rank's time": Fault(
        "charge", Edit("runtime/contractor.py", r"rank_t == self\.latt_info\.gt", "True"), RANKS
    ),
    "sign of the sink's momentum": Fault("decay", result(PHASE, lambda phase: phase.conj())),
    "sign of the transfer": Fault("decay", result(PHASES, lambda phases: phases.conj())),
    "transfers in reverse order": Fault("decay", result(PHASES, lambda phases: phases[::-1])),
    "tau off by one": Fault("decay", argument(ADD, lambda values: np.roll(values, -1, axis=-1))),
    "spectator for the active quark": Fault("decay", argument(DIRAC, lambda mass: 0.7 if mass > 1 else mass)),
    "conserved current without the boundary": Fault("conserved", Hook(BOUNDARY, lambda *args: None)),
    "conserved current on thin links": Fault("conserved", Hook(BOUNDARY, thin_links)),
    "gauge not fixed": Fault("wall", Hook("runtime.job:Job.fix_gauge", lambda right, job, gauge, m: gauge)),
    "volume factor of a wall": Fault("wall", Hook("runtime.job:Job.__init__", no_volume)),
    "one weight of a determinant": Fault("deuteron", argument(DETERMINANTS, one_weight_negated)),
    "R and T swapped": Fault("loops", Hook(LOOPS, swapped_sides)),
    "one plane of three": Fault("loops", argument(LOOPS, lambda planes: planes[:1])),
    "Symanzik for Wilson flow": Fault("loops", argument(FLOW, lambda action: "symanzik")),
    "loops of one rank": Fault(
        "loops", Hook("runtime.observables:_mean", lambda _, latt_info, total: total / latt_info.volume), RANKS
    ),
    "another mass in job.json": Fault("proton", Edit("job.json", r"-0\.12", "-0.13"), "job.json"),
    "another t_seq in job.json": Fault("charge", Edit("job.json", r'("t_seq": \[\s*)6', r"\g<1>7"), "job.json"),
    "another gauge file in job.json": Fault("loops", Edit("job.json", r"Q4x16_\{cfg\}", "Q4x16_100"), "job.json"),
    "periodic time in job.json": Fault("proton", Edit("job.json", r'"t_boundary": -1', '"t_boundary": 1'), "job.json"),
}


# Each function below takes `wrong`, which spoils one component of a vector or of each in a list.


def placed(wrong):
    """Modulo the sides: a source outside the lattice would be zero, which is too easy to see."""
    return argument(SOURCE, lambda t_srce, latt_info: (wrong(t_srce) % latt_info.global_size).tolist())


def second_source(wrong):
    return argument(PHASES, lambda x0: x0 if x0 == first(x0) else wrong(x0))


def legs(wrong):
    def walk(path):
        ahead = wrong([path.count(mu) - path.count(mu + 4) for mu in range(4)])
        return [mu + 4 * int(n < 0) for mu, n in enumerate(ahead) for _ in range(abs(n))]

    return argument(LINES, lambda paths: list(map(walk, paths)))


def loop_sides(wrong):
    def instead(right, link, n, mu):
        steps = int(wrong([n] * 4)[mu])
        return right(link, abs(steps), mu + 4 * (steps < 0)) if steps else link

    return Hook(SHIFT, instead)


def window(wrong):
    def instead(right, m, *args):
        m.entry = {**m.entry, "times": [int(wrong([t])[0]) for t in m.entry["times"]]}
        return right(m, *args)

    return Hook(FINISH, instead)


def t_seq(wrong):
    return argument(SEQUENTIAL, lambda t: KEPT["x0"][3] + int(wrong([t - KEPT["x0"][3]])[0]))


COMPONENTS = {
    "source": ("pion", "xyzt", placed),
    "source in the phase": ("pion", "xyz", lambda wrong: argument(PHASES, lambda x0: wrong(x0))),
    "momentum": ("pion", "xyz", lambda wrong: argument(PHASES, lambda mom_mode_list: wrong(mom_mode_list))),
    "time window": ("pion", "t", window),
    "second source in the phase": ("shifted", "xyz", second_source),
    "shift": ("shifted", "xyzt", lambda wrong: result("runtime.positions:shift", lambda dx: wrong(dx).tolist())),
    "wall": ("slice", "t", lambda wrong: argument(SOURCE, lambda t_srce: int(wrong([t_srce])[0]) % 8)),
    "sink momentum": ("recoil", "xyz", lambda wrong: argument(PHASE, lambda mom_mode: wrong(mom_mode))),
    "transfer": ("recoil", "xyz", lambda wrong: argument(PHASES, lambda mom_mode_list: wrong(mom_mode_list))),
    "source in both phases": ("recoil", "xyz", lambda wrong: argument(f"{PHASE} {PHASES}", lambda x0: wrong(x0))),
    "t_seq": ("recoil", "t", t_seq),
    "boost": ("boosted", "xyz", lambda wrong: argument(BOOSTED, lambda k: wrong(k))),
    "leg with no links": ("displaced", "xyzt", legs),
    "loop side": ("rectangle", "xyzt", loop_sides),
}


def scaled(mu, factor):
    def wrong(vectors):
        vectors = np.array(vectors)
        vectors[..., mu] *= factor
        return vectors

    return wrong


for what, (program, axes, spoil) in COMPONENTS.items():
    for mu, axis in enumerate(axes):
        FAULTS[f"{what}: {axis} dropped"] = Fault(program, spoil(scaled(mu, 0)))
        FAULTS[f"{what}: {axis} negated"] = Fault(program, spoil(scaled(mu, -1)))

# The same hooks with no component spoilt must change nothing, or the faults above would prove nothing.
CONTROLS = {what: Fault(program, spoil(scaled(0, 1))) for what, (program, _, spoil) in COMPONENTS.items()}

FAULTS |= {
    "source in the phase: all negated": Fault("pion", argument(PHASES, lambda x0: np.negative(x0))),
    "source in the phase: x and y negated": Fault("pion", argument(PHASES, lambda x0: np.multiply(x0, [-1, -1, 1, 1]))),
    "source in the phase: x and y swapped": Fault("pion", argument(PHASES, lambda x0: [x0[1], x0[0], *x0[2:]])),
    "momentum without its signs": Fault("pion", argument(PHASES, lambda mom_mode_list: np.abs(mom_mode_list))),
    "phase kept from the first source": Fault("shifted", argument(PHASES, lambda x0: first(x0))),
    "the source's width at the sink": Fault("boosted", argument(SMEAR, lambda rho: first(rho))),
    "the source's steps at the sink": Fault("boosted", argument(SMEAR, lambda n_steps: first(n_steps))),
    "flow steps counted by their place": Fault("loops", argument(FLOW, lambda steps: list(range(len(steps))))),
    "flow step dropped": Fault("loops", argument(FLOW, lambda epsilon: 0.0)),
    "flow step negated": Fault("loops", argument(FLOW, lambda epsilon: -epsilon)),
}
