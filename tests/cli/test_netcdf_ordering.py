"""Missing values, coordinates and attributes, through the steps that sort, select and index."""

import warnings
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from arrays import add_variable, assert_same, ramp, save_netcdf

f4, i4 = np.float32, np.int32
_ = None
TOP = 2**31 - 1


def run(ndcl, steps, **options):
    ndcl("run", "in.nc:v", *steps.split(), "-o", "out.nc", **options)
    return netCDF4.Dataset("out.nc")


@pytest.fixture(autouse=True)
def files(ndcl):
    np.save("list.npy", [3, 1, 1, 0])
    np.save("falling.npy", [3, 1])
    np.save("one.npy", 2)
    np.save("grid.npy", [[0, 1], [1, 3]])
    np.save("mask.npy", np.bool_([1, 1, 0, 1]))


MARKED = (i4([30, -9, 10, 30]), {"_FillValue": -9})
FLOATS = (f4([30, -9, 10, 30]), {"_FillValue": -9})
CASES = [
    (*MARKED, "sort=0", [10, 30, 30, _], "i4"),
    (*FLOATS, "sort=x", [10, 30, 30, _], "f4"),
    (*MARKED, "reshape=2,2 flip=1 sort=0 reshape=4", [30, 10, _, 30], "i4"),
    (*MARKED, "roll=1,0 reshape=2,2 sort=1 sort=0", [[10, 30], [30, _]], "i4"),
    (*MARKED, "sort=0 --raw", [_, 10, 30, 30], "i4"),
    (*MARKED, "sort=0 cast=f32", [10, 30, 30, _], "f4"),
    (i4([-9, TOP, 1]), {"_FillValue": -9}, "sort=0", [1, TOP, _], "i4"),
    (i4([-9, TOP, 1]), {"_FillValue": -9}, "argsort=0", [2, 1, 0], "i8"),
    (i4([2, -2147483647, 1]), {}, "sort=0", [1, 2, _], "i4"),
    (*FLOATS, "argsort=0", [2, 0, 3, 1], "i8"),
    (*MARKED, "reshape=2,2 transpose argsort=0", [[0, 0], [1, 1]], "i8"),
    (*MARKED, "roll=1,x", [30, 30, _, 10], "i4"),
    (*MARKED, "take=x,list.npy", [30, _, _, 30], "i4"),
    (*MARKED, "mask=mask.npy", [30, _, 30], "i4"),
    (*MARKED, "flip roll=-1,0 cast=f32", [10, _, 30, 30], "f4"),
    (*MARKED, "take=0,grid.npy cast=f32", [[30, _], [_, 30]], "f4"),
    (*MARKED, "mask=mask.npy cast=f32", [30, _, 30], "f4"),
    (*FLOATS, "top=2,0", [_, 30], "f4"),
    (*MARKED, "top=2,0", [_, 30], "f8"),
    (*MARKED, "unique", [10, 30, _], "f8"),
    (*MARKED, "slice=2: unique", [10, 30], "i4"),
    (*FLOATS, "median", _, "f4"),
    (*FLOATS, "nanmedian", 30, "f4"),
    (*FLOATS, "nanquantile=0.25", 20, "f4"),
    (*FLOATS, "histogram=2,-10,40", [1, 2], "i8"),
    (*FLOATS, "reshape=4,1 nanargmax=1", [0, _, 0, 0], "i8"),
    (f4([0, -9, 2]), {"_FillValue": -9}, "argwhere", [[1], [2]], "i8"),
]


@pytest.mark.parametrize(("stored", "attributes", "steps", "values", "dtype"), CASES)
def test_known_cases(ndcl, stored, attributes, steps, values, dtype):
    save_netcdf(stored, **attributes)
    with run(ndcl, steps) as file:
        assert (np.ma.asarray(file["v"][...]).tolist(), file["v"].dtype) == (values, dtype)


def test_a_sort_keeps_each_stored_number_and_what_marks_it(ndcl):
    marks = {"missing_value": f4([-8, -7]), "valid_range": f4([0, 100])}
    save_netcdf(f4([-7, np.nan, 200, 5, -9, -1, 3]), _FillValue=-9, **marks)
    with run(ndcl, "sort=0") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert file["v"][:].mask.tolist() == [False] * 3 + [True] * 4
        file.set_auto_mask(False)
        assert_same(file["v"][:], f4([3, 5, np.nan, -7, 200, -9, -1]))


def test_indices_and_masks_may_be_netcdf_variables(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        add_variable(file, "v", "x", f4([10, 20, 30, 40]))
        add_variable(file, "sea", "x", i4([2, 0, -9, 1]), _FillValue=-9)
        add_variable(file, "order", "y", i4([1, 0]))
    assert ndcl.array("in.nc:v", "mask=in.nc:sea", "take=0,in.nc:order").tolist() == [40, 10]
    assert "an index is missing" in ndcl.refusal(1, "run", "in.nc:v", "take=0,in.nc:sea")


@pytest.fixture
def grid():
    with netCDF4.Dataset("in.nc", "w") as file:
        file.geospatial_lon_min = 0
        x = add_variable(file, "x", "x", f4([5, 15, 25, 35]), bounds="cells")
        x.setncatts({"actual_range": f4([5, 35]), "point_spacing": "even"})
        add_variable(file, "cells", "x side", f4([[0, 10], [10, 20], [20, 30], [30, 40]]))
        add_variable(file, "y", "y", np.array(["a", "bb", "ccc", "d"], object))
        add_variable(file, "lat", "y x", ramp(4, 4) + 100)
        add_variable(file, "v", "x y", ramp(4, 4), coordinates="lat", units="K")


# The indices that remain of x and of y, and whether x runs backwards.
FOLLOWING = {
    "roll=1,x roll=-1,y": ([3, 0, 1, 2], [1, 2, 3, 0], False),
    "flip=x roll=1,x": ([0, 3, 2, 1], [0, 1, 2, 3], True),
    "roll=1,x flip=x slice=:3": ([2, 1, 0], [0, 1, 2, 3], True),
    "take=x,list.npy take=y,list.npy roll=2,x": ([1, 0, 3, 1], [3, 1, 1, 0], True),
    "take=x,falling.npy": ([3, 1], [0, 1, 2, 3], True),
    "slice=:,::-1 mask=mask.npy": ([0, 1, 3], [3, 2, 1, 0], False),
    "roll=1,y take=x,one.npy": (2, [3, 0, 1, 2], False),
    "roll=1,x slice=0": (3, [0, 1, 2, 3], False),
}


@pytest.mark.parametrize("steps", FOLLOWING)
def test_coordinates_and_bounds_follow(ndcl, grid, steps):
    x, y, is_backward = FOLLOWING[steps]
    with run(ndcl, steps) as out, netCDF4.Dataset("in.nc") as source:
        assert_same(out["v"][:], source["v"][:][x][..., y])
        assert_same(out["lat"][:], source["lat"][:].T[x][..., y])
        assert_same(out["x"][:], source["x"][:][x])
        assert_same(out["cells"][:], source["cells"][:][x, :: -1 if is_backward else 1])
        assert list(out["y"][:]) == list(source["y"][:][y])


@pytest.mark.parametrize(
    ("steps", "kept"),
    [
        ("roll=1,x", "x cells y lat units actual_range geospatial_lon_min"),
        ("take=x,list.npy", "x cells y lat units"),
        ("take=x,grid.npy", "y units"),
        ("sort=y", "x cells units actual_range point_spacing geospatial_lon_min"),
        ("argsort=x", "y geospatial_lon_min"),
        ("median=x", "y units geospatial_lon_min"),
        ("histogram=2,0,9", "geospatial_lon_min"),
    ],
)
def test_only_what_is_still_true_is_kept(ndcl, grid, steps, kept):
    with run(ndcl, steps) as out:
        attributes = {name for v in [out, *out.variables.values()] for name in v.ncattrs()}
        found = {*out.variables, *attributes} - {"v", "bounds", "coordinates"}
        assert found == set(kept.split())


def test_a_job_recorded_without_gaps_needs_no_other_program_with_them(ndcl):
    steps = "roll=1,0 take=0,list.npy mask=mask.npy sort=0"
    save_netcdf(i4([4, 3, 2, 1]), _FillValue=-9)
    run(ndcl, steps, env={"NDCL_RECORD": "whole.manifest"}).close()
    assert " 0 missing" in ndcl("precompile", "--manifest", "whole.manifest")
    save_netcdf(i4([4, 3, -9, 1]), _FillValue=-9)
    with run(ndcl, steps, env={"NDCL_RECORD": "gaps.manifest", "NDCL_CACHE_ONLY": "1"}) as file:
        assert file["v"][:].tolist() == [1, 4, _]
    assert Path("gaps.manifest").read_text() == Path("whole.manifest").read_text()
