"""Norms. ndcl has no decompositions or solvers, and so not the standard's extension."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._device import fuse
from ._elementwise import sqrt, square
from ._exchange import inexact
from ._types import Axes

if TYPE_CHECKING:
    from ._array import ndarray

__all__ = ["norm", "vector_norm"]


@fuse
def vector_norm(x: Any, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> ndarray:
    """The norm of the elements over some axes, by default all."""
    sizes = abs(inexact(x))
    if ord in (np.inf, -np.inf):
        return (sizes.max if ord > 0 else sizes.min)(axis, keepdims=keepdims)
    if ord == 0:
        return (sizes != 0).sum(axis, sizes.dtype, keepdims=keepdims)
    if ord == 2:
        return sqrt(square(sizes).sum(axis, keepdims=keepdims))
    total = (sizes if ord == 1 else sizes**ord).sum(axis, keepdims=keepdims)
    return total if ord == 1 else total ** (1 / ord)


def norm(x: Any, /, ord: Any = None, axis: Axes = None, keepdims: bool = False) -> ndarray:
    """The norm of vectors, or the Frobenius norm of matrices."""
    rank = np.ndim(x) if axis is None else np.size(axis)
    if ord is None or (ord == "fro" and rank == 2):
        return vector_norm(x, axis=axis, keepdims=keepdims)
    if rank != 1 or isinstance(ord, str):
        raise ValueError(f"ndcl has no norm of order {ord!r} over {rank} axes")
    return vector_norm(x, axis=axis, keepdims=keepdims, ord=ord)
