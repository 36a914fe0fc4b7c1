"""The released runs' gauge files. Their links are picked from a stored pool, so they have the same bits anywhere."""

import hashlib
from pathlib import Path

import numpy as np

from core_architecture.runtime.gauge import write_ildg


def write_fields(folder, configs):
    pool = np.load(Path(__file__).with_name("links.npy"))
    for config in configs:
        draws = np.frombuffer(hashlib.shake_256(str(config).encode()).digest(4 * 8 * 4**3), np.uint8)
        write_ildg(Path(folder, f"tiny_{config}.lime"), pool[draws % len(pool)].reshape(4, 8, 4, 4, 4, 3, 3))
