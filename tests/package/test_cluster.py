"""The manual's MPI example, under Open MPI on this host."""

import json
import re
import time
from pathlib import Path

import numpy as np
from conftest import SOURCE, library_path, pkg_config, run

RANKS, ROWS, COLUMNS = 3, 300, 200

# Shared memory and the loopback interface alone, also as root and on fewer cores than ranks.
MPIRUN = f"""mpirun --allow-run-as-root --host localhost:{RANKS} --oversubscribe --bind-to none
    --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1"""


def test_ranks_take_turns_at_the_devices_and_compile_each_program_once(prefix):
    flags = pkg_config(prefix, "--cflags", "--libs")
    run("mpicc", "-Wall", "-Wextra", "-Werror", SOURCE / "docs/examples/cluster.c", *flags)
    variables = {
        "LD_LIBRARY_PATH": library_path(prefix),
        "NDCL_CACHE_DIR": Path("cache").resolve(),
        "POCL_DEVICES": "pthread pthread",
    }
    listed = json.loads(run(prefix / "bin/ndcl", "devices", "--json", **variables))
    pair = [device["index"] for device in listed if "Portable" in device["platform"]]
    began = time.monotonic()
    output = run(*MPIRUN.split(), "-n", RANKS, "./a.out", "rank:pocl", **variables)
    seconds = time.monotonic() - began
    lines = sorted([int(word) for word in re.findall(r"\d+", line)] for line in output.splitlines())

    transposed = np.add.outer(3 * np.arange(RANKS * ROWS), np.arange(RANKS * COLUMNS)).T
    assert [line[:5] for line in lines] == [
        [rank, pair[rank % 2], first[-1], first.sum(), transposed.sum()]
        for rank, first in enumerate(transposed[::COLUMNS])
    ]
    # The programs are the copy and the sum. A rank waits at most 30 s for another's compile.
    assert sum(line[5] for line in lines) == 2 or seconds > 30
    assert all(line[5] + line[6] == 2 for line in lines)
