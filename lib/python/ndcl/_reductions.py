"""Reductions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, Unpack

import numpy as np

from . import _core
from ._device import device_of, fuse
from ._elementwise import describe, isnan, where
from ._exchange import array, operand
from ._reducing import REDUCTIONS, Subset, reduce_by
from ._shapes import choose
from ._types import Axes

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType

    class Plain(Protocol):
        def __call__(
            self,
            x: Any,
            /,
            axis: Axes = None,
            out: ndarray | None = None,
            keepdims: bool = False,
            **subset: Unpack[Subset],
        ) -> ndarray: ...

    class Typed(Protocol):
        def __call__(
            self,
            x: Any,
            /,
            axis: Axes = None,
            dtype: DType = None,
            out: ndarray | None = None,
            keepdims: bool = False,
            **subset: Unpack[Subset],
        ) -> ndarray: ...

    class Spread(Protocol):
        def __call__(
            self,
            x: Any,
            /,
            axis: Axes = None,
            dtype: DType = None,
            out: ndarray | None = None,
            ddof: float = 0,
            keepdims: bool = False,
            *,
            correction: float = 0,
            **subset: Unpack[Subset],
        ) -> ndarray: ...


_REACH = "over some axes or by default all"


# In each of these the usual call goes straight to the extension, since each Python call between
# takes a noticeable part of its microsecond.
def _plain(name: str) -> Plain:
    code = REDUCTIONS[name]

    def function(
        x: Any,
        /,
        axis: Axes = None,
        out: ndarray | None = None,
        keepdims: bool = False,
        **subset: Unpack[Subset],
    ) -> ndarray:
        if out is None and not subset and isinstance(x, _core.Array):
            return _core.reduce(x.device, code, x, axis, keepdims)
        return reduce_by(name, x, axis, out, keepdims, None, 0, subset)

    describe(function, name, _REACH)
    return function


def _typed(name: str) -> Typed:
    code = REDUCTIONS[name]

    def function(
        x: Any,
        /,
        axis: Axes = None,
        dtype: DType = None,
        out: ndarray | None = None,
        keepdims: bool = False,
        **subset: Unpack[Subset],
    ) -> ndarray:
        if out is None and dtype is None and not subset and isinstance(x, _core.Array):
            return _core.reduce(x.device, code, x, axis, keepdims)
        return reduce_by(name, x, axis, out, keepdims, dtype, 0, subset)

    describe(function, name, _REACH)
    return function


def _spread(name: str) -> Spread:
    code = REDUCTIONS[name]

    def function(
        x: Any,
        /,
        axis: Axes = None,
        dtype: DType = None,
        out: ndarray | None = None,
        ddof: float = 0,
        keepdims: bool = False,
        *,
        correction: float = 0,
        **subset: Unpack[Subset],
    ) -> ndarray:
        if ddof and correction:
            raise ValueError("ddof and correction are the same thing: give only one")
        if out is None and dtype is None and not subset and isinstance(x, _core.Array):
            return _core.reduce(x.device, code, x, axis, keepdims, ddof or correction)
        return reduce_by(name, x, axis, out, keepdims, dtype, ddof or correction, subset)

    describe(function, name, _REACH)
    return function


sum: Typed = _typed("sum")
prod: Typed = _typed("prod")
mean: Typed = _typed("mean")
nansum: Typed = _typed("nansum")
nanmean: Typed = _typed("nanmean")
min: Plain = _plain("min")
max: Plain = _plain("max")
nanmin: Plain = _plain("nanmin")
nanmax: Plain = _plain("nanmax")
argmin: Plain = _plain("argmin")
argmax: Plain = _plain("argmax")
any: Plain = _plain("any")
all: Plain = _plain("all")
count_nonzero: Plain = _plain("count-nonzero")
var: Spread = _spread("var")
std: Spread = _spread("std")
nanvar: Spread = _spread("nanvar")
nanstd: Spread = _spread("nanstd")
amin, amax = min, max


def without_nan(x: Any, neutral: int) -> ndarray:
    x = array(x)
    return where(isnan(x), neutral, x) if x.dtype.kind in "fc" else x


@fuse
def nanprod(
    x: ndarray,
    /,
    axis: Axes = None,
    dtype: DType = None,
    out: ndarray | None = None,
    keepdims: bool = False,
    **subset: Unpack[Subset],
) -> ndarray:
    """The product of the elements that are not NaN."""
    return prod(without_nan(x, 1), axis, dtype, out, keepdims, **subset)


def average(
    x: ndarray, /, axis: Axes = None, weights: Any = None, *, keepdims: bool = False
) -> ndarray:
    """The mean with weights, which have x's shape or lie along the axes. NaN if they add up to 0."""
    x = array(x, device_of(x, weights))
    if weights is None:
        return mean(x, axis, keepdims=keepdims)
    weights = array(weights, x.device)
    if weights.shape != x.shape:
        if axis is None:
            raise TypeError("weights that lack the array's shape need an axis")
        axes = np.lib.array_utils.normalize_axis_tuple(axis, x.ndim)
        if weights.shape != tuple(x.shape[each] for each in axes):
            raise ValueError(
                f"weights of shape {weights.shape} do not fit axes {axes} of {x.shape}"
            )
        weights = _core.moveaxis(
            weights[(None,) * (x.ndim - len(axes))], range(-len(axes), 0), axes
        )
    return _core.weighted_mean(x.device, x, weights, axis, keepdims)


def trace(
    x: ndarray, /, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DType = None
) -> ndarray:
    """The sum along a diagonal."""
    return sum(array(x).diagonal(offset, axis1, axis2), -1, dtype)


def ptp(x: ndarray, /, axis: Axes = None, *, keepdims: bool = False) -> ndarray:
    """The highest element less the lowest."""
    x = array(x)
    return max(x, axis, keepdims=keepdims) - min(x, axis, keepdims=keepdims)


def _find(x: Any, test: str, threshold: Any, axis: Axes, keep: bool, last: bool) -> ndarray:
    x = array(x, device_of(x, threshold))
    comparison = 1 + choose("comparison", test, (">", ">=", "<", "<=", "==", "!="))
    return _core.find(x.device, x, comparison, operand(threshold), axis, keep, last)


def find_first(
    x: ndarray,
    /,
    comparison: str = "!=",
    threshold: Any = 0,
    axis: Axes = None,
    *,
    keepdims: bool = False,
) -> ndarray:
    """The first index at which a comparison holds, or -1, as in find_first(x, ">", 3, axis=1).

    It stops reading soon after a match. Over several axes, an index counts through them all.
    """
    return _find(x, comparison, threshold, axis, keepdims, last=False)


def find_last(
    x: ndarray,
    /,
    comparison: str = "!=",
    threshold: Any = 0,
    axis: Axes = None,
    *,
    keepdims: bool = False,
) -> ndarray:
    """As find_first, from the other end."""
    return _find(x, comparison, threshold, axis, keepdims, last=True)


def _index_of_number(name: str, x: Any, axis: Axes, out: ndarray | None, keep: bool) -> ndarray:
    indices = reduce_by(name, x, axis, out, keep)
    if indices.size and indices.min().item() < 0:
        raise ValueError(f"{name} met a line that is all NaN")
    return indices


def nanargmin(
    x: ndarray, /, axis: Axes = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """The index of the lowest element that is not NaN. It waits, to check that there is one."""
    return _index_of_number("nanargmin", x, axis, out, keepdims)


def nanargmax(
    x: ndarray, /, axis: Axes = None, out: ndarray | None = None, *, keepdims: bool = False
) -> ndarray:
    """The index of the highest element that is not NaN. It waits, to check that there is one."""
    return _index_of_number("nanargmax", x, axis, out, keepdims)
