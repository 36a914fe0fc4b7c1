"""What is exactly zero, or out of reach, is refused before any code is written."""

import pytest

from core_architecture.errors import Refusal
from tests.codegen.bundles import compiled
from tests.verify.golden import PION, PROTON, three, two


@pytest.mark.parametrize(
    ("measurement", "cause"),
    [
        (two("(u C g5 u) d"), "identically zero"),
        (two("(u C g5 d) s + (d C g5 u) s"), "identically zero"),
        (two(PION, "sbar g5 u"), "flavours .* differ"),
        (two(PION, "ubar g5 d"), "flavours .* differ"),
        (two("ubar g5 u", "sbar g5 s"), "only disconnected"),
        (two("ubar g5 u + dbar g5 d", "ubar g5 u - dbar g5 d"), "cancel"),
        (two(PROTON, projectors=["P+ P-"]), "projector .* is zero"),
        (three(PROTON, "sbar gt s", 4), "only disconnected"),
        (three(PROTON, "sbar gt u", 4), "can't join"),
        (three("ubar g5 c", "cbar gt s", 4, "ubar g5 s"), "can't join"),
        (three("(u C g5 d) s", "ubar gt u - dbar gt d", 4), "cancel"),
        (three(PION, "ubar gt u", 4, f"({PION})(ubar g5 u)"), "pair of quarks"),
        (three(PION, "ubar gt u", 16), "outside"),
        (two(PION, at_source={"positions": [[4, 0, 0, 0]]}), "outside"),
        (two(PION, "dbar g5 W u", line={"paths": ["+z"], "unit": True}), "unless the gauge is fixed"),
        (two(PION, "dbar g5 W u", line={"paths": ["+t"], "unit": True}, gauge_fixing={"gauge": "coulomb"}), "Coulomb"),
        (two(PION, at_source={"smearing": {"width": 2, "steps": 6}}), "divides by zero"),
    ],
)
def test_the_impossible_is_refused_with_its_cause(measurement, cause):
    with pytest.raises(Refusal, match=f"m0: .*{cause}") as refusal:
        compiled(measurement)
    assert refusal.value.mend
