"""Gives add, multiply, minimum and maximum the methods that NumPy's ufuncs have."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Unpack

from . import _elementwise
from ._indexing import combine_at
from ._reducing import REDUCTIONS, Subset, reduce_by
from ._scans import scan_by
from ._types import Axes

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType


def _add_methods(function: Any, reduction: str) -> None:
    def reduce(
        x: Any,
        /,
        axis: Axes = 0,
        dtype: DType = None,
        out: ndarray | None = None,
        keepdims: bool = False,
        **subset: Unpack[Subset],
    ) -> ndarray:
        """Combines the elements along some axes."""
        return reduce_by(reduction, x, axis, out, keepdims, dtype, 0, subset)

    def accumulate(
        x: Any, /, axis: int = 0, dtype: DType = None, out: ndarray | None = None
    ) -> ndarray:
        """Combines each element with those before it along an axis."""
        return scan_by(reduction, x, axis, dtype, out)

    def at(x: ndarray, key: Any, values: Any, /) -> None:
        """Combines values into x[key], as often as each index occurs."""
        if reduction == "prod":
            raise TypeError("ndcl has no multiply.at")
        combine_at(x, key, values, function, REDUCTIONS[reduction])

    for method in reduce, accumulate, at:
        setattr(function, method.__name__, method)
        # By these names pickle finds it.
        method.__qualname__ = f"{function.__name__}.{method.__name__}"
        method.__module__ = function.__module__


_add_methods(_elementwise.add, "sum")
_add_methods(_elementwise.multiply, "prod")
_add_methods(_elementwise.minimum, "min")
_add_methods(_elementwise.maximum, "max")
