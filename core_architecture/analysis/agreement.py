"""What to say of a measurement's streams: names that can be read in two ways, and streams that disagree."""

from __future__ import annotations

import numpy as np

from core_architecture.analysis.findings import Finding, with_error
from core_architecture.analysis.statistics import DISAGREE, MIN_FOR_ERRORS, Array, Samples, resample
from core_architecture.text import listing

RAW_ENTRIES = 64
"""Of the stored numbers, so many are compared."""


def describe_names(finding: Finding) -> None:
    chain = finding.chain
    if chain.size < MIN_FOR_ERRORS:
        return
    if chain.ambiguous:
        doubt, mend = "which number counts the configurations", "`a_500`"
        if any(reading.size < chain.size for reading in chain.readings):
            doubt = "whether rows are separate streams or sources on one configuration"
            mend = "`a_500` for a stream or `500_src0` for a source"
        finding.say(
            f"Names such as {listing(chain.configs[:2])} are ambiguous: they leave open {doubt}. "
            f"Each error is the largest that any reading gives. To settle it, write {mend}."
        )
    elif not chain.numbered:
        finding.say("The configurations' names give no regular chain, so they count as evenly spaced.")


def compare_streams(finding: Finding, values: Array) -> None:
    """On the results, or where those agree or are lacking, on the stored numbers [configuration, ...]."""
    if not (finding.chain.streams.long and values.size):
        return
    if finding.quantities:
        labels = [", ".join(filter(None, [one.name, one.channel])) for one in finding.quantities]
        results = np.stack([one.estimate.samples for one in finding.quantities], axis=1)
        if _name_streams(finding, [f"the {label}" for label in labels], results):
            return
    stored = values.reshape(len(values), -1)
    stored = stored[:, :: -(-stored.shape[1] // RAW_ENTRIES)]
    real = np.abs(stored.real).max(axis=0) >= np.abs(stored.imag).max(axis=0)
    raw = resample(np.where(real, stored.real, stored.imag))
    _name_streams(finding, ["the stored numbers, such as"] * raw.shape[1], raw)


def _name_streams(finding: Finding, labels: list[str], samples: Samples) -> bool:
    streams = finding.chain.streams
    means, errors, p_values = finding.chain.by_stream(samples)
    worst = int(np.nan_to_num(p_values, nan=1.0).argmin())
    if not p_values[worst] < DISAGREE / len(labels):
        return False
    means, errors = means[:, worst], errors[:, worst]
    farthest = np.argsort(-np.abs(means - np.median(means)) * np.sqrt(streams.lengths), kind="stable")
    order = farthest if streams.count > 2 else range(2)
    names = streams.names
    each = [f"{names[n]} {with_error(means[n], errors[n])}" for n in order]
    finding.say(
        f"The streams disagree on {labels[worst]}: {listing(each, 6)}. They may be unthermalised, or too short to show "
        f"their autocorrelation. The errors cover their scatter, which {streams.count} streams give only roughly."
    )
    return True
