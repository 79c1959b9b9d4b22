"""ndcl tune, and shipping its profile. Which size wins is never judged here."""

import os
import re
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def tuner(ndcl):
    """Its cache has no profile, but it may read the programs that other tests compiled."""
    ndcl.environment["NDCL_CACHE_PATH"] = ndcl.environment["NDCL_CACHE_DIR"]
    ndcl.environment["NDCL_CACHE_DIR"] = "own"
    return ndcl


def sizes_in(directory):
    (profile,) = Path(directory, "profiles").glob("*.txt")
    return profile.read_text().split("sizes:\n")[1].split()[:-1]


def test_a_tuning_that_is_cut_short_goes_on_where_it_stopped(tuner):
    command = ["tune", "--ops", "reverse", "--types", "f32,u8", "--minutes", 0]
    runs = [tuner.call(*command)]
    while "The time is up" in runs[-1].stdout and len(runs) < 9:
        runs.append(tuner.call(*command))
    assert [run.returncode for run in runs] == [0] * len(runs) and 1 < len(runs) < 9
    assert "Resuming" in runs[1].stderr and "passing over" not in runs[1].stderr

    progress = re.findall(r"\[(\d+)/(\d+)\] ([\w.]+)=", "".join(run.stderr for run in runs))
    assert [int(step) for step, _, _ in progress] == list(range(1, int(progress[0][1]) + 1))
    assert len({name for _, _, name in progress}) == len(progress)

    rows = [line.split() for line in runs[-1].stdout.splitlines() if " reverse " in line]
    assert [row[0] for row in rows] == ["f32"] * 4 + ["u8"] * 4
    assert all(float(figure) > 0 for row in rows for figure in row[3:7])
    assert [path.suffix for path in Path("own/profiles").iterdir()] == [".txt"]


def test_precompile_ships_the_profile_with_the_programs_that_it_needs(tuner):
    on_cpu = "reverse_cpu.cl" in tuner("source", "reverse.w4")
    size = "scan.w4.tile_kib=8" if on_cpu else "scan.w4.group=64"
    tuner("tune", "--ops", "reverse", "--types", "f32", "--minutes", 0, env={"NDCL_SIZES": size})
    assert size in sizes_in("own")
    tuner("precompile", "--cache-dir", "shipped", "scan.sum.f32")
    assert sizes_in("shipped") == sizes_in("own")

    shipped = {"NDCL_CACHE_DIR": "none", "NDCL_CACHE_PATH": "shipped", "NDCL_CACHE_ONLY": "1"}
    data = np.arange(5000, dtype="f4")
    np.testing.assert_array_equal(tuner.array(data, "cumsum=0", env=shipped), data.cumsum())
    usual = shipped | {"NDCL_SIZES": "usual"}
    assert "kernel text changed" in tuner.refusal(1, "run", "in.npy", "cumsum=0", env=usual)

    # A profile that was made for the shipped directory itself, and later, stays.
    (profile,) = Path("shipped/profiles").iterdir()
    profile.write_text(profile.read_text().replace(size + "\n", ""))
    os.utime(profile, (2e9, 2e9))
    tuner("precompile", "--cache-dir", "shipped", "reverse.w4")
    assert size not in sizes_in("shipped")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--ops", "copy,fold"], '"fold" is not copy'),
        (["--types", "f32,"], '"" is not a type'),
        (["--minutes", "nan"], "--minutes"),
        (["sort"], "unexpected argument"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_is_saved(tuner, arguments, words):
    assert words in tuner.refusal(2, "tune", *arguments)
    assert not Path("own").exists()
