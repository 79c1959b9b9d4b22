"""A job that needs one program, for the tests of the cache."""

import ctypes
import json
import os
from pathlib import Path

import numpy as np


def reverse(ndcl, shape=(5, 7), dtype="f4", env=None, **options):
    """Runs and checks a reversal with the cache ./cache. Gives (compiled, loaded) and the log."""
    data = np.arange(np.prod(shape)).astype(dtype).reshape(shape)
    np.save("in.npy", data)
    done = ndcl.call(
        *["run", "in.npy", "reverse=1", "-o", "out.npy", "--stats", "stats.json"],
        env={"NDCL_CACHE_DIR": "cache", "NDCL_LOG": "info"} | (env or {}),
        **options,
    )
    assert done.returncode == 0, done.stderr
    np.testing.assert_array_equal(np.load("out.npy"), data[:, ::-1])
    stats = json.loads(Path("stats.json").read_text())
    return (stats["compiled"], stats["loaded"]), done.stderr


COMPILED, LOADED = (1, 0), (0, 1)


def entries(directory="cache"):
    return sorted(Path(directory).glob("*.ndcl"))


def obey_permissions():
    """For a child about to start: even root may then not write to a read-only directory."""
    drop_capability, override_permissions = 24, 1
    if os.geteuid() == 0:
        assert ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0) == 0
