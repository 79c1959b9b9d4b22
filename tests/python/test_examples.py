"""The programs in docs/examples/python. They need many programs, so only a full run has them."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from comparing import FULL

EXAMPLES = Path(__file__).parents[2] / "docs/examples/python"
pytestmark = pytest.mark.skipif(not FULL, reason="needs --full")


def run(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


def test_anomalies_of_real_winds_agree_with_numpy():
    winds = "/usr/share/ferret-vis/data/monthly_navy_winds.cdf"
    output = run(EXAMPLES / "anomalies.py", winds, "UWND")
    largest, error = map(float, re.search(r"anomaly (\S+),.*NumPy (\S+)", output).groups())
    assert output.startswith("132 months")
    assert error < 1e-5 * largest


def test_the_cluster_compiles_each_program_once(monkeypatch, tmp_path):
    monkeypatch.setenv("NDCL_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("NDCL_RECORD", str(tmp_path / "used"))
    compiled = int(re.search(r"(\d+) programs compiled", run(EXAMPLES / "cluster.py"))[1])
    assert 0 < compiled <= len(set((tmp_path / "used").read_text().splitlines()[1:]))
