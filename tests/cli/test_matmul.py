"""The step matmul=FILE."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest
from arrays import assert_same


def counting(shape, dtype="f4"):
    return (np.arange(np.prod(shape)) % 11).reshape(shape).astype(dtype)


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ((50, 40), (40, 60)),
        ((2, 1, 3, 4), (5, 4, 2)),
        ((3, 4), (4,)),
        ((4,), (2, 4, 3)),
        ((4,), (4,)),
        ((3, 0), (0, 2)),
    ],
)
def test_the_product_matches_numpy(ndcl, left, right):
    a, b = counting(left), counting(right)
    np.save("b.npy", b)
    assert_same(ndcl.array(a, "matmul=b.npy"), np.asarray(a @ b))


def test_types_are_promoted_and_steps_go_on(ndcl):
    a, b = counting((4, 3), "u1"), np.asfortranarray(counting((4, 5)))
    np.save("b.npy", b)
    assert_same(ndcl.array(a, "transpose", "matmul=b.npy", "flip=1"), (a.T @ b)[:, ::-1])


def test_a_recorded_product_runs_in_cache_only_mode(ndcl):
    np.save("a.npy", counting((2, 2)))
    np.save("b.npy", counting((70, 70)))
    ndcl("run", "a.npy", "matmul=a.npy", env={"NDCL_RECORD": "used"})
    assert "gemm.f32" in Path("used").read_text().split()
    ndcl("precompile", "--manifest", "used", "--jobs", 1)
    stats = ndcl.stats("b.npy", "matmul=b.npy", env={"NDCL_CACHE_ONLY": "1"})
    assert stats["compiled"] == 0 and stats["loaded"] > 0


def test_no_command_needs_clblast(ndcl):
    Path("libclblast.so.1").touch()
    broken = {"LD_LIBRARY_PATH": str(Path.cwd())}
    np.save("a.npy", counting((2, 2)))
    ndcl("precompile", "--jobs", 1, "gemm.f32", env=broken)
    ndcl("precompile", "--jobs", 1, "--check", "gemm.f32", env=broken)
    ndcl("run", "a.npy", "matmul=a.npy", "-o", "b.npy", env={**broken, "NDCL_CACHE_ONLY": "1"})
    assert np.load("b.npy").tolist() == [[2, 3], [6, 11]]
    assert "libclblast.so.1" in ndcl.refusal(1, "source", "gemm.f32", env=broken)


def test_rows_keep_their_coordinates(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        file.createDimension("time", 2)
        file.createDimension("x", 3)
        file.createVariable("time", "f4", "time")[:] = [10, 20]
        file.createVariable("v", "f4", ("time", "x"))[:] = counting((2, 3))
    np.save("b.npy", counting((4, 3, 5)))
    ndcl("run", "in.nc:v", "matmul=b.npy", "-o", "out.nc")
    with netCDF4.Dataset("out.nc") as file:
        assert file["v"].dimensions[1] == "time" and "x" not in file.dimensions
        assert list(file["time"][:]) == [10, 20]
        assert np.array_equal(file["v"][:], counting((2, 3)) @ counting((4, 3, 5)))


def test_a_factor_that_is_missing_or_does_not_fit_is_refused(ndcl):
    np.save("a.npy", counting((2, 3)))
    assert "absent.npy" in ndcl.refusal(1, "run", "a.npy", "matmul=absent.npy")
    assert "rows of 3 elements" in ndcl.refusal(2, "run", "a.npy", "matmul=a.npy")
    assert "shape ()" in ndcl.refusal(2, "run", "a.npy", "slice=0,0", "matmul=a.npy")
