"""Runs the ndcl command, in a directory of each test's own and with one shared cache."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

COMMAND = Path(os.environ.get("NDCL_COMMAND", Path(__file__).parents[2] / "build/ndcl")).resolve()
NO_DRIVERS = {"OCL_ICD_VENDORS": ".", "OCL_ICD_FILENAMES": ""}


class Ndcl:
    def __init__(self, cache):
        self.environment = {"NDCL_CACHE_DIR": str(cache), **os.environ, "NDCL_LOG": ""}

    def call(self, *arguments, env=None, **options):
        done = subprocess.run(
            [COMMAND, *map(str, arguments)],
            env=self.environment | (env or {}),
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
            **options,
        )
        print(done.stderr, end="")  # A driver may report a fault there, and carry on.
        return done

    def __call__(self, *arguments, **options):
        """The standard output of a call that succeeds."""
        done = self.call(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refusal(self, status, *arguments, **options):
        """The one line of a call that fails with this status."""
        done = self.call(*arguments, **options)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        assert done.stderr.startswith("ndcl") and done.stderr.count("\n") == 1, done.stderr
        return done.stderr

    def array(self, source, *arguments, **options):
        """The result of `ndcl run` on a file or an array."""
        if not isinstance(source, (str, Path)):
            np.save("in.npy", source)
            source = "in.npy"
        self("run", source, *arguments, "-o", "out.npy", **options)
        return np.load("out.npy")

    def stats(self, *arguments, **options):
        self("run", *arguments, "--stats", "stats.json", **options)
        return json.loads(Path("stats.json").read_text())


@pytest.fixture
def ndcl(tmp_path_factory, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Ndcl(tmp_path_factory.getbasetemp() / "cache")
