"""The array's operators, methods and protocols. The other modules do the work."""

from __future__ import annotations

import math
import operator
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import (
    _core,
    _creation,
    _elementwise,
    _exchange,
    _indexing,
    _joining,
    _pickling,
    _products,
    _reductions,
    _scans,
    _shapes,
    _sorting,
)
from ._elementwise import FUNCTIONS, apply_indirectly
from ._types import DTYPES, DeviceLike

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ._types import DType

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")
_NUMPY_MODULES = ("numpy", "numpy.fft", "numpy.linalg", "numpy.lib.stride_tricks")
_EQUAL, _NOT_EQUAL = FUNCTIONS["equal"], FUNCTIONS["not_equal"]
_DLPACK_HOST, _DLPACK_OPENCL = 1, 4
# Any other class, such as xarray's or Dask's, gets its turn to handle an operator.
_OPERANDS = (_core.Array, float, int, complex, np.generic, np.ndarray, list, tuple)
_NOT_NUMBERS = (type(None), str, bytes)


def _one_or_many(values: tuple[Any, ...]) -> Any:
    """x.reshape(2, 3) is x.reshape((2, 3))."""
    return values[0] if len(values) == 1 else values


def _ours(name: str, module: str = "numpy") -> Any:
    if module not in _NUMPY_MODULES:
        return None
    package = sys.modules[module.replace("numpy", "ndcl")]
    return getattr(package, name) if name in package.__all__ else None


class ndarray(_core.Array):
    """An array on an OpenCL device, with the behaviour of NumPy's. ndcl.asarray makes one."""

    __slots__ = ("__weakref__",)
    __module__ = "ndcl"
    __array_priority__ = 100  # By this Dask chooses between our functions and NumPy's.

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of the elements."""
        return DTYPES[self._type]

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    @property
    def itemsize(self) -> int:
        """The bytes in an element."""
        return self.dtype.itemsize

    @property
    def nbytes(self) -> int:
        """The bytes in all elements."""
        return self.size * self.itemsize

    @property
    def T(self) -> ndarray:
        """A view with the axes in reverse order."""
        return _shapes.permute_dims(self)

    @property
    def mT(self) -> ndarray:
        """A view with the last two axes exchanged."""
        return _shapes.matrix_transpose(self)

    real = property(_elementwise.real)
    imag = property(_elementwise.imag)

    def _operate(self, function: int, inputs: tuple[Any, ...], out: ndarray | None) -> Any:
        """The extension has the operators, and calls this for their less usual inputs."""
        if isinstance(inputs[0], _OPERANDS) and isinstance(inputs[-1], _OPERANDS):
            return apply_indirectly(function, inputs, out)
        if function in (_EQUAL, _NOT_EQUAL) and isinstance(inputs[1], _NOT_NUMBERS):
            return _creation.full_like(self, function == _NOT_EQUAL, bool)
        return NotImplemented

    def __divmod__(self, other: Any, /) -> Any:
        return (self // other, self % other) if isinstance(other, _OPERANDS) else NotImplemented

    def __matmul__(self, other: Any, /) -> Any:
        return _products.matmul(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __rmatmul__(self, other: Any, /) -> Any:
        return _products.matmul(other, self) if isinstance(other, _OPERANDS) else NotImplemented

    def __imatmul__(self, other: Any, /) -> Any:
        return (
            _products.matmul(self, other, self) if isinstance(other, _OPERANDS) else NotImplemented
        )

    _get_item = _indexing.get_item
    __setitem__ = _indexing.set_item

    def __len__(self) -> int:
        if self.ndim == 0:
            raise TypeError("an array with no axes has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[ndarray]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool(_reductions.any(self == value))

    astype, copy = _exchange.astype, _exchange.copy
    conj: Callable[..., ndarray] = _elementwise.conj
    clip, round = _elementwise.clip, _elementwise.round
    take, nonzero, argsort = _indexing.take, _indexing.nonzero, _sorting.argsort
    ravel, squeeze, swapaxes = _shapes.ravel, _shapes.squeeze, _shapes.swapaxes
    diagonal, repeat, dot = _shapes.diagonal, _shapes.repeat, _products.dot
    cumsum, cumprod = _scans.cumsum, _scans.cumprod
    sum: Callable[..., ndarray] = _reductions.sum
    prod: Callable[..., ndarray] = _reductions.prod
    mean: Callable[..., ndarray] = _reductions.mean
    var: Callable[..., ndarray] = _reductions.var
    std: Callable[..., ndarray] = _reductions.std
    min: Callable[..., ndarray] = _reductions.min
    max: Callable[..., ndarray] = _reductions.max
    argmin: Callable[..., ndarray] = _reductions.argmin
    argmax: Callable[..., ndarray] = _reductions.argmax
    any: Callable[..., ndarray] = _reductions.any
    all: Callable[..., ndarray] = _reductions.all

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> ndarray:
        """As ndcl.reshape. The lengths may be separate arguments."""
        return _shapes.reshape(self, _one_or_many(shape), order, copy=copy)

    def transpose(self, *axes: Any) -> ndarray:
        """As ndcl.permute_dims. The axes may be separate arguments."""
        return _shapes.permute_dims(self, _one_or_many(axes) if axes else None)

    def flatten(self, order: str = "C") -> ndarray:
        """A copy with one axis."""
        return _shapes.reshape(self, -1, order, copy=True)

    def fill(self, value: Any, /) -> None:
        """Sets every element."""
        _indexing.assign(self, value)

    def sort(self, axis: int = -1) -> None:
        """Sorts in place along an axis."""
        _core.sort(self, self, axis, False, False)

    def to_device(self, device: DeviceLike, /, *, stream: None = None) -> ndarray:
        """This array if it is on that device, or else a copy there."""
        if stream is not None:
            raise ValueError("stream must be None")
        return _exchange.asarray(self, device=device)

    # ---- To the host. Each of these waits for the device.

    def item(self) -> Any:
        """The only element, as a Python number."""
        if self.size != 1:
            raise ValueError(f"an array of shape {self.shape} is not one value")
        return _exchange.to_numpy(self).item()

    def tolist(self) -> Any:
        """The elements as nested lists."""
        return _exchange.to_numpy(self).tolist()

    def tobytes(self, order: Literal["C", "F"] = "C") -> bytes:
        """The elements as bytes."""
        return _exchange.to_numpy(self).tobytes(order)

    def _scalar(self) -> Any:
        if self.ndim:
            raise TypeError(f"an array of shape {self.shape} cannot be a Python number")
        return self.item()

    def __bool__(self) -> bool:
        return bool(self.item())

    def __int__(self) -> int:
        return int(self._scalar())

    def __float__(self) -> float:
        return float(self._scalar())

    def __complex__(self) -> complex:
        return complex(self._scalar())

    def __round__(self, digits: int | None = None) -> Any:
        return round(self._scalar(), digits)

    def __index__(self) -> int:
        if self.dtype.kind not in "iu":
            raise TypeError(f"an array of {self.dtype} cannot be an index")
        return operator.index(self._scalar())

    def _shown(self) -> NDArray[Any]:
        """Enough of a large array for NumPy to print it: the edges, and one element to elide."""
        options = np.get_printoptions()
        edge, view = options["edgeitems"], self
        if self.size > options["threshold"]:
            for axis, length in enumerate(self.shape):
                if length > 2 * edge:
                    before = (slice(None),) * axis
                    ends = view[*before, : edge + 1], view[*before, length - edge :]
                    view = _joining.concat(ends, axis)
        return _exchange.to_numpy(view)

    def _text(self, **style: Any) -> str:
        is_large = self.size > np.get_printoptions()["threshold"]
        return np.array2string(self._shown(), threshold=0 if is_large else None, **style)

    def __str__(self) -> str:
        return self._text() if self.ndim else str(_exchange.to_numpy(self))

    def __repr__(self) -> str:
        return f"ndcl.asarray({self._text(separator=', ', prefix='ndcl.asarray(')}, dtype={self.dtype})"

    def __format__(self, style: str) -> str:
        return format(self._scalar(), style) if style else str(self)

    def __array__(self, dtype: DType = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("an array on a device cannot reach the host without a copy")
        return np.asarray(_exchange.to_numpy(self), dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        """It is loaded onto the default device, since the reader may have other devices."""
        return _pickling.load, ("asarray", _exchange.to_numpy(self))

    def __copy__(self) -> ndarray:
        return self.copy()

    def __deepcopy__(self, memo: object) -> ndarray:
        return self.copy()

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_OPENCL, self.device.index

    def __dlpack__(
        self,
        /,
        *,
        stream: None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        if dl_device == (_DLPACK_HOST, 0):
            if copy is False:
                raise BufferError("an array on a device cannot reach the host without a copy")
            return _exchange.to_numpy(self).__dlpack__(stream=stream, max_version=max_version)
        if dl_device not in (None, self.__dlpack_device__()) or stream is not None:
            raise BufferError("an array can be exported to its device or the host, with no stream")
        is_versioned = max_version is not None and max_version[0] >= 1
        return _core.export_dlpack(self.copy() if copy else self, is_versioned)

    # ---- NumPy's functions run on the device, or raise TypeError.

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None:
            _shapes.choose("api_version", api_version, API_VERSIONS)
        return sys.modules["ndcl"]

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        is_numpys = getattr(np, ufunc.__name__, None) is ufunc
        function = getattr(_ours(ufunc.__name__), method, None) if is_numpys else None
        operands = (inputs[0], *inputs[2:]) if method == "at" else inputs
        if not all(isinstance(x, _OPERANDS) for x in operands):
            return NotImplemented
        if function is None:
            name = f"{ufunc.__name__}.{method}".removesuffix(".__call__")
            raise TypeError(f"ndcl has no {name}; for NumPy's, download with np.asarray first")
        if "out" in options:
            (options["out"],) = options["out"]
        return function(*inputs, **options)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        ours = _ours(function.__name__, function.__module__)
        if ours is None or not all(issubclass(kind, (ndarray, np.ndarray)) for kind in types):
            return NotImplemented
        return ours(*args, **options)


_core.set_result_class(ndarray)
