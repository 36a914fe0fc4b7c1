"""Digests of what decides a measurement's numbers. Names, notes and the spelling of operators decide nothing."""

from core_architecture.plan.ensemble import Ensemble
from core_architecture.plan.identity import Identity, digest, pruned
from core_architecture.plan.measurement import Measurement


def meaning(m: Measurement) -> str:
    """Equal for two measurements that give the same numbers on any ensemble."""
    return digest(pruned(m.identity()))


def fingerprint(m: Measurement, ensemble: Ensemble) -> str:
    """Of one sample's numbers, but for its position, its hit and the gauge file, which the job adds."""
    return _digest(m.identity() | m.corrections(ensemble), m, ensemble)


def retracted_fingerprint(m: Measurement, ensemble: Ensemble) -> str | None:
    """What an earlier release's wrong numbers of it bear, if there are any."""
    return _digest(m.identity(), m, ensemble) if m.corrections(ensemble) else None


def _digest(identity: Identity, m: Measurement, ensemble: Ensemble) -> str:
    identity["reduce"].pop("source", None)
    for key in ("positions", "shift_seed"):
        identity.get("source", {}).pop(key, None)
    identity["reduce"].pop("hit", None)
    (identity.get("source", identity).get("noise") or {}).pop("hits", None)
    (identity.get("sloppy") or {}).pop("draw", None)
    identity.pop("disconnected", None)
    return digest([pruned(identity), ensemble.identity(m.quarks)])
