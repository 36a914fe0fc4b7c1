"""What noise at the source and all-mode averaging add to a correlator's summary."""

from collections.abc import Iterator

from core_architecture.physics.wording import Fact
from core_architecture.plan.correlator import Correlator
from core_architecture.plan.measurement import Measurement
from core_architecture.text import counted


def facts(m: Measurement) -> Iterator[Fact]:
    if not isinstance(m, Correlator):
        return
    if noise := m.source.noise:
        columns = "diluted in spin, so a solve has 4 columns, not 12" if noise.dilution else "12 columns a solve"
        mean = "its mean is the point source's correlator"
        yield "Noise", f"{noise.group}, {counted(noise.hits, 'hit')}, seed {noise.seed}; {columns}; {mean}"
    if sloppy := m.sloppy:
        which = "the first" if sloppy.draw_seed is None else f"drawn on each configuration with seed {sloppy.seed}"
        both = f"all sources to {sloppy.tolerance:g}, and {sloppy.exact} of them ({which}) exactly too"
        yield "All-mode averaging", f"{both}; `corr` is unbiased, and `sloppy` and `correction` are stored beside it"


def cautions(m: Measurement) -> Iterator[str]:
    if not (isinstance(m, Correlator) and m.sloppy):
        return
    if m.sloppy.draw_seed is None and m.source.shift_seed is None:
        yield (
            "The exact sources stand on the same sites of every configuration. A solver that treats sites unequally, "
            "as even-odd preconditioning and multigrid do, then leaves a bias. Draw them, or shift the sources."
        )
