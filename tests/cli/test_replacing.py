import os
import resource
import stat
import subprocess
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from arrays import add_variable, assert_same, ramp, save_netcdf
from conftest import COMMAND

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
    message = ndcl.refusal(
        1, "run", name, "reverse", "-o", name, preexec_fn=limit_file_size
    )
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
    message = ndcl.refusal(
        1, "run", save_netcdf(ramp(3)), option, name, "--device", "abacus"
    )
    assert f"cannot write {name}" in message and cause in message


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        "a.npy --stats a.npy",
        "a.npy --stats soft",
        "soft --stats hard",
        "in.nc:v --stats ./in.nc",
        "a.npy matmul=in.nc:v --stats in.nc",
        "a.npy -o b.npy --stats b.npy",
        "a.npy -o b.npy --stats here/b.npy",
        "a.npy -o b.npy --stats dangling",
        "a.npy --stats app.manifest",
    ],
)
def test_statistics_replace_neither_an_input_nor_another_output(ndcl, arguments):
    np.save("a.npy", ramp(3))
    save_netcdf(ramp(3))
    os.link("a.npy", "hard")
    for link, target in {"soft": "a.npy", "here": ".", "dangling": "b.npy"}.items():
        os.symlink(target, link)
    before = files()
    recording = {"NDCL_RECORD": "app.manifest"}
    assert "is also the" in ndcl.refusal(2, "run", *arguments.split(), env=recording)
    assert files() == before


def test_statistics_follow_the_array_on_a_redirected_standard_output(ndcl):
    np.save("in.npy", ramp(3))
    with open("log", "w") as log:
        arguments = [COMMAND, "run", "in.npy", "--stats", "/dev/stdout"]
        subprocess.run(arguments, stdout=log, env=ndcl.environment, check=True)
    assert Path("log").read_text().startswith('[0. 1. 2.]\n{"device"')


@pytest.mark.parametrize(
    ("arguments", "backup"),
    [
        ("in.nc:a flip -o in.nc", "in.nc.orig"),
        ("in.nc:a flip -o link.nc", "in.nc.orig"),
        ("in.nc:a flip -o in.nc --stats in.nc.orig", "in.nc.orig.1"),
        ("in.npy matmul=in.nc:a -o in.nc", "in.nc.orig"),
    ],
)
def test_an_input_that_would_lose_variables_is_kept(ndcl, arguments, backup):
    with netCDF4.Dataset("in.nc", "w") as file:
        for name in "abcdefg":
            add_variable(file, name, "y x", ramp(2, 2))
    np.save("in.npy", ramp(2, 2))
    os.symlink("in.nc", "link.nc")
    before = Path("in.nc").read_bytes()
    done = ndcl.call("run", *arguments.split())
    assert done.returncode == 0 and done.stderr.endswith(f"{backup}\n")
    assert Path(backup).read_bytes() == before != Path("in.nc").read_bytes()


def test_a_kept_file_is_never_replaced_and_none_is_kept_in_vain(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        add_variable(file, "x", "x", ramp(3))
        add_variable(file, "v", "x", ramp(3))
        add_variable(file.createGroup("more"), "w", "x", ramp(3))
    Path("in.nc.orig").write_text("older")
    for _ in range(2):
        ndcl("run", "in.nc:v", "flip", "-o", "in.nc")
    assert sorted(files()) == ["in.nc", "in.nc.orig", "in.nc.orig.1"]
    assert files()["in.nc.orig"] == b"older"
