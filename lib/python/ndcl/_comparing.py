"""Comparing whole arrays, and asking about their shapes."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._device import fuse
from ._elementwise import isfinite, isnan
from ._exchange import arrays
from ._types import result_type

if TYPE_CHECKING:
    from ._array import ndarray


def shape(x: Any, /) -> tuple[int, ...]:
    """The length of each axis."""
    return x.shape if isinstance(x, _core.Array) else np.shape(x)


def ndim(x: Any, /) -> int:
    """The number of axes."""
    return len(shape(x))


def size(x: Any, /, axis: int | None = None) -> int:
    """The number of elements, or the length of one axis."""
    return math.prod(shape(x)) if axis is None else shape(x)[axis]


@fuse
def isclose(
    a: Any, b: Any, /, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> ndarray:
    """Whether each element of a is within atol + rtol * abs(b) of b's."""
    x, y = arrays(a, b)
    y = y.astype(result_type(x, b, 1.0) if np.isscalar(b) else result_type(y, 1.0), copy=False)
    close = (abs(x - y) <= atol + rtol * abs(y)) & isfinite(y) | (x == y)
    return close | isnan(x) & isnan(y) if equal_nan else close


def allclose(
    a: Any, b: Any, /, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether isclose holds for all elements. It waits for the answer."""
    return bool(isclose(a, b, rtol, atol, equal_nan).all())


def array_equal(a: Any, b: Any, /, equal_nan: bool = False) -> bool:
    """Whether two arrays have the same shape and elements. It waits for the answer."""
    x, y = arrays(a, b)
    if x.shape != y.shape:
        return False
    return bool(((x == y) | isnan(x) & isnan(y) if equal_nan else x == y).all())
