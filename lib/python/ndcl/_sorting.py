"""Sorting, searching a sorted array, and sets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from . import _core
from ._device import device_of
from ._exchange import array, arrays, operand
from ._indexing import take
from ._shapes import along, choose

if TYPE_CHECKING:
    from ._array import ndarray


def sort(
    x: ndarray,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    descending: bool = False,
    stable: bool = True,
) -> ndarray:
    """Sorts along an axis. Whatever the kind, it is stable, and NaN comes last either way."""
    x, axis = along(x, axis)
    return _core.sort(x.device, x, axis, descending, False)


def argsort(
    x: ndarray,
    /,
    axis: int | None = -1,
    kind: str | None = None,
    *,
    descending: bool = False,
    stable: bool = True,
) -> ndarray:
    """The indices along an axis that would sort the array."""
    x, axis = along(x, axis)
    return _core.sort(x.device, x, axis, descending, True)


def _check_ranks(x: ndarray, kth: Any, axis: int | None) -> ndarray:
    x = array(x)
    length = x.size if axis is None else x.shape[normalize_axis_index(axis, x.ndim)]
    if x.size and not all(-length <= rank < length for rank in np.ravel(kth)):
        raise ValueError(f"kth is {kth}, which is out of range for a length of {length}")
    return x


def partition(x: ndarray, /, kth: Any, axis: int | None = -1) -> ndarray:
    """Puts the elements of rank kth in their places, by sorting all. top_k is faster."""
    return sort(_check_ranks(x, kth, axis), axis)


def argpartition(x: ndarray, /, kth: Any, axis: int | None = -1) -> ndarray:
    """The indices that would do the same."""
    return argsort(_check_ranks(x, kth, axis), axis)


def searchsorted(
    x1: ndarray, x2: Any, /, side: str = "left", sorter: ndarray | None = None
) -> ndarray:
    """Where each of x2 would go in x1, which is sorted, or which the indices of sorter sort."""
    table = array(x1, device_of(x1, x2))
    table = table if sorter is None else take(table, sorter)
    is_right = bool(choose("side", side, ("left", "right")))
    return _core.searchsorted(table.device, table, operand(x2), is_right)


def isin(x1: Any, x2: Any, /, assume_unique: bool = False, invert: bool = False) -> ndarray:
    """Whether each element of x1 equals any of x2."""
    x, members = arrays(x1, x2)
    found = _core.isin(x.device, x, members)
    return ~found if invert else found


def unique(
    x: ndarray,
    /,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    *,
    equal_nan: bool = True,
) -> Any:
    """The distinct elements in order: alone, or in a tuple with what else is asked for."""
    x = array(x)
    results = _core.unique(x.device, x, return_index, return_inverse, return_counts, not equal_nan)
    return tuple(results) if len(results) > 1 else results[0]


class UniqueAll(NamedTuple):
    values: ndarray
    indices: ndarray
    inverse_indices: ndarray
    counts: ndarray


class UniqueCounts(NamedTuple):
    values: ndarray
    counts: ndarray


class UniqueInverse(NamedTuple):
    values: ndarray
    inverse_indices: ndarray


def unique_values(x: ndarray, /) -> ndarray:
    """The distinct elements in order. Here and in the other unique_ functions, NaNs all differ."""
    return array(unique(x, equal_nan=False))


def unique_counts(x: ndarray, /) -> UniqueCounts:
    """The distinct elements, and how often each occurs."""
    return UniqueCounts(*unique(x, return_counts=True, equal_nan=False))


def unique_inverse(x: ndarray, /) -> UniqueInverse:
    """The distinct elements, and each element's index among them."""
    return UniqueInverse(*unique(x, return_inverse=True, equal_nan=False))


def unique_all(x: ndarray, /) -> UniqueAll:
    """The distinct elements, where each first occurs, the inverse indices, and the counts."""
    return UniqueAll(*unique(x, True, True, True, equal_nan=False))
