"""The conditions of RI'/MOM (hep-lat/9411010) and RI/SMOM (arXiv:0901.2599), on matrices [row, spin, spin]:

    Z_q = Tr[ -i sslash S(p)^-1 ] / (4 s^2),   s = sin p
    Z_G = Z_q / Tr[ P_G Lambda_G ],            Lambda_G = S_a(p')^-1 G(p', p) S_b(p)^-1

Each projector P_G gives 1 for Lambda_G = G.
"""

import numpy as np

from core_architecture.analysis.statistics import Array, Samples, resample
from core_architecture.plan.gamma import G5, G_MU, ONE, Matrix, sigma

MATRICES: dict[str, list[Matrix]] = {
    "Z_S": [ONE],
    "Z_P": [G5],
    "Z_V": list(G_MU),
    "Z_A": [gamma @ G5 for gamma in G_MU],
    "Z_T": [sigma(mu, nu) for mu in range(4) for nu in range(mu)],
}


def spin_matrix(values: Array) -> Samples:
    """From [configuration, 12, 12]. Landau gauge leaves a global colour rotation free, so the mean is 1 in colour."""
    return resample(np.einsum("nacbc->nab", values.reshape(-1, 4, 3, 4, 3)) / 3)


def field_constant(inverse: Samples, p: Array) -> Samples:
    s = np.sin(p)
    return _trace(-1j * np.tensordot(s, np.array(G_MU), 1), inverse) / (s @ s)


def projected(key: str, amputated: list[Samples], q: Array) -> Samples:
    """`amputated` has one for each of the key's MATRICES. With a transfer q, a current's part along q is taken."""
    matrices = MATRICES[key]
    if q.any() and key in ("Z_V", "Z_A"):
        along = np.sin(q / 2) / np.linalg.norm(np.sin(q / 2))
        matrices, amputated = [np.tensordot(along, np.array(matrices), 1)], [np.tensordot(along, amputated, 1)]
    traces = [_trace(matrix.conj().T, vertex) for matrix, vertex in zip(matrices, amputated, strict=True)]
    return np.asarray(np.mean(traces, axis=0))


def _trace(projector: Matrix, samples: Samples) -> Samples:
    return np.asarray(np.einsum("ab,nba->n", projector, samples).real / 4)
