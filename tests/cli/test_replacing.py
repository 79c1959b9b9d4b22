import os
import resource
import stat
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, ramp, save_netcdf

ENDINGS = [".npy", ".nc"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_output_may_replace_the_input(ndcl, ending):
    ndcl("run", save_netcdf(ramp(2, 3), "y x"), "-o", "data" + ending)
    ndcl("run", "data" + ending, "transpose", "-o", "data" + ending)
    assert_same(ndcl.array("data" + ending), ramp(2, 3).T)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_write_that_fails_leaves_the_old_file_and_nothing_else(ndcl, ending):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**22, 2**22))

    name = "data" + ending
    ndcl("run", save_netcdf(ramp(2**21)), "-o", name)
    before = Path(name).read_bytes()
    message = ndcl.refusal(1, "run", name, "reverse", "-o", name, preexec_fn=limit_file_size)
    assert f"cannot write {name}: File too large" in message
    assert Path(name).read_bytes() == before
    assert sorted(os.listdir()) == [name, "in.nc"]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_new_file_obeys_the_umask_and_an_old_one_keeps_its_mode(ndcl, ending):
    out = Path("out" + ending)
    ndcl("run", save_netcdf(ramp(3)), "-o", out, umask=0o027)
    assert stat.S_IMODE(out.stat().st_mode) == 0o640
    out.chmod(0o604)
    ndcl("run", "in.nc", "-o", out)
    assert stat.S_IMODE(out.stat().st_mode) == 0o604


def test_a_symbolic_link_is_followed_even_to_a_file_that_is_not_there_yet(ndcl):
    Path("links").mkdir()
    Path("links/out.npy").symlink_to("../real.npy")
    for length in [2, 3]:
        ndcl("run", save_netcdf(ramp(length)), "-o", "links/out.npy")
        assert Path("links/out.npy").is_symlink()
        assert_same(np.load("real.npy"), ramp(length))


@pytest.mark.parametrize(
    ("option", "name", "cause"),
    [
        ("-o", "nowhere/out.nc", "No such file"),
        ("-o", "folder.nc", "directory"),
        ("-o", "loop.nc", "symbolic links"),
        ("--stats", "nowhere/stats.json", "No such file"),
    ],
)
def test_an_unusable_destination_is_refused_before_any_work(ndcl, option, name, cause):
    Path("folder.nc").mkdir()
    Path("loop.nc").symlink_to("loop.nc")
    message = ndcl.refusal(1, "run", save_netcdf(ramp(3)), option, name, "--device", "abacus")
    assert f"cannot write {name}" in message and cause in message
