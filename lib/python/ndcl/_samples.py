"""Differences, slopes and interpolation of sampled values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ._creation import empty_like
from ._device import device_of, fuse
from ._elementwise import where
from ._exchange import array, arrays, asarray, inexact
from ._joining import concat
from ._scans import one_thick
from ._shapes import broadcast_to, choose, moveaxis
from ._sorting import searchsorted
from ._types import Axes, default_type, result_type

if TYPE_CHECKING:
    from ._array import ndarray


def diff(
    x: ndarray, /, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None
) -> ndarray:
    """The differences of neighbours along an axis, taken n times."""
    if n < 0:
        raise ValueError(f"n must not be negative, but is {n}")
    x = array(x)
    axis = np.lib.array_utils.normalize_axis_index(axis, x.ndim)
    if n and (prepend is not None or append is not None):
        parts = [array(part, x.device) for part in (prepend, x, append) if part is not None]
        x = concat([p if p.ndim else broadcast_to(p, one_thick(x, axis)) for p in parts], axis)
    before = (slice(None),) * axis
    for _ in range(n):
        later, earlier = x[*before, 1:], x[*before, :-1]
        x = later != earlier if x.dtype == bool else later - earlier
    return x


@fuse
def _slopes(y: ndarray, spacing: Any, axis: int, edge_order: int) -> ndarray:
    """Those of the parabola through each three neighbours, or at an end, of the line through two."""
    result = empty_like(y)
    slopes, y = moveaxis(result, axis, -1), moveaxis(y, axis, -1)
    length = y.shape[-1]
    if length <= edge_order:
        raise ValueError(f"axis {axis} needs more than {edge_order} elements, but has {length}")
    spacing = inexact(array(spacing, y.device))
    if spacing.shape not in ((), (length,)):
        raise ValueError(f"coordinates of shape {spacing.shape} do not fit a length of {length}")
    steps = diff(spacing) if spacing.ndim else broadcast_to(spacing, length - 1)
    steps = steps.astype(np.finfo(y.dtype).dtype, copy=False)

    lines, spans = diff(y) / steps, steps[:-1] + steps[1:]
    bends = diff(lines) / spans
    # With equal steps the middle value has no weight, and a NaN there must not count.
    inner = (y[..., 2:] - y[..., :-2]) / spans
    if spacing.ndim:
        inner = where((steps == steps[0]).all(), inner, lines[..., :-1] + bends * steps[:-1])
    slopes[..., 1:-1] = inner
    for end, outwards in (0, -1), (-1, 1):
        bend = outwards * bends[..., end] * steps[end] if edge_order == 2 else 0
        slopes[..., end] = lines[..., end] + bend
    return result


def gradient(x: ndarray, /, *spacings: Any, axis: Axes = None, edge_order: int = 1) -> Any:
    """The slopes along some axes, by default all. A spacing is a step, or an axis's coordinates."""
    x = inexact(array(x, device_of(x, *spacings)))
    choose("edge_order", edge_order, (1, 2))
    axes = range(x.ndim) if axis is None else np.lib.array_utils.normalize_axis_tuple(axis, x.ndim)
    if len(spacings) <= 1 and not any(map(np.ndim, spacings)):
        spacings = (spacings or (1,)) * len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"{len(axes)} axes cannot have {len(spacings)} spacings")
    slopes = tuple(_slopes(x, *pair, edge_order) for pair in zip(spacings, axes, strict=True))
    return slopes[0] if len(slopes) == 1 else slopes


def interp(x: Any, xp: Any, fp: Any, /, left: Any = None, right: Any = None) -> ndarray:
    """The values at x of the straight lines between points. Their xp must rise."""
    x, xp, fp = arrays(x, xp, fp)
    if xp.ndim != 1 or xp.shape != fp.shape or not xp.size:
        raise ValueError(f"xp and fp must be vectors of one length, not {xp.shape} and {fp.shape}")
    real = default_type("f", x.device)
    x, xp, fp = asarray(x, real), asarray(xp, real), asarray(fp, result_type(fp, real))
    after = searchsorted(xp, x, "right")
    neighbours = after - 1, after
    x0, x1, f0, f1 = (v.take(i, mode="clip") for v in (xp, fp) for i in neighbours)
    values = where(x == x0, f0, f0 + (f1 - f0) / (x1 - x0) * (x - x0))
    values = where(x < xp[0], fp[0] if left is None else left, values)
    return where(x > xp[-1], fp[-1] if right is None else right, values)
