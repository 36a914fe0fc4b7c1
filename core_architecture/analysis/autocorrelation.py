"""The Gamma method with S = 2, as pyerrors does it, but for all entries at once: error^2 = 2 tau_int Gamma(0) / N."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
S = 2.0


def errors_and_taus(values: Array, places: Array) -> tuple[Array, Array]:
    """Of [configuration, entry]. `places` are on the chain, in ascending order, and may have gaps."""
    from scipy.fft import irfft, next_fast_len, rfft

    steps = (places - places[0]) // np.diff(places).min()
    size, length = len(values), int(steps[-1]) + 1
    lags, padded = np.arange(length // 2), next_fast_len(length + length // 2, real=True)
    chain = np.zeros((values.shape[1] + 1, padded))  # its last row counts the pairs
    chain[:-1, steps], chain[-1, steps] = (values - values.mean(axis=0)).T, 1
    sums = irfft(np.abs(rfft(chain)) ** 2, padded)[:, lags]
    gamma = sums[:-1] / np.maximum(sums[-1].round(), 1)
    variance = gamma[:, 0]
    taus = np.maximum(np.cumsum(gamma, axis=1) / np.where(variance > 0, variance, 1)[:, None] - 0.5, 0.5 + 1e-15)

    # The window ends where the bias from cutting it falls below the noise from widening it.
    decay = S / np.log((2 * taus[:, 1:] + 1) / (2 * taus[:, 1:] - 1))
    ended = np.exp(-lags[1:] / decay) < decay / np.sqrt(lags[1:] * size)
    ended[:, -1] = True
    window = 1 + ended.argmax(axis=1)
    tau = taus[np.arange(len(taus)), window] * (size + 2 * window + 1) / (size + 1)
    return np.sqrt(2 * tau * variance * (1 + 1 / size) / size), np.where(variance > 0, tau, 0.5)
