"""Compiling ahead of time, and the cache on disk. docs/cache.md describes both.

A signature, such as "reduce.sum.f32", names a program. Here a manifest is a list of signatures.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from . import _core
from ._device import as_device
from ._types import DeviceLike, type_name

if TYPE_CHECKING:
    from ._types import DType

__all__ = [
    "Entry",
    "builtins",
    "directory",
    "entries",
    "limit",
    "precompile",
    "prepare",
    "prune",
    "read_manifest",
    "wait_prepared",
]


def _listed(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def builtins(
    operations: str | Iterable[str] | None = None,
    dtypes: DType | list[DType] | tuple[DType, ...] = None,
    *,
    device: DeviceLike = None,
) -> list[str]:
    """The signatures that some operations need for some types, by default all of each.

    An operation is a family such as "reduce", or an operator such as "sum".
    """
    types = dtypes if isinstance(dtypes, (list, tuple)) else [dtypes]
    return _core.list_builtins(
        as_device(device),
        None if dtypes is None else ",".join(map(type_name, types)),
        None if operations is None else ",".join(_listed(operations)),
    )


def read_manifest(path: str | os.PathLike[str], /) -> list[str]:
    """The signatures in a file that NDCL_RECORD wrote, in Python or in any other program."""
    os.stat(path)  # For Python's own kinds of OSError.
    return _core.read_manifest(os.fsencode(path))


def prepare(
    signatures: str | Iterable[str], /, *, device: DeviceLike = None, wait: bool = True
) -> None:
    """Loads or compiles programs, and those that they need. Without `wait`, a thread does it."""
    device, names = as_device(device), _listed(signatures)
    if not wait:
        _core.prepare(device, True, names)
        return
    for name in _core.complete_manifest(device, names):  # One at a time, so that Ctrl-C is heard.
        _core.prepare(device, False, (name,))


def wait_prepared(*, device: DeviceLike = None) -> None:
    """Waits for the thread that prepares programs, and raises its first failure."""
    _core.wait_prepared(as_device(device))


def precompile(signatures: str | Iterable[str], /, *, device: DeviceLike = None) -> list[str]:
    """Sees to it that programs, and those that they need, are on disk. Lists those that were not."""
    device = as_device(device)
    needed = _core.complete_manifest(device, _listed(signatures))
    return [name for name in needed if _core.precompile(device, (name,))]


class Entry(NamedTuple):
    """A file in a cache. Its problem is empty if it is sound."""

    path: Path
    signature: str
    device: str
    driver: str
    problem: str
    size: int
    last_use: datetime


def entries() -> list[Entry]:
    """Checks and lists the entries of the writable cache, and then of the read-only ones."""

    def entry(texts: tuple[bytes, ...], size: int, seconds: int) -> Entry:
        path, signature, device, driver, problem = map(os.fsdecode, texts)
        used = datetime.fromtimestamp(seconds, UTC)
        return Entry(Path(path), signature, device, driver, problem, size, used)

    return [entry(*fields) for fields in _core.list_cache()]


def directory() -> Path:
    """Where programs are saved."""
    return Path(os.fsdecode(_core.describe_cache()[0]))


def limit() -> int:
    """How many bytes the writable cache may hold."""
    return _core.describe_cache()[1]


def prune(size: int | str | None = None, /) -> int:
    """Removes the least recently used entries until the rest fit a size, and counts them.

    The size is in bytes, or such as "500M". By default it is the limit, and 0 clears the cache.
    """
    return _core.prune_cache(None if size is None else str(size))
