"""Moving an array's elements within its own memory."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import _core
from ._exchange import written
from ._shapes import permute_dims, rot90
from ._types import Axes

if TYPE_CHECKING:
    from ._array import ndarray


def flip_in_place(x: ndarray, /, axis: Axes = None) -> None:
    """Reverses the elements along some axes, by default all, with no second buffer."""
    _core.reverse(written(x, "x"), axis)


def rot90_in_place(x: ndarray, /, k: int = 1, axes: Sequence[int] = (0, 1)) -> None:
    """Turns the elements as rot90 does. If that changes the shape, see permute_dims_in_place."""
    turned = rot90(written(x, "x"), k, axes)
    (_core.copy if turned.shape == x.shape else _core.rearrange)(x, turned)


def permute_dims_in_place(x: ndarray, /, axes: Sequence[int] | None = None) -> None:
    """Gives x the shape and elements of permute_dims(x, axes), in row-major order.

    x must have no gaps, and a large one needs a thirty-second of its size as scratch memory. Other
    views of its memory keep their old shapes.
    """
    _core.rearrange(written(x, "x"), permute_dims(x, axes))
