"""Faults to plant in generated programs. Each changes a result, and none makes the program crash."""

from typing import NamedTuple

from tests.verify.golden import KAON, NUCLEONS, PROTON, along_z, three, two

BOOSTED = {"smearing": {"width": 1.2, "steps": 3, "boost": [0, 0, 3]}}
WIDE = {"smearing": {"width": 7, "steps": 100, "links": {"kind": "ape", "alpha": 0.5, "steps": 20}}}
WALL = {"shape": "wall"}

# As in real requests, sources sit at the origin and momenta lie along z, where many faults hide.
PROGRAMS = {
    "proton": [two(PROTON, momenta=[[0, 0, 1], [0, 0, 2]])],
    "wide": [two(PROTON, PROTON, WIDE, WIDE, momenta=[[0, 0, 1]])],
    "amplitude": [two(KAON, "sbar gt g5 W u", BOOSTED, BOOSTED, momenta=[[0, 0, 4]], line=along_z(5))],
    "charge": [three(PROTON, "ubar gz g5 u - dbar gz g5 d", 6, projectors=["P+ i g5 gz"])],
    "decay": [three("ubar g5 c", "sbar gt c", 7, "ubar g5 s", momenta=[[0, 0, 1]], transfers=[[0, 1, 0], [1, 0, 0]])],
    "conserved": [three(KAON, "sbar Vt s", 5)],
    "wall": [two(KAON, KAON, WALL, WALL, gauge_fixing={"gauge": "coulomb"})],
    "deuteron": [two("(p C gz n)" + NUCLEONS)],
    "loops": [{"kind": "wilson_loop", "R": [2], "T": [5]}, {"kind": "flow", "step": 0.02, "steps": 50}],
}


class Fault(NamedTuple):
    program: str
    file: str
    pattern: str
    replacement: str
    caught_by: str = "Reference"


MAIN, WICK, RANKS = "main.py", "contractions.py", "Two ranks, split in t"
MEASUREMENT, QUARKS, OBSERVABLES = (f"runtime/{name}.py" for name in ("measurement", "quarks", "observables"))

FAULTS = {
    "overall sign": Fault("proton", MAIN, r"add\(sums", "add(-sums"),
    "conjugated result": Fault("proton", MAIN, r"sums\[0\]", "sums[0].conj()"),
    "off by a part in a million": Fault("proton", MAIN, r"sums\[0\]", "1.000001 * sums[0]"),
    "single precision": Fault("proton", MAIN, r"sums\[0\]", 'sums[0].astype("complex64")'),
    "missing exchange term": Fault("proton", WICK, r"- 1 / 2 \* einsum", "- 0 * einsum"),
    "sign of the exchange term": Fault("proton", WICK, r"- 1 / 2 \* einsum", "+ 1 / 2 * einsum"),
    "spin transpose": Fault("proton", WICK, r'"xabij', '"xbaij'),
    "colour transpose": Fault("proton", WICK, r'"xabij', '"xabji'),
    "opposite parity": Fault("proton", WICK, r"gamma\(0\) \+ gamma\(8\)", "gamma(0) - gamma(8)"),
    "gt taken as gamma(4)": Fault("proton", WICK, r"gamma\(8\)", "gamma(4)"),
    "sign of the phase": Fault("proton", MAIN, r"x0\)\.conj\(\)", "x0)"),
    "phase from the origin": Fault("proton", MAIN, r"momenta, x0\)", "momenta, [0, 0, 0, 0])"),
    "momenta in reverse order": Fault("proton", MAIN, r"m0\.momenta", "m0.momenta[::-1]"),
    "momentum as (z, y, x)": Fault("proton", MAIN, r"m0\.momenta", "[p[::-1] for p in m0.momenta]"),
    "source with x and y swapped": Fault("proton", MAIN, r'"point", x0', '"point", [x0[1], x0[0], *x0[2:]]'),
    "periodic quarks": Fault("proton", MAIN, r"job\.dims, job\.t_boundary", "job.dims, 1"),
    "no clover term": Fault("proton", MAIN, r"job\.light\.csw", "0.0"),
    "mass off by 1e-5": Fault("proton", MAIN, r"job\.light\.mass", "job.light.mass + 1e-5"),
    "action on thin links": Fault("proton", MAIN, r"job\.light, action_links", "job.light, gauge"),
    "spatial stout": Fault("proton", MAIN, r"dir_ignore=4", "dir_ignore=3"),
    "links kept from the last configuration": Fault(
        "proton", MAIN, r"= gauge\.copy\(\)", '= vars(job).setdefault("first", gauge).copy()'
    ),
    "missing boundary sign": Fault("proton", MEASUREMENT, r":\] \*= t_boundary", ":] *= 1"),
    "time not counted from the source": Fault("proton", MEASUREMENT, r"-x0\[3\]", "0"),
    "missing MPI sum": Fault(
        "proton",
        "runtime/contractor.py",
        r"sum_over_ranks\(.*2\)",
        "sums.take(range(self.latt_info.GLt), 2, mode='wrap')",
        RANKS,
    ),
    "local time for global": Fault("proton", "runtime/slices.py", r"latt_info\.gt \*", "0 *", RANKS),
    "sign of the phase, under wide smearing": Fault("wide", MAIN, r"x0\)\.conj\(\)", "x0)"),
    "missing conjugate": Fault("amplitude", WICK, r"\.conj\(\)", ""),
    "swapped flavours": Fault("amplitude", MAIN, r"job\.strange\.mass", "job.light.mass"),
    "smeared links in the Wilson line": Fault("amplitude", MAIN, r"gauge, m0\.paths", "action_links, m0.paths"),
    "line in the opposite direction": Fault("amplitude", QUARKS, r"color\), mu\)", "color), (mu + 4) % 8)"),
    "line one link short": Fault("amplitude", MAIN, r"m0\.paths", "[path[1:] for path in m0.paths]"),
    "antiquark boosted like the quark": Fault("amplitude", MAIN, r"-3\.0", "3.0"),
    "quark smearing on smeared links": Fault("amplitude", MAIN, r"boosted\(gauge", "boosted(action_links"),
    "sink not smeared": Fault("amplitude", MAIN, r"source\.gaussianSmear\(\s*S_l,[^*]*\*\S+\s*\)", "S_l"),
    "t_seq off by one": Fault("charge", MAIN, r"x0\[3\] \+ t_seq", "x0[3] + t_seq + 1"),
    "t_seq from the origin": Fault("charge", MAIN, r"x0\[3\] \+ t_seq", "t_seq"),
    "vector for axial current": Fault("charge", WICK, r"S_l, gz\)", "S_l, gz @ gamma(15))"),
    "boundary sign one slice late": Fault("charge", MEASUREMENT, r">= extent", "> extent"),
    "boundary sign at every t_seq": Fault("charge", MEASUREMENT, r">= extent", ">= 0"),
    "sequential source on one rank's time": Fault(
        "charge", "runtime/contractor.py", r"rank_t == self\.latt_info\.gt", "True", RANKS
    ),
    "sign of the sink's momentum": Fault("decay", MAIN, r"getPhase\(p, x0\)", "getPhase(p, x0).conj()"),
    "sign of the transfer": Fault("decay", MAIN, r"transfers, x0\)", "transfers, x0).conj()"),
    "transfers in reverse order": Fault("decay", MAIN, r"m0\.transfers", "m0.transfers[::-1]"),
    "tau off by one": Fault("decay", MAIN, r"sums\[0\]", "sums[0][..., [*range(1, job.dims[3]), 0]]"),
    "spectator for the active quark": Fault("decay", MAIN, r"S_c=S_c", "S_c=S_l"),
    "conserved current without the boundary": Fault("conserved", MAIN, r"current_links\.setAntiPeriodicT\(\)", "pass"),
    "conserved current on thin links": Fault("conserved", MAIN, r"= action_links\.copy", "= gauge.copy"),
    "gauge not fixed": Fault("wall", MAIN, r"gauge = job\.fix_gauge", "job.fix_gauge"),
    "volume factor of a wall": Fault("wall", MAIN, r" / job\.spatial_volume", ""),
    "one weight of a determinant": Fault("deuteron", WICK, r"\(0, 0, 1, ", "(0, 0, 1, -1 * "),
    "R and T swapped": Fault("loops", MAIN, r"m0\.R, m0\.T", "m0.T, m0.R"),
    "one plane of three": Fault("loops", MAIN, r"m0\.planes", "m0.planes[:1]"),
    "Symanzik for Wilson flow": Fault("loops", MAIN, r'"wilson"', '"symanzik"'),
    "loops of one rank": Fault(
        "loops", OBSERVABLES, r"latt_info\.mpi_comm\.allreduce\(local_sum\) / .*", "local_sum / latt_info.volume", RANKS
    ),
    "another mass in job.json": Fault("proton", "job.json", r"-0\.12", "-0.13", "job.json"),
    "another t_seq in job.json": Fault("charge", "job.json", r'("t_seq": \[\s*)6', r"\g<1>7", "job.json"),
    "another gauge file in job.json": Fault("loops", "job.json", r"Q4x16_\{cfg\}", "Q4x16_100", "job.json"),
    "periodic time in job.json": Fault("proton", "job.json", r'"t_boundary": -1', '"t_boundary": 1', "job.json"),
}
