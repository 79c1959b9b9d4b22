"""Arrays on their way between Python's objects, the host and devices."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._device import Device, as_device, device_of
from ._types import DTYPES, DeviceLike, Order, check_cast, default_type, type_code

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._array import ndarray
    from ._types import DType

# The extension reads these as they are. Their subclasses may mean something else.
PYTHON_NUMBERS = (bool, int, float, complex)


def host_array(value: Any, dtype: DType = None) -> NDArray[Any]:
    """A NumPy array that the library can read: aligned, and in the machine's byte order."""
    if type(value) is not np.ndarray and isinstance(value, np.ndarray) and np.ma.is_masked(value):
        raise TypeError("ndcl has no masked arrays: use filled() to choose what the gaps become")
    host = np.asarray(value, dtype)
    native = DTYPES[type_code(host.dtype)]
    has_whole_strides = not any(stride % host.itemsize for stride in host.strides)
    if host.dtype == native and host.flags.aligned and has_whole_strides:
        return host.view(native)  # An explicit byte order would show in the buffer's format.
    return np.array(host, native)


def operand(value: Any) -> Any:
    """An input of a call that takes arrays on the host and numbers too."""
    if isinstance(value, _core.Array) or type(value) in PYTHON_NUMBERS:
        return value
    return host_array(value)


def written(x: ndarray, name: str) -> ndarray:
    """An argument that a call changes, and so cannot upload."""
    if not isinstance(x, _core.Array):
        kind = f"{type(x).__module__}.{type(x).__name__}".removeprefix("builtins.")
        raise TypeError(f"{name} must be an ndcl array, not {kind}")
    return x


def output(out: ndarray | None, device: Device) -> ndarray | Device:
    """Where a call's result goes."""
    return device if out is None else written(out, "out")


def array(value: Any, device: Device | None = None) -> ndarray:
    """An input of a call that takes only arrays on a device."""
    return value if isinstance(value, _core.Array) else asarray(value, device=device)  # type: ignore[return-value]


def arrays(*values: Any) -> tuple[ndarray, ...]:
    device = device_of(*values)
    return tuple(array(value, device) for value in values)


def inexact(value: Any) -> ndarray:
    """As array, with integers as floats."""
    x = array(value)
    return x if x.dtype.kind in "fc" else astype(x, default_type("f", x.device))


def asarray(
    obj: Any,
    /,
    dtype: DType = None,
    order: Order = None,
    *,
    device: DeviceLike = None,
    copy: bool | None = None,
) -> ndarray:
    """An array on a device, from one of ndcl's or from anything that NumPy's asarray takes."""
    device = as_device(device, obj)
    if isinstance(obj, _core.Array):
        code = type_code(dtype) or obj._type
        if not copy and device is obj.device and code == obj._type:
            return array(obj)
        if copy is not False:
            move = _core.copy if device is obj.device else _core.copy_between
            return move((device, code), obj)
    if copy is False:
        raise ValueError("this array cannot be made without a copy")
    host = host_array(obj, dtype)
    if (
        dtype is None
        and host.dtype.kind in "fc"
        and not hasattr(obj, "dtype")
        and not device.has_fp64
    ):
        host = host.astype(default_type(host.dtype.kind, device))
    return _core.upload(device, host)


def new_array(
    obj: Any,
    /,
    dtype: DType = None,
    *,
    order: Order = None,
    ndmin: int = 0,
    device: DeviceLike = None,
    copy: bool | None = True,
) -> ndarray:
    """As asarray, but by default a copy, and with at least ndmin axes."""
    x = asarray(obj, dtype, device=device, copy=copy)
    return x if x.ndim >= ndmin else x[(None,) * (ndmin - x.ndim)]


def ascontiguousarray(obj: Any, /, dtype: DType = None) -> ndarray:
    """As asarray, but in row-major order with no gaps, and with at least one axis."""
    x = new_array(obj, dtype, ndmin=1, copy=None)
    is_in_order = _core.can_reshape(x, -1) and x.ravel().strides == (x.itemsize,)
    return x if is_in_order else copy(x)


def astype(
    x: ndarray,
    dtype: DType,
    /,
    order: Order = None,
    casting: Any = "unsafe",
    *,
    copy: bool = True,
    device: DeviceLike = None,
) -> ndarray:
    """Converts the elements. A float saturates at an integer type's limits, and NaN becomes 0."""
    if casting != "unsafe":
        check_cast(x.dtype, dtype, casting)
    return asarray(x, np.dtype(dtype), device=device, copy=copy or None)


def copy(x: ndarray, /, order: Order = None) -> ndarray:
    """A new row-major array with the same elements."""
    return asarray(x, copy=True)


def to_numpy(x: ndarray) -> NDArray[Any]:
    host = np.empty(x.shape, x.dtype)
    _core.download(host, x)
    return host


def from_dlpack(x: Any, /, *, device: DeviceLike = None, copy: bool | None = None) -> ndarray:
    """An array from another library's. Unless it is ndcl's own, it is copied through the host."""
    if not isinstance(x, _core.Array):
        if copy is False:
            raise BufferError("another library's array cannot reach the device without a copy")
        x = np.from_dlpack(x, device="cpu")
    return asarray(x, device=device, copy=copy)
