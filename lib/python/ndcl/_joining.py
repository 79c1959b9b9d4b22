"""Joining arrays, and splitting them."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from . import _core
from ._exchange import array, arrays, output
from ._shapes import atleast_1d, atleast_2d, moveaxis, ravel

if TYPE_CHECKING:
    from ._array import ndarray


def unstack(x: ndarray, /, *, axis: int = 0) -> tuple[ndarray, ...]:
    """A view for each index along an axis."""
    return tuple(moveaxis(x, axis, 0))


def _join(parts: Sequence[Any], axis: int, out: ndarray | None, on_new_axis: bool) -> ndarray:
    if len(parts) == 0:
        raise ValueError("there are no arrays to join")
    parts = arrays(*parts)
    return _core.join(output(out, parts[0].device), parts, axis, on_new_axis)


def concat(parts: Sequence[Any], /, axis: int | None = 0, out: ndarray | None = None) -> ndarray:
    """Joins arrays along an axis that they have, or with None, flattened."""
    if axis is None:
        parts, axis = [ravel(x) for x in arrays(*parts)], 0
    return _join(parts, axis, out, on_new_axis=False)


def stack(parts: Sequence[Any], /, axis: int = 0, out: ndarray | None = None) -> ndarray:
    """Joins arrays of one shape along a new axis."""
    return _join(parts, axis, out, on_new_axis=True)


def hstack(parts: Sequence[Any], /) -> ndarray:
    """Joins arrays along their second axis, or vectors along their only one."""
    parts = [atleast_1d(x) for x in arrays(*parts)]
    return concat(parts, 1 if parts and parts[0].ndim > 1 else 0)


def vstack(parts: Sequence[Any], /) -> ndarray:
    """Joins arrays along their first axis. A vector counts as a row."""
    return concat([atleast_2d(x) for x in arrays(*parts)])


def column_stack(parts: Sequence[Any], /) -> ndarray:
    """Joins arrays along their second axis. A vector counts as a column."""
    return concat([x if x.ndim > 1 else x.reshape(-1, 1) for x in arrays(*parts)], 1)


def append(x: Any, values: Any, /, axis: int | None = None) -> ndarray:
    """Joins two arrays, by default flattened."""
    return concat([x, values], axis)


def array_split(x: ndarray, cuts: Any, /, axis: int = 0) -> list[ndarray]:
    """Views of the parts between some indices, or of so many parts that are nearly equal."""
    x = array(x)
    axis = normalize_axis_index(axis, x.ndim)
    if np.ndim(cuts) == 0:
        if cuts < 1:
            raise ValueError(f"an array cannot be split into {cuts} parts")
        length, longer = divmod(x.shape[axis], int(cuts))
        cuts = [part * length + min(part, longer) for part in range(1, int(cuts))]
    before, bounds = (slice(None),) * axis, [None, *np.asarray(cuts).tolist(), None]
    return [x[*before, start:stop] for start, stop in itertools.pairwise(bounds)]


def split(x: ndarray, cuts: Any, /, axis: int = 0) -> list[ndarray]:
    """As array_split, but a number of parts must divide the axis."""
    parts = array_split(x, cuts, axis)
    if np.ndim(cuts) == 0 and parts[0].shape != parts[-1].shape:
        raise ValueError(f"axis {axis} does not split into {cuts} equal parts")
    return parts


concatenate = concat  # NumPy's older name.
