"""Views, and the copies that only move elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._exchange import array, arrays, host_array, operand
from ._types import Axes, Shape

if TYPE_CHECKING:
    from ._array import ndarray

_PAD_MODES = ("constant", "edge", "reflect", "wrap", "symmetric")


def choose(name: str, value: object, choices: Sequence[object]) -> int:
    """The value of an enum of the library, whose names are listed in order."""
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def along(x: ndarray, axis: int | None) -> tuple[ndarray, int]:
    """Without an axis, NumPy works on the flattened array."""
    return (ravel(x), 0) if axis is None else (array(x), axis)


def reshape(x: ndarray, /, shape: Shape, order: str = "C", *, copy: bool | None = None) -> ndarray:
    """The same elements in row-major order, or "F" for column-major. A view if there is one."""
    x = array(x)
    if order != "C":
        choose("order", order, ("C", "F"))
        return reshape(x.T, np.ravel(shape)[::-1].tolist(), copy=copy).T
    if not copy and _core.can_reshape(x, shape):
        return _core.reshape(x, shape)
    return _core.reshape(x if copy is False else _core.copy(x.device, x), shape)


def ravel(x: ndarray, /, order: str = "C") -> ndarray:
    """The elements along one axis, in the order that reshape takes them."""
    return reshape(x, -1, order)


def permute_dims(x: ndarray, /, axes: Sequence[int] | None = None) -> ndarray:
    """A view whose axis i is axes[i] of the array. By default their order is reversed."""
    x = array(x)
    return _core.permute(x, range(x.ndim)[::-1] if axes is None else axes)


def moveaxis(x: ndarray, source: Shape, destination: Shape, /) -> ndarray:
    """A view with some axes in new places. The others keep their order."""
    return _core.moveaxis(array(x), source, destination)


def swapaxes(x: ndarray, /, axis1: int, axis2: int) -> ndarray:
    """A view with two axes exchanged."""
    x = array(x)
    order = list(range(x.ndim))
    first, second = (np.lib.array_utils.normalize_axis_index(a, x.ndim) for a in (axis1, axis2))
    order[first], order[second] = second, first
    return _core.permute(x, order)


def matrix_transpose(x: ndarray, /) -> ndarray:
    """A view with the last two axes exchanged."""
    return swapaxes(x, -1, -2)


def flip(x: ndarray, /, axis: Axes = None) -> ndarray:
    """A view that runs backwards along some axes, by default all."""
    return _core.flip(array(x), axis)


def flipud(x: ndarray, /) -> ndarray:
    """A view that runs backwards along the first axis."""
    return flip(x, 0)


def fliplr(x: ndarray, /) -> ndarray:
    """A view that runs backwards along the second axis."""
    return flip(x, 1)


def rot90(x: ndarray, /, k: int = 1, axes: Sequence[int] = (0, 1)) -> ndarray:
    """A view turned by k quarters, from the first of the axes towards the second."""
    return _core.rot90(array(x), k % 4, axes)


def expand_dims(x: ndarray, /, axis: Shape) -> ndarray:
    """A view with new axes of length 1."""
    return _core.expand_dims(array(x), axis)


def squeeze(x: ndarray, /, axis: Axes = None) -> ndarray:
    """A view without some axes of length 1, by default all."""
    return _core.squeeze(array(x), axis)


def diagonal(x: ndarray, /, offset: int = 0, axis1: int = 0, axis2: int = 1) -> ndarray:
    """A view of a diagonal, which replaces two axes and comes last."""
    return _core.diagonal(array(x), offset, axis1, axis2)


def _at_least(rank: int, values: tuple[Any, ...]) -> Any:
    views = tuple(x[(None,) * (rank - x.ndim)] for x in arrays(*values))
    return views[0] if len(views) == 1 else views


def atleast_1d(*values: Any) -> Any:
    """Each array, with an axis if it has none."""
    return _at_least(1, values)


def atleast_2d(*values: Any) -> Any:
    """Each array, with new first axes if it has fewer than two."""
    return _at_least(2, values)


def sliding_window_view(x: ndarray, /, window_shape: Shape, axis: Axes = None) -> ndarray:
    """A view of each place where a window fits. The window's own axes come last."""
    return _core.sliding_windows(array(x), window_shape, axis)


def broadcast_to(x: ndarray, /, shape: Shape) -> ndarray:
    """A view that repeats elements to fill a shape."""
    return _core.broadcast(array(x), shape)


def broadcast_arrays(*values: ndarray) -> tuple[ndarray, ...]:
    """Views of the arrays in the shape that they broadcast to."""
    values = arrays(*values)
    shape = np.broadcast_shapes(*(x.shape for x in values))
    return tuple(_core.broadcast(x, shape) for x in values)


def roll(x: ndarray, /, shift: Shape, axis: Axes = None) -> ndarray:
    """Moves the elements forwards along some axes. Those that pass the end come round."""
    x = array(x)
    if axis is None:
        return reshape(roll(ravel(x), shift, 0), x.shape)
    shifts, axes = (a.ravel().tolist() for a in np.broadcast_arrays(shift, axis))
    return _core.roll(x.device, x, axes, shifts)


def tile(x: ndarray, repetitions: Shape, /) -> ndarray:
    """Repeats the whole array along each of its last axes."""
    x = array(x)
    return _core.tile(x.device, x, repetitions)


def repeat(x: ndarray, repeats: Any, /, axis: int | None = None) -> ndarray:
    """Repeats each element along an axis, all alike or each by its own count."""
    x, axis = along(x, axis)
    repeats = operand(repeats)
    if getattr(repeats, "size", None) == 1:
        repeats = repeats.item()
    return _core.repeat(x.device, x, repeats, axis)


def pad(
    x: ndarray, /, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0
) -> ndarray:
    """Adds margins. The modes are constant (with one value), edge, reflect, wrap and symmetric."""
    x = array(x)
    before, after = np.broadcast_to(pad_width, (x.ndim, 2)).T.tolist()
    code = choose("mode", mode, _PAD_MODES)
    if np.size(constant_values) != 1:
        raise ValueError(f"ndcl pads with one value for all margins, not {constant_values}")
    value = host_array(constant_values, x.dtype).reshape(()) if mode == "constant" else None
    return _core.pad(x.device, x, before, after, code, value)


def tril(x: ndarray, /, k: int = 0) -> ndarray:
    """The matrices with zeros above their k-th diagonal."""
    x = array(x)
    return _core.triangle(x.device, x, k, False)


def triu(x: ndarray, /, k: int = 0) -> ndarray:
    """The matrices with zeros below their k-th diagonal."""
    x = array(x)
    return _core.triangle(x.device, x, k, True)


# NumPy's older name.
transpose = permute_dims
