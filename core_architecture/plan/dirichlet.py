"""U_t(x, Lt - 1) = 0 for the quarks. No quark passes from the last slice to the first, and no two slices are alike."""

from core_architecture.errors import Refusal
from core_architecture.plan.ends import Placement, RandomSites
from core_architecture.plan.shape import Site


def source_time(source: Placement, dims: Site) -> int:
    """The slice of all the sources."""
    times = {site[3] for site in source.sites(dims)}
    if len(times) > 1 or source.shift_seed is not None or isinstance(source.positions, RandomSites):
        raise Refusal(
            "Sources at different or random times lie at different distances from the Dirichlet boundary, "
            "so they do not measure the same thing.",
            "List sources on one time slice, with no shift, and write a line for each slice.",
        )
    return times.pop()


def check_reach(what: str, steps: list[int], source: Placement, dims: Site) -> None:
    """`steps` count slices from the source's."""
    start = source_time(source, dims)
    for step in steps:
        if not 0 <= start + step < dims[3]:
            raise Refusal(
                f"{what} {step} from a source at t = {start} lies across the Dirichlet boundary.",
                f"Keep it from {-start if step < 0 else 0} to {dims[3] - 1 - start}, or move the source.",
            )
