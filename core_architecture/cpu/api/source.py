"""`pyquda_utils.source`. As in PyQUDA, a source outside the lattice is zero."""

from typing import Any

from core_architecture.cpu.api.device import lacking
from core_architecture.cpu.api.field import LatticeFermion, LatticePropagator, MultiLatticeFermion
from core_architecture.cpu.api.gauge import LatticeGauge
from core_architecture.cpu.api.info import LatticeInfo, Nc, Ns

__all__ = [
    "fermion",
    "gaussian",
    "gaussian12",
    "gaussianSmear",
    "momentum",
    "multiFermion",
    "point",
    "propagator",
    "sequential",
    "sequential12",
    "source",
    "source12",
    "volume",
    "wall",
]

COLUMNS = [(spin, color) for spin in range(Ns) for color in range(Nc)]


def as_columns(propagator: LatticePropagator) -> MultiLatticeFermion:
    return MultiLatticeFermion(propagator.latt_info, Ns * Nc, propagator.data.transpose(6, 8, 0, 1, 2, 3, 4, 5, 7))


def as_propagator(columns: MultiLatticeFermion) -> LatticePropagator:
    data = columns.data.reshape(Ns, Nc, -1, Ns, Nc)
    return LatticePropagator(columns.latt_info, data.transpose(2, 3, 0, 4, 1))


def _on_sites(latt_info: LatticeInfo, sites: Any, spin: int | None, color: int, phase: Any) -> LatticeFermion:
    if spin is None:
        raise NotImplementedError(lacking("staggered sources (spin=None)"))
    b = LatticeFermion(latt_info)
    b.data[..., spin, color][sites] = 1 if phase is None else phase[sites]
    return b


def point(latt_info: LatticeInfo, t_srce: list[int], spin: int, color: int, phase: Any = None) -> LatticeFermion:
    x, y, z, t = (along == position for along, position in zip(latt_info.coordinate(), t_srce, strict=True))
    return _on_sites(latt_info, x & y & z & t, spin, color, phase)


def wall(latt_info: LatticeInfo, t_srce: int, spin: int, color: int, phase: Any = None) -> LatticeFermion:
    return _on_sites(latt_info, latt_info.coordinate(3) == t_srce, spin, color, phase)


def volume(latt_info: LatticeInfo, spin: int, color: int, phase: Any = None) -> LatticeFermion:
    return _on_sites(latt_info, ..., spin, color, phase)


def momentum(latt_info: LatticeInfo, t_srce: int | None, spin: int, color: int, phase: Any) -> LatticeFermion:
    return volume(latt_info, spin, color, phase) if t_srce is None else wall(latt_info, t_srce, spin, color, phase)


def source(
    latt_info: LatticeInfo, source_type: str, t_srce: Any, spin: int, color: int, source_phase: Any = None
) -> LatticeFermion:
    match source_type.lower(), t_srce:
        case "point", list():
            return point(latt_info, t_srce, spin, color, source_phase)
        case ("wall", int()) | ("momentum", int() | None):
            return momentum(latt_info, t_srce, spin, color, source_phase)
        case "volume", _:
            return volume(latt_info, spin, color, source_phase)
        case "point" | "wall" | "momentum", _:
            raise TypeError(f"PyQUDA takes a list for a point and an int for a time slice, not {t_srce!r}")
    raise NotImplementedError(lacking(f"the source type {source_type!r}"))


def multiFermion(
    latt_info: LatticeInfo, source_type: str, t_srce: Any, source_phase: Any = None
) -> MultiLatticeFermion:
    b = MultiLatticeFermion(latt_info, Ns * Nc)
    for index, (spin, color) in enumerate(COLUMNS):
        b[index] = source(latt_info, source_type, t_srce, spin, color, source_phase)
    return b


def propagator(latt_info: LatticeInfo, source_type: str, t_srce: Any, source_phase: Any = None) -> LatticePropagator:
    return as_propagator(multiFermion(latt_info, source_type, t_srce, source_phase))


def sequential(x: LatticeFermion, t_srce: int) -> LatticeFermion:
    if type(x) is not LatticeFermion:
        raise TypeError(f"source.sequential takes a LatticeFermion, not a {type(x).__name__}: see source.sequential12")
    return _one_slice(x, t_srce)


def _one_slice(x: Any, t_srce: int) -> Any:
    b, sites = type(x)(x.latt_info), x.latt_info.coordinate(3) == t_srce
    b.data[sites] = x.data[sites]
    return b


def gaussianSmear(x: Any, gauge: LatticeGauge, rho: float, n_steps: int) -> Any:
    """(1 + rho^2 / (4 n) Laplacian)^n x, for a fermion or a propagator."""
    alpha = 1 / (4 * n_steps / rho**2 - 6)
    with gauge.use() as dirac:
        if not isinstance(x, LatticePropagator):
            return dirac.wuppertalSmear(x, n_steps, alpha)
        b = LatticePropagator(x.latt_info)
        for spin, color in COLUMNS:
            b.setFermion(dirac.wuppertalSmear(x.getFermion(spin, color), n_steps, alpha), spin, color)
        return b


def sequential12(x12: LatticePropagator, t_srce: int) -> LatticePropagator:
    return _one_slice(x12, t_srce)


def gaussian12(x12: LatticePropagator, gauge: LatticeGauge, rho: float, n_steps: int) -> LatticePropagator:
    return gaussianSmear(x12, gauge, rho, n_steps)


fermion, source12, gaussian = source, propagator, gaussianSmear
