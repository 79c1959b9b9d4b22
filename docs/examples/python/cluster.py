"""Two Dask workers transpose and reduce an array four times the memory of their devices.

One worker is killed on the way.
"""

import os
import signal
from typing import Any

import dask
import dask.array as da
import ndcl
import ndcl.dask
import numpy as np
from distributed import Client, as_completed

LIMIT = 32 << 20  # Of each device, in bytes.
SIDE, CHUNK = 8192, 512


def pattern(rows: Any, columns: Any) -> Any:
    return (rows[:, None] * 3 + columns) % 7


def make_chunk(block_id: tuple[int, int]) -> Any:
    return pattern(*(ndcl.arange(i * CHUNK, (i + 1) * CHUNK, dtype=np.float32) for i in block_id))


def count_compiled() -> float:
    return ndcl.Device().counters()["compiled"]


def main() -> None:
    # Dask is to spill chunks when they fill half of a device, and to ignore the host's memory.
    memory = {"target": 0.5, "spill": False, "pause": False, "terminate": False}
    dask.config.set({f"distributed.worker.memory.{key}": value for key, value in memory.items()})
    workers: dict[str, Any] = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": LIMIT}
    with Client(host="127.0.0.1", dashboard_address="127.0.0.1:0", **workers) as client:
        ndcl.dask.assign_devices(client, memory_limit=LIMIT)
        chunks = ((CHUNK,) * (SIDE // CHUNK),) * 2
        x = da.map_blocks(make_chunk, chunks=chunks, meta=ndcl.empty((0, 0), np.float32))
        parts = client.compute(list((x * x.T).sum(axis=0).blocks))

        next(as_completed(parts))
        victim, compiled = next(iter(client.run(count_compiled).items()))
        os.kill(client.run(os.getpid)[victim], signal.SIGKILL)
        sums = np.concatenate([np.asarray(part) for part in client.gather(parts)])
        compiled += sum(client.run(count_compiled).values()) + count_compiled()

    indices = np.arange(SIDE, dtype=np.float32)
    host = pattern(indices, indices)
    assert np.array_equal(sums, (host * host.T).sum(axis=0))
    print(f"{x.nbytes >> 20} MiB on two devices of {LIMIT >> 20} MiB: the sums agree with NumPy's")
    print(f"{compiled} programs compiled")


if __name__ == "__main__":
    main()
