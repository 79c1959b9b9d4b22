"""New arrays. They are all row-major: NumPy's `order` is taken, since it changes no value."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._device import Device, as_device
from ._elementwise import floor
from ._exchange import PYTHON_NUMBERS, array, arrays, copy, host_array
from ._indexing import assign
from ._types import DeviceLike, Order, Shape, default_type, result_type, type_code

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType


def new(dtype: DType, device: DeviceLike, kind: str = "f") -> tuple[Device, int]:
    """The target of a call that makes an array from nothing."""
    device = as_device(device)
    return device, type_code(dtype) or type_code(default_type(kind, device))


def empty(
    shape: Shape, dtype: DType = None, order: Order = None, *, device: DeviceLike = None
) -> ndarray:
    """An array whose elements are not set."""
    return _core.allocate(*new(dtype, device), shape)


def full(
    shape: Shape,
    fill_value: Any,
    dtype: DType = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """An array with one value in every element."""
    device = as_device(device, fill_value)
    if dtype is None and type(fill_value) in PYTHON_NUMBERS:
        dtype = default_type(host_array(fill_value).dtype.kind, device)
    elif dtype is None:
        dtype = fill_value.dtype if hasattr(fill_value, "dtype") else np.asarray(fill_value).dtype
    return assign(empty(shape, dtype, device=device), fill_value)


def zeros(
    shape: Shape, dtype: DType = None, order: Order = None, *, device: DeviceLike = None
) -> ndarray:
    """An array of zeros."""
    return assign(empty(shape, dtype, device=device), 0)


def ones(
    shape: Shape, dtype: DType = None, order: Order = None, *, device: DeviceLike = None
) -> ndarray:
    """An array of ones."""
    return assign(empty(shape, dtype, device=device), 1)


def empty_like(
    x: ndarray,
    /,
    dtype: DType = None,
    order: Order = None,
    *,
    shape: Shape | None = None,
    device: DeviceLike = None,
) -> ndarray:
    """As empty, by default with the shape, type and device of another array."""
    x = array(x)
    shape = x.shape if shape is None else shape
    return empty(shape, x.dtype if dtype is None else dtype, device=as_device(device, x))


def full_like(
    x: ndarray,
    /,
    fill_value: Any,
    dtype: DType = None,
    order: Order = None,
    *,
    shape: Shape | None = None,
    device: DeviceLike = None,
) -> ndarray:
    """As full, by default with the shape, type and device of another array."""
    return assign(empty_like(x, dtype, shape=shape, device=device), fill_value)


def zeros_like(
    x: ndarray,
    /,
    dtype: DType = None,
    order: Order = None,
    *,
    shape: Shape | None = None,
    device: DeviceLike = None,
) -> ndarray:
    """As zeros, by default with the shape, type and device of another array."""
    return full_like(x, 0, dtype, shape=shape, device=device)


def ones_like(
    x: ndarray,
    /,
    dtype: DType = None,
    order: Order = None,
    *,
    shape: Shape | None = None,
    device: DeviceLike = None,
) -> ndarray:
    """As ones, by default with the shape, type and device of another array."""
    return full_like(x, 1, dtype, shape=shape, device=device)


def arange(
    start: Any,
    /,
    stop: Any = None,
    step: Any = 1,
    dtype: DType = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """start, start + step, ... up to but without stop. With one argument, that is the stop."""
    bounds = (0, start, step) if stop is None else (start, stop, step)
    numbers = [host_array(bound) for bound in bounds]
    kind = "i" if all(number.dtype.kind in "biu" for number in numbers) else "f"
    return _core.arange(new(dtype, device, kind), *numbers)


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int = 50,
    endpoint: bool = True,
    *,
    dtype: DType = None,
    device: DeviceLike = None,
) -> ndarray:
    """num evenly spaced values from start to stop."""
    if dtype is not None and np.dtype(dtype).kind in "iu":
        return floor(linspace(start, stop, num, endpoint, device=device)).astype(dtype)
    common = result_type(start, stop, 1.0)
    if dtype is None and common.name in ("float16", "float32", "complex64"):
        dtype = common
    if common.kind != "c":
        ends = float(start), float(stop)  # type: ignore[arg-type]
        return _core.linspace(new(dtype, device), *ends, num, not endpoint)
    target = new(dtype, device, "c")
    start, stop = complex(start), complex(stop)
    imaginary = _core.linspace(target, start.imag, stop.imag, num, not endpoint)
    return _core.linspace(target, start.real, stop.real, num, not endpoint) + 1j * imaginary


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    k: int = 0,
    dtype: DType = None,
    *,
    device: DeviceLike = None,
) -> ndarray:
    """A matrix of zeros, with ones on the diagonal that is k above the main one."""
    n_cols = n_rows if n_cols is None else n_cols
    return _core.eye(new(dtype, device), n_rows, n_cols, max(-n_rows, min(k, n_cols)))


def diag(x: ndarray, /, k: int = 0) -> ndarray:
    """A matrix with a vector on its k-th diagonal, or a view of that diagonal of a matrix."""
    x = array(x)
    if x.ndim not in (1, 2):
        raise ValueError(f"expected a vector or a matrix, not an array of shape {x.shape}")
    if x.ndim == 2:
        return x.diagonal(k)
    matrix = zeros_like(x, shape=(len(x) + abs(k),) * 2)
    assign(matrix.diagonal(k), x)
    return matrix


def meshgrid(*vectors: ndarray, indexing: str = "xy") -> tuple[ndarray, ...]:
    """The coordinates of each point of a grid. "xy" exchanges its first two axes; "ij" does not."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"indexing must be 'xy' or 'ij', not {indexing!r}")
    vectors = arrays(*vectors)
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = reversed(axes[:2])
    shape = [vectors[axis].size for axis in axes]
    lines = [
        vector.reshape([vector.size if axis == own else 1 for axis in range(len(shape))])
        for vector, own in zip(vectors, axes, strict=True)
    ]
    return tuple(copy(_core.broadcast(line, shape)) for line in lines)
