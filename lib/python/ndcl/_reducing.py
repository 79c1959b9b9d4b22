"""Running a reduction by its name, on all elements or on those that `where=` chooses."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from . import _core, _elementwise
from ._device import fuse
from ._elementwise import absolute, isnan, list_enum, mask_for, sqrt, square, where
from ._exchange import array, inexact, output, written
from ._indexing import assign, values_for
from ._types import Axes, finfo, result_type, type_code

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType

REDUCTIONS = list_enum(_core.reduction_name, _core.FIRST_REDUCTION)
# What stands for an element that is left out. A bool changes no array's type.
_NEUTRAL = {"sum": False, "nansum": False, "prod": True, "any": False, "all": True}
# The function that joins `initial=` to a result.
_JOINS = {
    "sum": _elementwise.add,
    "nansum": _elementwise.add,
    "prod": _elementwise.multiply,
    "min": _elementwise.minimum,
    "max": _elementwise.maximum,
    "nanmin": _elementwise.fmin,
    "nanmax": _elementwise.fmax,
}
_MOMENTS = ("mean", "var", "std", "nanmean", "nanvar", "nanstd")


class Subset(TypedDict, total=False):
    """A mask of the elements that take part, and one further value that does."""

    where: Any
    initial: Any


def reduce_by(
    name: str,
    x: Any,
    axis: Axes,
    out: ndarray | None,
    keep: bool,
    dtype: DType = None,
    ddof: float = 0,
    subset: Subset | None = None,
) -> ndarray:
    if subset:
        result = _reduce_subset(name, array(x), axis, keep, dtype, ddof, subset)
        if out is not None and written(out, "out").shape != result.shape:
            raise ValueError(f"out has shape {out.shape}, but the result has {result.shape}")
        return result if out is None else assign(out, result)
    x = array(x)
    target = output(out, x.device)
    return _core.reduce(target, REDUCTIONS[name], x, axis, keep, ddof, type_code(dtype))


@fuse
def _reduce_subset(
    name: str, x: ndarray, axis: Axes, keep: bool, dtype: DType, ddof: float, subset: Subset
) -> ndarray:
    takes = {"where": name in (*_NEUTRAL, *_JOINS, *_MOMENTS), "initial": name in _JOINS}
    for key in subset:
        if not takes.get(key):
            raise TypeError(f"{name.replace('-', '_')}() has no keyword argument {key!r}")

    mask, initial = subset.get("where", True), subset.get("initial")
    if mask is not True:
        mask = mask_for(x, mask)
        if name in _MOMENTS:
            return _moment(name, x, mask, axis, keep, dtype, ddof)
        if name not in _NEUTRAL and initial is None:
            raise ValueError(f"{name} needs initial= with where=, for lines that have no element")
        x = where(mask, x, _NEUTRAL[name] if name in _NEUTRAL else values_for(x, initial))
    if initial is None:
        return reduce_by(name, x, axis, None, keep, dtype, ddof)
    if x.size == 0 and name not in _NEUTRAL:  # A sum has the shape, and takes empty lines.
        return assign(reduce_by("sum", x, axis, None, keep, dtype or x.dtype), initial)
    result = reduce_by(name, x, axis, None, keep, dtype)
    return _JOINS[name](result, values_for(result, initial))


def _moment(
    name: str, x: ndarray, mask: ndarray, axis: Axes, keep: bool, dtype: DType, ddof: float
) -> ndarray:
    x = inexact(x)
    wanted = x.dtype if dtype is None else np.dtype(dtype)
    x = x.astype(result_type(x, wanted, np.float32), copy=False)
    real, skips_nan = finfo(x).dtype, name.startswith("nan")
    mask = mask & ~isnan(x) if skips_nan else mask

    def total(values: ndarray) -> ndarray:
        return reduce_by("sum", where(mask, values, False), axis, None, True)

    count = reduce_by("count-nonzero", mask, axis, None, True).astype(real)
    result = total(x) / count
    if not name.endswith("mean"):
        freedom = where(count > ddof, count - ddof, np.nan if skips_nan else 0)
        result = total(square(absolute(x - result))) / freedom
        result = sqrt(result) if name.endswith("std") else result
        wanted = finfo(wanted).dtype if wanted.kind == "c" else wanted
    return (result if keep else result.squeeze(axis)).astype(wanted, copy=False)
