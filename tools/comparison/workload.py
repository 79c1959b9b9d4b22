"""A workload as `ndcl bench --json` describes it, and its right result."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

Array = Any  # Of NumPy or of a peer.
Line = dict[str, Any]  # One object of JSON output.

# A move depends only on the width, and PyTorch does little with u16.
TYPES = {
    "u8": "uint8",
    "u16": "int16",
    "i32": "int32",
    "f16": "float16",
    "f32": "float32",
    "f64": "float64",
    "c64": "complex64",
    "c128": "complex128",
}
MOVES = ("copy", "rot90", "reverse", "upload", "download")
WEIGHTS = (0.5, 0.25, 0.125, 2.0)
# Each adds this multiple of the source to a second array, which is stored after it.
MAPS = {"add": 1.0, "axpy": 0.5, "mix": sum(WEIGHTS), "mix-loop": sum(WEIGHTS)}
PAIRED = (*MAPS, "dot")  # These take two arrays.


@dataclass(frozen=True)
class Workload:
    """The source is a row-major array of `shape`, flipped and then permuted.

    Peers are spared the bench's unaligned offsets, and flip the source for a flipped destination.
    """

    op: str
    dtype: str
    shape: tuple[int, ...]
    flips: tuple[int, ...]
    order: tuple[int, ...]
    axes: tuple[int, ...]
    threshold: float

    @staticmethod
    def from_line(line: Line) -> Workload:
        order = tuple(line.get("order", range(len(line["shape"]))))
        flips = set(line.get("flips", ())) ^ {order[a] for a in line.get("destination_flips", ())}
        return Workload(
            op=line["op"],
            dtype=TYPES[line["type"]],
            shape=tuple(line["shape"]),
            flips=tuple(sorted(flips)),
            order=order,
            axes=tuple(line.get("axes", ())),
            threshold=line["threshold"] if line["op"] == "find-first" else 0.0,
        )

    @property
    def stored_axes(self) -> tuple[int, ...]:
        return tuple(self.order[axis] for axis in self.axes)

    @property
    def one_axis(self) -> int | None:
        """For the functions that take a single axis, or None for all."""
        return self.axes[0] if len(self.axes) == 1 else None

    @property
    def stored_shape(self) -> tuple[int, ...]:
        return (2, *self.shape) if self.op in PAIRED else self.shape

    @property
    def stored_bytes(self) -> int:
        return math.prod(self.stored_shape) * int(np.dtype(self.dtype).itemsize)

    def stored_in(self, pool: Array) -> Array:
        return pool.view(np.uint8)[: self.stored_bytes].view(self.dtype).reshape(self.stored_shape)


def first_above(lane: Array, threshold: float) -> int:
    matches = lane > threshold
    return int(matches.argmax()) if matches.any() else -1


def expected_sample(work: Workload, stored: Array) -> tuple[tuple[int, ...], Array, Array]:
    """The result's shape, some row-major indices in it, and the values that belong there."""
    if work.op in MAPS:
        view = stored[0].transpose(work.order)
        indices = sample_indices(view.size, 4096)
        scaled = MAPS[work.op] * view[np.unravel_index(indices, view.shape)]
        return view.shape, indices, stored[1].reshape(-1)[indices] + scaled

    if work.op == "dot":
        return expected_sample(replace(work, op="sum"), stored[0] * stored[1])

    view = np.flip(stored, work.flips).transpose(work.order)
    if work.op == "reverse":
        view = np.flip(stored, work.stored_axes)
    if work.op == "rot90":
        view = np.rot90(view, 1, (work.axes[0], work.axes[1]))
    if work.op in MOVES:
        indices = sample_indices(view.size, 4096)
        return view.shape, indices, view[np.unravel_index(indices, view.shape)]

    reductions: dict[str, Callable[[Array], Any]] = {
        "sum": lambda lane: lane.sum(dtype="f8"),
        "cumsum": lambda lane: lane.sum(dtype="f8"),
        "mean": lambda lane: lane.mean(dtype="f8"),
        "nanmean": lambda lane: np.nanmean(lane, dtype="f8"),
        "var": lambda lane: lane.var(dtype="f8"),
        "nanvar": lambda lane: np.nanvar(lane, dtype="f8"),
        "average": lambda lane: np.average(lane, weights=view.take(0, 1 - work.axes[0]).astype("f8")),
        "argmax": lambda lane: lane.argmax(),
        "find-first": lambda lane: first_above(lane, work.threshold),
    }
    scans = work.op == "cumsum"
    shape = tuple(1 if a in work.axes and not scans else n for a, n in enumerate(view.shape))
    lane_size = math.prod(view.shape[axis] for axis in work.axes)
    indices = sample_indices(math.prod(shape), min(256, (1 << 20) // lane_size))
    values = []
    for index in indices:
        position = np.unravel_index(index, shape)
        along = [slice(i + 1 if scans else None) for i in position]
        lane = view[tuple(along[a] if a in work.axes else i for a, i in enumerate(position))]
        values.append(reductions[work.op](lane))
    kept = tuple(n for a, n in enumerate(shape) if scans or a not in work.axes)
    return kept, indices, np.array(values)


def sample_indices(size: int, count: int) -> Array:
    return np.unique(np.append(np.random.default_rng(0).integers(size, size=count), [0, size - 1]))


def agrees(work: Workload, found: Array, expected: Array) -> bool:
    if work.op in MOVES or expected.dtype.kind == "i":
        return bool(np.array_equal(found, expected))
    return bool(np.allclose(found, expected, rtol=0, atol=2e-3 * np.abs(expected).max()))
