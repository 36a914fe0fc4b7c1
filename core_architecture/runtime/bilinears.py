"""Products left^dag right of two fields, with the spins between them left open: one pass serves every gamma matrix.

`Contractor.sum_slices` takes these like the functions of contractions.py, and kernels.cu has a kernel for each.
"""

from typing import Any

from .algebra import einsum


def column_products(left: Any, right: Any) -> list[Any]:
    """On each site, each column of `left` with the same of `right`. Rows: [left spin, right spin, column]."""
    products = einsum("xabij,xcbij->acbjx", left.conj(), right)
    return list(products.reshape(16 * 12, -1))


def open_legs(left: Any, right: Any, *, phases: Any) -> list[Any]:
    """Each column of `left` with each of `right`. Rows: [left spin, column, right spin, column].

    So many rows are not kept for each site: it sums over the sites itself, by one matrix product for each phase.
    """
    bra = left.conj().transpose(1, 2, 4, 0, 3)
    ket = right.transpose(0, 3, 1, 2, 4).reshape(-1, 48)
    return [((bra * phase[:, None]).reshape(48, -1) @ ket).reshape(-1) for phase in phases]
