"""Products of matrices, vectors and tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from numpy.lib.array_utils import normalize_axis_tuple

from . import _core
from ._exchange import arrays, output
from ._shapes import atleast_1d, choose
from ._types import Shape

if TYPE_CHECKING:
    from ._array import ndarray

_MODES = ("full", "same", "valid")


def matmul(x1: Any, x2: Any, /, out: ndarray | None = None) -> ndarray:
    """x1 @ x2: the products of the matrices in the last two axes."""
    a, b = arrays(x1, x2)
    return _core.matmul(output(out, a.device), a, b)


def vecdot(x1: ndarray, x2: ndarray, /, *, axis: int = -1) -> ndarray:
    """The dot products of the vectors along an axis, with the first conjugated."""
    a, b = (_core.moveaxis(x, axis, -1) for x in arrays(x1, x2))
    return _core.matmul(a.device, a[..., None, :], b[..., None], True)[..., 0, 0]


def tensordot(x1: ndarray, x2: ndarray, /, axes: int | Sequence[Shape] = 2) -> ndarray:
    """Sums products over two lists of axes, or over the last n of x1 and the first n of x2."""
    a, b = arrays(x1, x2)
    pair = axes if isinstance(axes, Sequence) else (range(-axes, 0), range(axes))
    of_a, of_b = normalize_axis_tuple(pair[0], a.ndim), normalize_axis_tuple(pair[1], b.ndim)
    inner = [a.shape[axis] for axis in of_a]
    if inner != [b.shape[axis] for axis in of_b]:
        raise ValueError(f"axes {of_a} of shape {a.shape} do not match {of_b} of {b.shape}")
    a = _core.moveaxis(a, of_a, range(-len(inner), 0))
    b = _core.moveaxis(b, of_b, range(len(inner)))
    rows, columns = a.shape[: a.ndim - len(inner)], b.shape[len(inner) :]
    left = a.reshape(math.prod(rows), math.prod(inner))
    right = b.reshape(math.prod(inner), math.prod(columns))
    return matmul(left, right).reshape(rows + columns)


def dot(x1: Any, x2: Any, /) -> ndarray:
    """Sums products over the last axis of x1, and the last but one of x2 or its only one."""
    a, b = arrays(x1, x2)
    return tensordot(a, b, (-1, max(b.ndim - 2, 0))) if a.ndim and b.ndim else a * b


def outer(x1: Any, x2: Any, /) -> ndarray:
    """The product of each element of x1 with each of x2, as a matrix."""
    a, b = arrays(x1, x2)
    return a.reshape(-1, 1) * b.ravel()


def convolve(x1: Any, x2: Any, /, mode: str = "full", *, method: str = "direct") -> ndarray:
    """The convolution of two vectors: all of it, the middle ("same"), or the "valid" part.

    The method "fft" is faster for long vectors, and "auto" takes it then. But it spreads a NaN over
    the whole result, and its rounding errors follow the largest values.
    """
    longer, shorter = sorted(_vectors(x1, x2), key=len, reverse=True)
    options = choose("mode", mode, _MODES), choose("method", method, ("auto", "direct", "fft"))
    return _core.convolve(longer.device, longer, shorter, 0, *options)


def correlate(x1: Any, x2: Any, /, mode: str = "valid", *, method: str = "direct") -> ndarray:
    """The same with x2 flipped and conjugated."""
    a, b = _vectors(x1, x2)
    if len(a) < len(b):  # NumPy then takes the other middle of an even length.
        return correlate(b, a, mode, method=method)[::-1].conj()
    return convolve(a, b[::-1].conj(), mode, method=method)


def _vectors(*values: Any) -> list[ndarray]:
    vectors = [atleast_1d(x) for x in arrays(*values)]
    if any(x.ndim > 1 or x.size == 0 for x in vectors):
        raise ValueError(f"expected vectors with elements, not shapes {[x.shape for x in vectors]}")
    return vectors
