"""Fourier transforms of any length, as in numpy.fft."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from . import _core
from ._creation import new
from ._elementwise import conj, describe
from ._exchange import array
from ._shapes import choose
from ._types import Axes, DeviceLike

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType

__all__ = ["fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "ifft", "ifft2", "ifftn"]
__all__ += ["ifftshift", "ihfft", "irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftfreq", "rfftn"]

_NORMS = ("backward", "ortho", "forward")
_Norm = str | None
_Integers = Sequence[int] | None


def _norm_code(norm: _Norm) -> int:
    return choose("norm", norm or "backward", _NORMS)


def _over(
    transform: Callable[..., ndarray], x: ndarray, s: _Integers, axes: _Integers, norm: _Norm
) -> ndarray:
    x = array(x)
    if axes is None and s is not None:
        axes = range(-len(s), 0)
    if s is not None and axes is not None and len(s) == len(axes):
        # To NumPy, -1 is the input's length even where the default is another.
        s = [x.shape[axis] if n == -1 else n for n, axis in zip(s, axes, strict=True)]
    return transform(x.device, x, axes, () if s is None else s, _norm_code(norm))


def _along(
    transform: Callable[..., ndarray], x: ndarray, n: int | None, axis: int, norm: _Norm
) -> ndarray:
    if n is not None and n < 1:
        raise ValueError(f"a transform needs a length of at least 1, not {n}")
    return _over(transform, x, None if n is None else [n], [axis], norm)


def fft(x: ndarray, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> ndarray:
    """The transform along an axis, which is first cropped or padded to n points."""
    return _along(_core.fft, x, n, axis, norm)


def ifft(x: ndarray, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> ndarray:
    """The inverse of fft."""
    return _along(_core.ifft, x, n, axis, norm)


def rfft(x: ndarray, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> ndarray:
    """The transform of real values, without the negative frequencies."""
    return _along(_core.rfft, x, n, axis, norm)


def irfft(x: ndarray, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> ndarray:
    """The inverse of rfft, with n real points."""
    return _along(_core.irfft, x, n, axis, norm)


def fftn(
    x: ndarray, /, s: _Integers = None, axes: _Integers = None, norm: _Norm = "backward"
) -> ndarray:
    """As fft, over several axes whose lengths become s."""
    return _over(_core.fft, x, s, axes, norm)


def ifftn(
    x: ndarray, /, s: _Integers = None, axes: _Integers = None, norm: _Norm = "backward"
) -> ndarray:
    """As ifft, over several axes whose lengths become s."""
    return _over(_core.ifft, x, s, axes, norm)


def rfftn(
    x: ndarray, /, s: _Integers = None, axes: _Integers = None, norm: _Norm = "backward"
) -> ndarray:
    """As rfft, over several axes whose lengths become s."""
    return _over(_core.rfft, x, s, axes, norm)


def irfftn(
    x: ndarray, /, s: _Integers = None, axes: _Integers = None, norm: _Norm = "backward"
) -> ndarray:
    """As irfft, over several axes whose lengths become s."""
    return _over(_core.irfft, x, s, axes, norm)


def _planar(transform: Callable[..., ndarray]) -> Callable[..., ndarray]:
    def function(
        x: ndarray, /, s: _Integers = None, axes: _Integers = (-2, -1), norm: _Norm = "backward"
    ) -> ndarray:
        return transform(x, s, axes, norm)

    describe(function, f"{transform.__name__[:-1]}2", "by default over the last two axes")
    return function


fft2, ifft2, rfft2, irfft2 = map(_planar, (fftn, ifftn, rfftn, irfftn))


def _opposite(norm: _Norm) -> str:
    return _NORMS[-1 - _norm_code(norm)]


def hfft(x: ndarray, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> ndarray:
    """The real transform of a signal with Hermitian symmetry, from its first half."""
    return irfft(conj(x), n, axis, _opposite(norm))


def ihfft(x: ndarray, /, n: int | None = None, axis: int = -1, norm: _Norm = "backward") -> ndarray:
    """The inverse of hfft."""
    return conj(rfft(x, n, axis, _opposite(norm)))


def fftfreq(
    n: int, /, d: float = 1.0, *, dtype: DType = None, device: DeviceLike = None
) -> ndarray:
    """The frequency of each point of a transform of n samples, d apart."""
    return _core.fftfreq(new(dtype, device), n, d, False)


def rfftfreq(
    n: int, /, d: float = 1.0, *, dtype: DType = None, device: DeviceLike = None
) -> ndarray:
    """The same for rfft."""
    return _core.fftfreq(new(dtype, device), n, d, True)


def fftshift(x: ndarray, /, axes: Axes = None) -> ndarray:
    """Rolls axes so that the zero frequency is in their middle."""
    x = array(x)
    return _core.fftshift(x.device, x, axes, False)


def ifftshift(x: ndarray, /, axes: Axes = None) -> ndarray:
    """The inverse of fftshift."""
    x = array(x)
    return _core.fftshift(x.device, x, axes, True)
