"""Lengths that a named quantity needs and its line does not give. They follow from the spacing and the size."""

from core_architecture.errors import Refusal
from core_architecture.plan.clauses.draft import Draft

REACH_FM = 1.2
COARSEST_FM = 0.2


def separations(draft: Draft) -> list[int]:
    """Past 3/8 of the time extent, what goes round the lattice catches up."""
    return [_reach(draft, "t_seq", 3, 3 / 8, "t_seq 8, 10, 12")]


def line_lengths(draft: Draft) -> list[int]:
    """Along z."""
    return list(range(_reach(draft, "the longest line", 2, 1 / 2, "lines z = 0..8") + 1))


def loop_sides(draft: Draft, side: str) -> list[int]:
    """R or T of a static potential."""
    ensemble = draft.ensemble()
    if not (ensemble and ensemble.spacing_fm):
        return [1, 2, 3, 4]
    mu = 3 if side == "T" else ensemble.dims.index(min(ensemble.dims[:3]))
    return list(range(1, _reach(draft, f"the largest {side}", mu, 1 / 2, f"{side} = 1..8") + 1))


def _reach(draft: Draft, what: str, mu: int, share: float, clause: str) -> int:
    """REACH_FM, or a share of the lattice's side if that is less."""
    ensemble = draft.ensemble()
    if ensemble:
        room = max(1, int(share * ensemble.dims[mu]))
        reach = max(1, round(REACH_FM / (ensemble.spacing_fm or COARSEST_FM)))
        if room <= reach:
            draft.note(
                f"Length: {what} is {room}, as much as {ensemble.dims[mu]} sites allow. Set it as in `{clause}`."
            )
            return room
        if ensemble.spacing_fm:
            draft.note(f"Length: {what} is {reach}, or {reach * ensemble.spacing_fm:.2f} fm. Set it as in `{clause}`.")
            return reach
    lack = f"the ensemble {ensemble.name} has no `spacing_fm`" if ensemble else "there is no ensemble"
    raise Refusal(f"The line does not give {what}, and {lack} to derive it from.", f"Add a clause such as `{clause}`.")
