"""Devices, and running a function in a scope of one."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from . import _core, _pickling

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_by_selector: dict[str | None, Device] = {}
_by_index: dict[int, Device] = {}

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_core.note_fork)


class Device(_core.Device):
    """An OpenCL device, which is opened once and stays open.

    The selector is an index, "gpu", "cpu", or part of a device's or platform's name. Without one,
    it is the device that NDCL_DEVICE selects, or else the best.
    """

    index: int
    name: str
    has_fp64: bool

    def __new__(cls, selector: str | int | None = None, /) -> Device:  # noqa: PYI034
        text = None if selector is None else str(selector)
        if text not in _by_selector:
            opened = super().__new__(cls)
            _core.open_device(opened, text)
            opened.index, opened.name, opened.has_fp64 = _core.describe_device(opened)
            _by_selector[text] = _by_index.setdefault(opened.index, opened)
        return _by_selector[text]

    def __repr__(self) -> str:
        return f"<ndcl.Device {self.index}: {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _pickling.load, ("Device", self.index)

    def wait(self) -> None:
        """Returns once all queued work has finished. In a stream's block, it is that stream's."""
        _core.wait_for_current(self)

    def counters(self) -> dict[str, float]:
        """Totals of launches, and of programs compiled, loaded and rejected, with their times."""
        return _core.get_counters(self)

    def memory_stats(self) -> dict[str, int]:
        """The pool's limit, and its bytes in use, in use at the peak, and idle."""
        return _core.get_memory_stats(self)

    def set_memory_limit(self, limit: int, /) -> None:
        """Makes an allocation past this many bytes raise MemoryError. 0 removes the limit."""
        if not 0 <= limit < 2**64:
            raise ValueError(f"{limit} is not a number of bytes")
        _core.set_memory_limit(self, limit)

    def trim_memory(self) -> None:
        """Gives the pool's idle buffers back to the driver."""
        _core.trim_memory(self)


def make_default(selector: str) -> Device:
    """Selects anew, since a selector such as "rank" depends on the environment."""
    _by_selector.pop(selector, None)
    _by_selector[None] = Device(selector)
    return Device()


def device_of(*operands: object) -> Device:
    """The device of the first that is an array, or else the default one."""
    for operand in operands:
        if isinstance(operand, _core.Array):
            return operand.device
    return Device()


def as_device(device: Device | str | int | None, *beside: object) -> Device:
    if device is None:
        return device_of(*beside)
    return device if isinstance(device, Device) else Device(device)


def fuse(function: Callable[Parameters, Result], /) -> Callable[Parameters, Result]:
    """Decorates a function so that its elementwise calls and reductions run as few kernels.

    It fuses the work on the device of its first array argument. Arrays that do not outlive the
    call take no memory. The function runs as ordinary Python each time: nothing is traced.
    """

    @functools.wraps(function)
    def fused(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        return _core.call_in_scope(function, args, kwargs, Device)

    return fused
