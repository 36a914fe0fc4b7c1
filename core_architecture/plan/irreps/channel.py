"""The quantum numbers that all rows and frames of a basis share, and those that can't be right."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from core_architecture.errors import Refusal
from core_architecture.plan.basis import Basis
from core_architecture.plan.irreps.group import reference_frame
from core_architecture.plan.irreps.hadrons import Named, hadrons_in
from core_architecture.plan.irreps.little_groups import little_group
from core_architecture.plan.operators import Momentum


class Channel(NamedTuple):
    hadrons: tuple[str, ...]
    isospin: int
    """Doubled."""
    irrep: str
    frame: Momentum
    """The reference frame."""
    max_square: int | None
    derivatives: int | None
    g_parity: int | None


def channel_of(basis: Basis, total: Momentum) -> Channel:
    channel = Channel(
        tuple(basis.hadrons),
        int(2 * Fraction(basis.isospin)),
        basis.irrep,
        reference_frame(total),
        basis.max_square,
        basis.derivatives,
        {"+": 1, "-": -1, None: None}[basis.g_parity],
    )
    systems = list(map(hadrons_in, channel.hadrons))
    _check_hadrons(channel, systems)
    _check_irrep(channel, basis.row, is_fermion(systems[0]))
    return channel


def isospins(system: list[Named]) -> range:
    """Doubled. A charge in each name bounds them from below."""
    first, second = [*(one.multiplet.isospin for one in system), 0][:2]
    thirds = [one.third for one in system if one.third is not None]
    least = abs(sum(thirds)) if len(thirds) == len(system) else 0
    return range(max(least, abs(first - second)), first + second + 1, 2)


def is_fermion(system: list[Named]) -> bool:
    return sum(one.multiplet.is_baryon for one in system) == 1


def charges(system: list[Named]) -> tuple[int, ...]:
    """The baryon number, and the numbers of s, c and b."""
    fields = Counter(field for one in system for field in one.multiplet.fields)
    return sum(one.multiplet.is_baryon for one in system), *(fields[q] - fields[f"{q}bar"] for q in "scb")


def own_g_parity(system: list[Named]) -> int | None:
    """If each of its hadrons has one."""
    sign = 1
    for _, multiplet, _ in system:
        if multiplet.is_baryon or multiplet.g_conjugate()[0] != multiplet:
            return None
        sign *= round(multiplet.g_conjugate()[1]) * multiplet.spin.conjugates[0][1]
    return sign


def _check_hadrons(channel: Channel, systems: list[list[Named]]) -> None:
    first, singles = channel.hadrons[0], [system[0] for system in systems if len(system) == 1]
    for text, system in zip(channel.hadrons, systems, strict=True):
        if charges(system) != charges(systems[0]):
            cause = f"`{text}` and `{first}` differ in baryon number, strangeness, charm or beauty, so they can't mix."
            raise Refusal(cause, "An antiparticle is written as in `K Kbar` or `D anti-D*`.")
    if channel.isospin not in isospins(systems[0]):
        choices = ", ".join(str(Fraction(n, 2)) for n in isospins(systems[0]))
        raise Refusal(f"`{first}` can't have isospin {Fraction(channel.isospin, 2)}.", f"It can have {choices}.")
    if channel.g_parity and any(charges(systems[0])):
        raise Refusal(f"`{first}` is not its own antiparticle, so it has no G- or C-parity.", "Leave that out.")
    if channel.derivatives is not None and any(one.multiplet.is_baryon for one in singles):
        raise Refusal("Derivatives inside a baryon are not built.", "Leave them out, to take its local operator.")
    if channel.derivatives is not None and not singles:
        raise Refusal("Derivatives go into single mesons, and this basis has none.", "Add one, as in `with rho`.")
    if (channel.max_square is None) != (len(singles) == len(systems)):
        raise Refusal("A bound on p^2 goes with pairs of hadrons, and only with them.", "See docs/methods/irreps.md.")


def _check_irrep(channel: Channel, row: int, fermionic: bool) -> None:
    group = little_group(channel.frame)
    if channel.irrep not in group.irreps(fermionic):
        spin = "half-integer" if fermionic else "integer"
        cause = (
            f"With this total momentum the group is {group.name}, which has no irrep {channel.irrep} of {spin} spin."
        )
        raise Refusal(cause, f"It has {', '.join(group.irreps(fermionic))}.")
    if row > group.rows(channel.irrep):
        raise Refusal(f"{channel.irrep} has no row {row}.", f"Its rows run from 1 to {group.rows(channel.irrep)}.")
