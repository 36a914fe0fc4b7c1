"""The pairs of hadrons in a basis, and the lowest partial wave of the first."""

from typing import NamedTuple

import numpy as np

from core_architecture.errors import Refusal
from core_architecture.plan.correlator import AT_REST
from core_architecture.plan.irreps.channel import Channel, charges
from core_architecture.plan.irreps.group import rotations
from core_architecture.plan.irreps.hadrons import Named, hadrons_in
from core_architecture.plan.irreps.little_groups import little_group
from core_architecture.plan.irreps.projection import Shell, projected

_MEND = "A `spectrum` of the same basis gives its energies."


class Wave(NamedTuple):
    name: str
    axis: np.ndarray | None = None
    """Of a P wave: its polarisation in the reference frame."""


def pairs_in(channel: Channel) -> list[Shell]:
    return list(dict.fromkeys(shell for shell, _ in projected(channel).operators if len(shell.names) == 2))


def is_pion_pair(channel: Channel) -> bool:
    pion = hadrons_in("pi")[0].multiplet
    return [one.multiplet for one in hadrons_in(channel.hadrons[0])] == [pion, pion]


def are_pseudoscalars(channel: Channel) -> bool:
    return all(one.multiplet.matrix == "g5" for one in hadrons_in(channel.hadrons[0]))


def hadron_pair(text: str) -> list[Named]:
    if len(pair := hadrons_in(text)) != 2:
        raise Refusal(f"`{text}` is one hadron, and a phase shift is a pair's.", "Write `phase shift of pi pi`, say.")
    return pair


def lowest_wave(channel: Channel) -> Wave:
    """Refuses a channel for which Luescher's condition is not one equation in an S or P wave."""
    text = channel.hadrons[0]
    pair = hadron_pair(text)
    moving = any(channel.frame)
    if not are_pseudoscalars(channel):
        if moving or _count(channel, channel.irrep, 0) != 1:
            raise Refusal("Unless both hadrons are pseudoscalars, only a single S wave at rest is built.", _MEND)
        return Wave("S")
    has_s, has_p = _count(channel, "A1+", 0), _count(channel, "T1-", 1)
    if has_s and _vectors(channel, np.ones((len(rotations()), 1, 1))).size:
        if moving and has_p and not channel.g_parity and not any(charges(pair)):
            raise Refusal("Its S and P waves differ in G-parity, and this basis holds both.", "Add `G-parity +` or -.")
        return Wave("S")
    axes = _vectors(channel, rotations())
    if not has_p or len(axes) != little_group(channel.frame).rows(channel.irrep):
        raise Refusal(f"In {channel.irrep}, the lowest wave of `{text}` is no single S or P wave.", _MEND)
    return Wave("P", axes[0])


def _count(channel: Channel, irrep: str, max_square: int) -> int:
    """Of the first pair's operators at rest."""
    at_rest = channel._replace(hadrons=channel.hadrons[:1], irrep=irrep, frame=AT_REST, max_square=max_square)
    return len(projected(at_rest).operators)


def _vectors(channel: Channel, representation: np.ndarray) -> np.ndarray:
    """An orthonormal basis of the part of this representation that lies in the channel's irrep."""
    group = little_group(channel.frame)
    characters = np.einsum("grr->g", group.matrices(channel.irrep)).real
    values, vectors = np.linalg.eigh(np.tensordot(characters, representation[group.elements], 1))
    return np.asarray(vectors.T[values > 1e-6])
