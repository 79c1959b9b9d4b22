"""Streams and events."""

from __future__ import annotations

import threading
from contextvars import ContextVar
from typing import Self

from . import _core
from ._device import Device, as_device
from ._types import DeviceLike

# The streams whose `with` blocks are open, from the outermost. A device stands for its default one.
_entered: ContextVar[tuple[Stream, ...]] = ContextVar("entered", default=())
# For a stream, those whose blocks have ended inside its own. It follows them only before its next
# call, so that neighbouring blocks can overlap.
_ended: dict[Stream | Device, set[Stream]] = {}
_ended_lock = threading.RLock()


def _innermost(device: Device) -> Stream | Device:
    for stream in reversed(_entered.get()):
        if stream.device is device:
            return stream
    return device


def _follow(stream: Stream | Device, earlier: Stream | Device) -> None:
    _core.continue_after(stream, _core.record_event(earlier, False))


def _join_ended(stream: Stream | Device) -> Stream | Device:
    with _ended_lock:
        for inner in _ended.pop(stream, ()):
            _follow(stream, _join_ended(inner))
    return stream


class Event:
    """A point in a stream's work: the end of what is queued when the event is made.

    Given a device, or nothing, it marks the stream that calls on that device now go to.
    """

    def __init__(self, where: Stream | DeviceLike = None, /, *, timed: bool = False) -> None:
        stream = where if isinstance(where, Stream) else _innermost(as_device(where))
        self._handle = _core.record_event(_join_ended(stream), timed)

    def is_done(self) -> bool:
        """Whether that work has finished. It never waits."""
        return _core.query_event(self._handle)

    def wait(self) -> None:
        """Returns once that work has finished."""
        _core.wait_event(self._handle)

    def ms_since(self, start: Event, /) -> float:
        """Waits, and gives the device's milliseconds since another event. Both must be timed."""
        self.wait()
        return _core.elapsed_ms(start._handle, self._handle)


class Stream(_core.Stream):
    """A further queue of work on a device. Inside `with stream:`, the device's calls go to it.

    A block's work follows what came before the block, and the calls after it follow the block's
    work. But the blocks of different streams do not wait for each other, and so may overlap.
    """

    device: Device

    def __new__(cls, device: DeviceLike = None, /) -> Self:
        self = super().__new__(cls)
        self.device = as_device(device)
        _core.open_stream(self, self.device)
        _core.set_stream_chooser(lambda device: _join_ended(_innermost(device)))
        return self

    def __enter__(self) -> Self:
        _follow(self, _innermost(self.device))
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])
        with _ended_lock:
            _ended.setdefault(_innermost(self.device), set()).add(self)

    def continue_after(self, event: Event, /) -> None:
        """Holds the stream's later work back until an event, of any device, is done."""
        if not isinstance(event, Event):
            raise TypeError(f"expected an Event, such as Event(stream), not {event!r}")
        _core.continue_after(self, event._handle)

    def wait(self) -> None:
        """Returns once the stream's work has finished."""
        _core.wait(_join_ended(self))
