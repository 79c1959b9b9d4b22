"""Histograms and counts."""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._device import device_of
from ._exchange import array, arrays, operand
from ._sorting import searchsorted

if TYPE_CHECKING:
    from ._array import ndarray


def _weights(weights: Any) -> Any:
    return None if weights is None else operand(weights)


def histogram(
    x: ndarray,
    /,
    bins: Any = 10,
    range: tuple[float, float] | None = None,
    density: bool = False,
    weights: Any = None,
) -> tuple[ndarray, ndarray]:
    """The counts in each bin, and the bins' edges. `bins` is their number, or those edges.

    Without edges or a range, it waits for the lowest and the highest element.
    """
    x = array(x, device_of(x, bins, weights))
    if isinstance(bins, str):
        raise TypeError(f"ndcl has no rule {bins!r} for the bins: give their number or their edges")
    if np.ndim(bins):
        counts = _core.histogram_with_edges(x.device, x, operand(bins), _weights(weights))
        edges = array(bins, x.device)
    else:
        # NumPy chooses the edges, from no more of the data than its type and its ends.
        ends = [x.min().item(), x.max().item()] if range is None and x.size else []
        even = np.histogram_bin_edges(np.array(ends, x.dtype), operator.index(bins), range)
        low, high = even[[0, -1]] if range is None else range
        counts = _core.histogram(x.device, x, len(even) - 1, low, high, _weights(weights))
        edges = array(even, x.device)
    return (counts / (edges[1:] - edges[:-1]) / counts.sum() if density else counts), edges


def bincount(x: ndarray, /, weights: Any = None, minlength: int = 0) -> ndarray:
    """How often each of 0, 1, 2, ... occurs in a vector. It waits for the highest."""
    x = array(x, device_of(x, weights))
    if x.ndim != 1:
        raise ValueError(f"bincount needs a vector, not an array of shape {x.shape}")
    return _core.bincount(x.device, x, minlength, _weights(weights))


def digitize(x: Any, /, bins: Any, right: bool = False) -> ndarray:
    """The bin of each element, between edges that rise or fall. It waits, to check the edges."""
    values, edges = arrays(x, bins)
    side = "left" if right else "right"
    if (edges[:-1] <= edges[1:]).all():
        return searchsorted(edges, values, side)
    if (edges[:-1] >= edges[1:]).all():
        return len(edges) - searchsorted(edges[::-1], values, side)
    raise ValueError("the edges must all rise or all fall")
