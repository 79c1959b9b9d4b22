"""Running totals."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._creation import full_like
from ._exchange import array, output
from ._joining import concat
from ._reducing import REDUCTIONS
from ._reductions import without_nan
from ._shapes import along
from ._types import type_code

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType


def scan_by(name: str, x: Any, axis: int | None, dtype: DType, out: ndarray | None) -> ndarray:
    x, axis = along(x, axis)
    return _core.scan(output(out, x.device), REDUCTIONS[name], x, axis, type_code(dtype))


def cumsum(
    x: ndarray, /, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """The running sum along an axis, or without one, of the flattened array."""
    return scan_by("sum", x, axis, dtype, out)


def cumprod(
    x: ndarray, /, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """The running product along an axis, or without one, of the flattened array."""
    return scan_by("prod", x, axis, dtype, out)


def nancumsum(
    x: ndarray, /, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """As cumsum, with NaN as 0."""
    return cumsum(without_nan(x, 0), axis, dtype, out)


def nancumprod(
    x: ndarray, /, axis: int | None = None, dtype: DType = None, out: ndarray | None = None
) -> ndarray:
    """As cumprod, with NaN as 1."""
    return cumprod(without_nan(x, 1), axis, dtype, out)


def one_thick(x: ndarray, axis: int) -> list[int]:
    shape = list(x.shape)
    shape[axis] = 1
    return shape


def _cumulative(name: str, x: Any, axis: int | None, dtype: DType, first: int | None) -> ndarray:
    x = array(x)
    if axis is None and x.ndim > 1:
        raise ValueError("an array with several axes needs an axis")
    totals = scan_by(name, x, axis, dtype, None)
    if first is None:
        return totals
    return concat([full_like(totals, first, shape=one_thick(totals, axis or 0)), totals], axis or 0)


def cumulative_sum(
    x: ndarray, /, *, axis: int | None = None, dtype: DType = None, include_initial: bool = False
) -> ndarray:
    """The running sum along an axis, if asked with a 0 before it."""
    return _cumulative("sum", x, axis, dtype, 0 if include_initial else None)


def cumulative_prod(
    x: ndarray, /, *, axis: int | None = None, dtype: DType = None, include_initial: bool = False
) -> ndarray:
    """The running product along an axis, if asked with a 1 before it."""
    return _cumulative("prod", x, axis, dtype, 1 if include_initial else None)
