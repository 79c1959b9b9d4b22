"""Random values, with the methods of NumPy's Generator but other sequences."""

from __future__ import annotations

import os
import struct
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._creation import new
from ._device import Device, as_device
from ._elementwise import log1p
from ._exchange import array, inexact, written
from ._indexing import take
from ._sorting import searchsorted
from ._types import DeviceLike, Shape, default_type

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType

__all__ = ["Generator", "default_rng"]

# Two threads must not draw from the same position.
_drawing = threading.Lock()


class Generator:
    """Philox4x32-10. A seed gives the same values as the C library's, on every device."""

    def __init__(self, seed: int | None = None, *, device: DeviceLike = None) -> None:
        seed = int.from_bytes(os.urandom(8)) if seed is None else seed
        if not isinstance(seed, (int, np.integer)):
            raise TypeError(f"a seed must be one integer, not {seed!r}")
        if not 0 <= seed < 2**64:
            raise ValueError(f"a seed must be from 0 to 2**64 - 1, not {seed}")
        self._state = bytearray(struct.pack("=3Q", seed, 0, 0))  # An ndcl_generator.
        self._device = as_device(device)

    def _draw(
        self, draw: Callable[..., ndarray], to: tuple[Device, int], size: Shape | None, *values: Any
    ) -> ndarray:
        with _drawing:
            return draw(to, () if size is None else size, self._state, *values)

    def uniform(
        self, low: float = 0.0, high: float = 1.0, size: Shape | None = None, *, dtype: DType = None
    ) -> ndarray:
        """Floats from low up to, but never reaching, high."""
        return self._draw(_core.uniform, new(dtype, self._device), size, low, high)

    def random(self, size: Shape | None = None, dtype: DType = None) -> ndarray:
        """Floats from 0 up to, but never reaching, 1."""
        return self.uniform(size=size, dtype=dtype)

    def normal(
        self,
        loc: float = 0.0,
        scale: float = 1.0,
        size: Shape | None = None,
        *,
        dtype: DType = None,
    ) -> ndarray:
        """Floats from the normal distribution with that mean and standard deviation."""
        return self._draw(_core.normal, new(dtype, self._device), size, loc, scale)

    def standard_normal(self, size: Shape | None = None, dtype: DType = None) -> ndarray:
        """Floats from the normal distribution with mean 0 and standard deviation 1."""
        return self.normal(size=size, dtype=dtype)

    def integers(
        self, low: int, high: int | None = None, size: Shape | None = None, dtype: DType = None
    ) -> ndarray:
        """Integers from low up to, but never reaching, high. With one bound, that is high."""
        bounds = (0, low) if high is None else (low, high)
        scalars = [float(bound) if bound == 2**64 else np.asarray(bound) for bound in bounds]
        return self._draw(_core.integers, new(dtype, self._device, "i"), size, *scalars)

    def permutation(self, x: Any, axis: int = 0) -> ndarray:
        """The integers below x in a random order, or a copy of an array shuffled along an axis."""
        if not isinstance(x, (int, np.integer)):
            x = array(x, self._device)
            return take(x, self.permutation(x.shape[axis]).to_device(x.device), axis)
        return self._draw(_core.permutation, new(np.int64, self._device), int(x))

    def shuffle(self, x: ndarray, axis: int = 0) -> None:
        """Shuffles an array along an axis, through a copy."""
        written(x, "x")[...] = self.permutation(x, axis)

    def choice(
        self, a: Any, size: Shape | None = None, replace: bool = True, p: Any = None, axis: int = 0
    ) -> ndarray:
        """Draws from the integers below a, or from an array, evenly or with probabilities p."""
        pool = None if isinstance(a, (int, np.integer)) else array(a, self._device)
        count, shape = int(a) if pool is None else pool.shape[axis], () if size is None else size
        if not replace and np.prod(shape) > count:
            raise ValueError(f"{count} elements are too few for a sample of shape {shape}")
        if p is not None:
            indices = self._weighted(count, shape, replace, array(p, self._device))
        elif replace:
            indices = self.integers(count, size=shape)
        else:
            indices = self.permutation(count)[: int(np.prod(shape))].reshape(shape)
        return indices if pool is None else take(pool, indices.to_device(pool.device), axis)

    def _weighted(self, count: int, shape: Shape, replace: bool, p: ndarray) -> ndarray:
        """It waits, to check the probabilities."""
        p = inexact(p)
        tolerance = np.sqrt(np.finfo(p.dtype).eps)
        if p.shape != (count,) or not ((p >= 0).all() & (abs(p.sum() - 1) <= tolerance)):
            raise ValueError(f"p must be {count} probabilities that add up to 1")
        if replace:
            totals = p.cumsum(dtype=default_type("f", p.device))
            return searchsorted(totals / totals[-1], self.random(shape), "right")
        wanted = int(np.prod(shape))
        if (p > 0).sum() < wanted:
            raise ValueError(f"fewer than {wanted} probabilities are above 0")
        # Each element arrives after an exponential time with its own rate, and the first are drawn.
        return (-log1p(-self.random(count)) / p).argsort()[:wanted].reshape(shape)


def default_rng(seed: int | None = None, *, device: DeviceLike = None) -> Generator:
    """A new generator. Without a seed, it takes one from the operating system."""
    return Generator(seed, device=device)
