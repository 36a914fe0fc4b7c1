"""The quantities that a line can ask for. Each has a file of its name in `analysis/quantities/`."""

from typing import NamedTuple


class Named(NamedTuple):
    words: str
    """As the read-back has it, after `for the`."""
    kinds: tuple[str, ...]
    """Of the measurements that can give it."""


QUANTITIES = {
    "mass": Named("mass", ("two_point", "distillation")),
    "dispersion_relation": Named("dispersion relation", ("two_point", "distillation")),
    "decay_constant": Named("decay constant", ("two_point",)),
    "pcac_mass": Named("PCAC mass", ("two_point",)),
    "charge": Named("charge", ("three_point",)),
    "form_factors": Named("form factors", ("three_point",)),
    "reduced_matrix_elements": Named("reduced matrix elements", ("two_point", "three_point")),
    "static_potential": Named("static potential", ("wilson_loop",)),
    "flow_scales": Named("flow scales", ("flow",)),
    "renormalisation_constants": Named("renormalisation constants", ("vertex",)),
    "spectrum": Named("spectrum", ("two_point", "distillation")),
    "phase_shift": Named("phase shift", ("distillation",)),
}
