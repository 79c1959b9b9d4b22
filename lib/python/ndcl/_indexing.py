"""NumPy's indexing and assignment. The extension makes the views; this reads arrays in a key."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from . import _core
from ._exchange import array, arrays, host_array, operand, output, written
from ._shapes import along, choose
from ._types import Shape

if TYPE_CHECKING:
    from ._array import ndarray


class Selection(NamedTuple):
    """A key with arrays in it, as a view and the indices along some of its axes, or one mask."""

    view: ndarray
    indices: tuple[Any, ...]
    axes: list[int]

    @property
    def is_mask(self) -> bool:
        return bool(self.indices[0].dtype == bool)

    def read(self) -> ndarray:
        if self.is_mask:
            return _core.take_mask(self.view.device, self.view, self.indices[0], self.axes[0])
        return _core.gather(self.view.device, self.view, self.indices, self.axes)

    def write(self, values: Any) -> None:
        values = values_for(self.view, values)
        if self.is_mask:
            _core.put_mask(self.view, values, self.indices[0], self.axes[0])
        else:
            _core.scatter(self.view, values, self.indices, self.axes)


def _is_array(item: Any) -> bool:
    return isinstance(item, (_core.Array, np.ndarray))


def _read_item(item: Any) -> Any:
    if item is None or item is ... or isinstance(item, slice):
        return item
    if isinstance(item, (int, np.integer)) and not isinstance(item, bool):
        return operator.index(item)
    if not isinstance(item, _core.Array):
        listed = np.asarray(item)
        is_empty_list = listed.size == 0 and not isinstance(item, np.ndarray)
        item = listed.astype(int) if is_empty_list else listed
    if item.dtype.kind not in "biu":
        raise IndexError(
            "an index must be an integer, a slice, ..., None, or an integer or bool array"
        )
    return item if isinstance(item, _core.Array) else host_array(item)


def _axes_taken(item: Any) -> int:
    if item is None or item is ...:
        return 0
    return int(item.ndim) if _is_array(item) and item.dtype == bool else 1


def _view(x: ndarray, key: list[Any]) -> ndarray:
    view = _core.index(x, tuple(key))
    assert view is not None
    return view


def _check_bounds(indices: Any, length: int) -> None:
    """Indices on the host fail at once. Those on the device fail at the next wait."""
    if isinstance(indices, np.ndarray) and indices.size:
        for extreme in int(indices.min()), int(indices.max()):
            if not -length <= extreme < length:
                raise IndexError(f"index {extreme} is out of range for an axis of length {length}")


def _mask_fits(mask: tuple[int, ...], covered: tuple[int, ...]) -> bool:
    """An axis of length 0 fits any other."""
    return all(own in (0, length) for own, length in zip(mask, covered, strict=True))


def _select(x: ndarray, key: list[Any]) -> Selection:
    skipped = x.ndim - sum(map(_axes_taken, key))
    basic: list[Any] = []
    found: list[tuple[int, int, Any]] = []  # Each array's place in the key, first axis, and itself.
    axis = 0
    for place, item in enumerate(key):
        if item is None or item is ... or isinstance(item, slice):
            basic.append(item)
            axis += skipped if item is ... else 1
            continue
        # Beside an array, an integer counts as one. A lone bool masks a new axis.
        item = item if _is_array(item) else np.asarray(item)
        taken = _axes_taken(item)
        found.append((place, axis, item if taken else item[None]))
        basic += [slice(None)] * taken if taken else [None]
        axis += taken or 1
    view = _view(x, basic)

    for _, axis, item in found:
        covered = view.shape[axis : axis + item.ndim]
        if item.dtype == bool and not _mask_fits(item.shape, covered):
            raise IndexError(f"a mask of shape {item.shape} cannot index axes of shape {covered}")
    if len(found) == 1 and found[0][2].dtype == bool and found[0][2].size:
        return Selection(view, (found[0][2],), [found[0][1]])

    indices: list[Any] = []
    axes: list[int] = []
    for _, axis, item in found:
        for offset, positions in enumerate(item.nonzero() if item.dtype == bool else [item]):
            indices.append(positions)
            axes.append(axis + offset)
    try:
        shape = np.broadcast_shapes(*(positions.shape for positions in indices))
    except ValueError as error:
        raise IndexError(f"the arrays of indices do not broadcast together: {error}") from None
    for axis, positions in zip(axes, indices, strict=True):
        if 0 not in shape or positions.ndim == 0:
            _check_bounds(positions, view.shape[axis])

    # An ellipsis that stands for no axes still separates arrays, whose shape then comes first.
    if found[-1][0] - found[0][0] >= len(found):
        view, axes = _core.moveaxis(view, axes, range(len(axes))), list(range(len(axes)))
    return Selection(view, tuple(indices), axes)


def _convert_and_resolve(x: ndarray, key: tuple[Any, ...]) -> ndarray | Selection:
    items = [_read_item(item) for item in key]
    return _select(x, items) if any(map(_is_array, items)) else _view(x, items)


def _resolve(x: ndarray, key: Any) -> ndarray | Selection:
    key = key if isinstance(key, tuple) else (key,)
    view = _core.index(x, key)
    return _convert_and_resolve(x, key) if view is None else view


def get_item(x: ndarray, key: tuple[Any, ...]) -> ndarray:
    """For the keys that the extension passes on."""
    chosen = _convert_and_resolve(x, key)
    return chosen.read() if isinstance(chosen, Selection) else chosen


def values_for(x: ndarray, values: Any) -> Any:
    """Assignment casts whatever it is given, which the library's calls do not."""
    if isinstance(values, _core.Array):
        return array(values).astype(x.dtype, copy=False)
    return host_array(values, x.dtype)


def assign(x: ndarray, values: Any) -> ndarray:
    """x[...] = values"""
    if isinstance(values, _core.Array):
        return (_core.copy if values.device is x.device else _core.copy_between)(x, values)
    host = host_array(values, x.dtype)
    return (_core.upload if host.ndim else _core.fill)(x, host)


def set_item(x: ndarray, key: Any, values: Any) -> None:
    chosen = _resolve(x, key)
    if isinstance(chosen, Selection):
        chosen.write(values)
    else:
        assign(chosen, values)


def combine_at(x: ndarray, key: Any, values: Any, function: Any, reduction: int) -> None:
    """A ufunc's `at`. Only arrays of indices can name an element twice."""
    chosen = _resolve(written(x, "x"), key)
    if not isinstance(chosen, Selection):
        assign(chosen, function(chosen, values))
    elif chosen.is_mask:
        chosen.write(function(chosen.read(), values))
    else:
        _core.scatter(chosen.view, operand(values), chosen.indices, chosen.axes, reduction)


def take(
    x: ndarray,
    indices: Any,
    /,
    axis: int | None = None,
    out: ndarray | None = None,
    mode: str = "raise",
) -> ndarray:
    """The elements at some indices along an axis, or without one, of the flattened array."""
    x, axis = along(x, axis)
    code = choose("mode", mode, ("raise", "clip", "wrap"))
    indices = _read_item(np.asarray(indices) if np.isscalar(indices) else indices)
    if mode == "raise":
        _check_bounds(indices, x.shape[normalize_axis_index(axis, x.ndim)])
    return _core.gather(output(out, x.device), x, (indices,), axis, code)


def take_along_axis(x: ndarray, indices: ndarray, /, axis: int = -1) -> ndarray:
    """The elements of each line along an axis at that line's own indices, such as argsort's."""
    x = array(x)
    return _core.take_along_axis(x.device, x, operand(indices), axis)


def put_along_axis(x: ndarray, indices: ndarray, values: Any, /, axis: int) -> None:
    """Writes the elements that take_along_axis would read."""
    _core.put_along_axis(written(x, "x"), operand(indices), values_for(x, values), axis)


def argwhere(x: ndarray, /) -> ndarray:
    """The indices of the elements that are not zero, in a row for each."""
    x = array(x)
    return _core.nonzero(x.device, x, True)


def flatnonzero(x: ndarray, /) -> ndarray:
    """The indices of the elements that are not zero, in the flattened array."""
    return nonzero(array(x).ravel())[0]


def nonzero(x: ndarray, /) -> tuple[ndarray, ...]:
    """The indices of the elements that are not zero, as an array for each axis."""
    x = array(x)
    if x.ndim == 0:
        raise ValueError("nonzero needs an array with at least one axis")
    return tuple(_core.nonzero(x.device, x))


def _check_below(indices: ndarray, length: int, shape: Shape) -> None:
    if ((indices < 0) | (indices >= length)).any():
        raise ValueError(f"an index is out of range for shape {shape}")


def unravel_index(indices: Any, /, shape: Shape) -> tuple[ndarray, ...]:
    """The index along each axis, from row-major ones. It waits, to check that they are in range."""
    rest, lengths = array(indices).astype(np.int64, casting="same_kind"), np.ravel(shape).tolist()
    _check_below(rest, math.prod(lengths), shape)
    parts = []
    for length in reversed(lengths):
        rest, part = divmod(rest, length)
        parts.append(part)
    return tuple(reversed(parts))


def ravel_multi_index(indices: Sequence[Any], /, dims: Shape) -> ndarray:
    """The inverse of unravel_index."""
    parts = arrays(*indices)
    flat = array(0, parts[0].device)
    for part, length in zip(parts, np.ravel(dims).tolist(), strict=True):
        _check_below(part, length, dims)
        flat = flat * length + part.astype(np.int64, casting="same_kind")
    return flat
