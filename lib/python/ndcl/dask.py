"""Importing this makes ndcl's arrays a kind of chunk that Dask knows."""

from __future__ import annotations

import contextlib
import itertools
import os
import socket
from pathlib import Path

import dask.array
import dask.sizeof
import locket  # type: ignore[import-untyped]
import numpy as np
from dask.array.dispatch import percentile_lookup
from distributed import Client, Worker, WorkerPlugin

from ._array import ndarray
from ._device import make_default

__all__ = ["assign_devices"]

dask.array.register_chunk_type(ndarray)
percentile_lookup.register(ndarray, percentile_lookup.dispatch(np.ndarray))
# By this a worker knows when to spill chunks to its disk.
dask.sizeof.sizeof.register(ndarray, lambda x: x.nbytes if x.base is None else x.base.nbytes)


class _OwnDevice(WorkerPlugin):
    name = "ndcl-device"

    def __init__(self, matching: str | None, memory_limit: int) -> None:
        self.selector = "rank" if matching is None else f"rank:{matching}"
        self.memory_limit = memory_limit
        self.claim = contextlib.ExitStack()

    def _claim_rank(self, folder: Path) -> int:
        """The lowest that is free on this host. A dead worker's lock passes to its successor."""
        for rank in itertools.count():
            lock = locket.lock_file(str(folder / f"ndcl-{socket.gethostname()}-{rank}"), timeout=0)
            with contextlib.suppress(locket.LockError):
                self.claim.enter_context(lock)
                break
        return rank

    def setup(self, worker: Worker) -> None:
        os.environ["LOCAL_RANK"] = str(self._claim_rank(Path(worker.local_directory).parent))
        make_default(self.selector).set_memory_limit(self.memory_limit)

    def teardown(self, worker: Worker) -> None:
        self.claim.close()


def assign_devices(
    client: Client, /, *, matching: str | None = None, memory_limit: int = 0
) -> None:
    """Gives each worker, now and later, one of its host's best devices as its default.

    Each worker must be a process of its own. If there are more workers than devices, they share
    them in turn. `matching` is part of a device's or platform's name, and `memory_limit` is each
    worker's, in bytes.
    """
    client.register_plugin(_OwnDevice(matching, memory_limit))
