"""Data types, which are NumPy's own objects, and the questions that can be asked of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import _core
from ._device import Device

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    DType: TypeAlias = DTypeLike | None

Shape: TypeAlias = int | Sequence[int]
Axes: TypeAlias = Shape | None
Order: TypeAlias = str | None
DeviceLike: TypeAlias = Device | str | int | None

# By their values of ndcl_type.
DTYPES: dict[int, np.dtype[Any]] = dict(
    enumerate(
        map(
            np.dtype,
            ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"],
        ),
        start=1,
    )
)
_CODES = {dtype: code for code, dtype in DTYPES.items()}


def type_code(dtype: DType) -> int:
    """The library's value for a type in either byte order. None gives its "no type"."""
    if dtype is None:
        return 0
    code = _CODES.get(np.dtype(dtype).newbyteorder("="))
    if code is None:
        raise TypeError(f"ndcl has no arrays of {np.dtype(dtype)}")
    return code


def type_name(dtype: DType) -> str:
    """The library's name for a type, such as "f32"."""
    known = DTYPES[type_code(np.dtype(dtype))]
    return "bool" if known.kind == "b" else f"{known.kind}{8 * known.itemsize}"


def default_type(kind: str, device: Device) -> np.dtype[Any]:
    """What Python's numbers of a kind become. A device may lack double precision."""
    if kind in "fc" and not device.has_fp64:
        return np.dtype(np.float32 if kind == "f" else np.complex64)
    return np.dtype({"b": bool, "i": np.int64, "u": np.uint64, "f": float, "c": complex}[kind])


def _dtype_if_array(value: Any) -> Any:
    return DTYPES[value._type] if isinstance(value, _core.Array) else value


def result_type(*arrays_and_dtypes: Any) -> np.dtype[Any]:
    """The type to which arrays, types and Python's numbers promote together."""
    return np.result_type(*map(_dtype_if_array, arrays_and_dtypes))


def can_cast(from_: Any, to: Any, /, casting: Any = "safe") -> bool:
    """Whether an array or a type converts to another type by NumPy's rule of that name."""
    return np.can_cast(_dtype_if_array(from_), to, casting)


def check_cast(from_: np.dtype[Any], to: DType, casting: Any) -> None:
    if not can_cast(from_, to, casting):
        raise TypeError(f"{from_} does not become {np.dtype(to)} by the rule {casting!r}")


def finfo(type: Any, /) -> Any:
    """The limits of a floating type, or of an array's."""
    return np.finfo(_dtype_if_array(type))


def iinfo(type: Any, /) -> Any:
    """The limits of an integer type, or of an array's."""
    return np.iinfo(_dtype_if_array(type))


class __array_namespace_info__:
    """What the array API standard lets a program ask about this library."""

    def capabilities(self) -> dict[str, bool | int]:
        return {
            "boolean indexing": True,
            "data-dependent shapes": True,
            "max dimensions": _core.MAX_RANK,
        }

    def default_device(self) -> Device:
        return Device()

    def devices(self) -> tuple[Device, ...]:
        return tuple(Device(index) for index in range(_core.count_devices()))

    def default_dtypes(self, *, device: Device | None = None) -> dict[str, np.dtype[Any]]:
        kinds = {"real floating": "f", "complex floating": "c", "integral": "i", "indexing": "i"}
        return {name: default_type(kind, device or Device()) for name, kind in kinds.items()}

    def dtypes(self, *, device: Device | None = None, kind: Any = None) -> dict[str, np.dtype[Any]]:
        # The standard has no float16.
        absent = ["float16"] + ([] if (device or Device()).has_fp64 else ["float64", "complex128"])
        return {
            dtype.name: dtype
            for dtype in _CODES
            if dtype.name not in absent and (kind is None or np.isdtype(dtype, kind))
        }
