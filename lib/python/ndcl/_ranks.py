"""Selecting elements by their rank."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _core
from ._exchange import array, host_array, output
from ._shapes import choose
from ._types import Axes

if TYPE_CHECKING:
    from ._array import ndarray

_QUANTILE_METHODS = ("linear", "lower", "higher", "midpoint", "nearest")


def _quantile(
    x: Any, q: Any, axis: Axes, out: ndarray | None, keep: bool, method: str, skip_nan: bool
) -> ndarray:
    x = array(x)
    q = q if q is None or type(q) in (int, float) else host_array(q)
    code = choose("method", method, _QUANTILE_METHODS)
    return _core.quantile(output(out, x.device), x, q, axis, keep, skip_nan, code)


def median(
    x: ndarray, /, axis: Axes = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """The middle element, or the mean of the middle two."""
    return _quantile(x, None, axis, out, keepdims, "linear", skip_nan=False)


def nanmedian(
    x: ndarray, /, axis: Axes = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """The median of the elements that are not NaN."""
    return _quantile(x, None, axis, out, keepdims, "linear", skip_nan=True)


def quantile(
    x: ndarray,
    /,
    q: Any,
    axis: Axes = None,
    out: ndarray | None = None,
    *,
    method: str = "linear",
    keepdims: bool = False,
) -> ndarray:
    """The value below which the share q of the elements lie. Several q make a first axis."""
    return _quantile(x, q, axis, out, keepdims, method, skip_nan=False)


def nanquantile(
    x: ndarray,
    /,
    q: Any,
    axis: Axes = None,
    out: ndarray | None = None,
    *,
    method: str = "linear",
    keepdims: bool = False,
) -> ndarray:
    """The quantiles of the elements that are not NaN."""
    return _quantile(x, q, axis, out, keepdims, method, skip_nan=True)


def _share(percent: Any) -> Any:
    return percent / 100 if type(percent) in (int, float) else host_array(percent) / 100


def percentile(x: ndarray, /, q: Any, axis: Axes = None, **options: Any) -> ndarray:
    """As quantile, for q from 0 to 100."""
    return quantile(x, _share(q), axis, **options)


def nanpercentile(x: ndarray, /, q: Any, axis: Axes = None, **options: Any) -> ndarray:
    """As nanquantile, for q from 0 to 100."""
    return nanquantile(x, _share(q), axis, **options)


def top_k(
    x: ndarray, k: int, /, *, axis: int = -1, mode: str = "largest"
) -> tuple[ndarray, ndarray]:
    """The k largest or smallest along an axis, in order, and their indices. NaN is the largest."""
    x = array(x)
    is_smallest = bool(choose("mode", mode, ("largest", "smallest")))
    values, indices = _core.top_k(x.device, x, k, axis, is_smallest)
    return values, indices
