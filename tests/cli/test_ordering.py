"""The steps that sort, select, index and count, on .npy files."""

import os

import numpy as np
import pytest
from arrays import assert_same, ramp

A = (ramp(3, 4, 5) * 7 % 11) - 3
GAPPY = np.float32([[1, 5, 2], [np.nan, -2, 4], [np.nan, np.nan, np.nan], [0, 0, np.nan]])
FILES = {
    "list.npy": np.int8([2, -1, 0, 2]),
    "grid,2.npy": np.asfortranarray([[0, 1, 2], [3, 2, 1]], ">u2"),
    "one.npy": np.int64(-2),
    "none.npy": np.int32([]),
    "cells.npy": A > 2,
    "rows.npy": np.asfortranarray(A[..., 0] > 2),
    "planes.npy": np.bool_([1, 0, 1]),
    "true.npy": np.True_,
    "floats.npy": np.float32([1]),
    "deep.npy": np.zeros([1] * 15, "i4"),
}
STEPS = {
    "sort=1": lambda a: np.sort(a, 1),
    "transpose flip sort=-1": lambda a: np.sort(np.flip(a.T)),
    "argsort=0": lambda a: np.argsort(a, 0, kind="stable"),
    "top=2,1": lambda a: -np.sort(-a, 1)[:, :2],
    "top=0,0": lambda a: a[:0],
    "unique": np.unique,
    "unique slice=1: top=2,0 roll=1,0": lambda a: np.unique(a)[-2:],
    "argwhere": np.argwhere,
    "argwhere slice=5": lambda a: np.argwhere(a)[5],
    "median": np.median,
    "median=0,2": lambda a: np.median(a, (0, 2)),
    "quantile=0.25": lambda a: np.float32(np.quantile(a, 0.25)),
    "quantile=0.75,-1,0": lambda a: np.float32(np.quantile(a, 0.75, (-1, 0))),
    "histogram=4,-2,6": lambda a: np.histogram(a, 4, (-2, 6))[0],
    "roll=-7,2": lambda a: np.roll(a, -7, 2),
    "roll=9223372036854775807,0": lambda a: np.roll(a, 1, 0),
    "slice=:0 roll=1,0": lambda a: a[:0],
    "take=1,list.npy": lambda a: a[:, [2, -1, 0, 2]],
    "take=-1,grid,2.npy": lambda a: a[..., FILES["grid,2.npy"]],
    "take=0,one.npy": lambda a: a[-2],
    "take=1,none.npy": lambda a: a[:, :0],
    "mask=cells.npy": lambda a: a[a > 2],
    "mask=rows.npy sum=1": lambda a: a[FILES["rows.npy"]].sum(1),
    "mask=planes.npy": lambda a: a[::2],
    "mask=true.npy": lambda a: a[np.newaxis],
}
ON_GAPS = {
    "sort=1": np.sort,
    "top=2,1": lambda a: np.sort(a)[:, :0:-1],
    "median=1": lambda a: np.median(a, 1),
    "nanmedian=1": lambda a: np.nanmedian(a, 1),
    "nanquantile=0.25,1": lambda a: np.float32(np.nanquantile(a, 0.25, 1)),
    "nanvar=0": lambda a: np.nanvar(a, 0),
    "nanargmax=0": lambda a: np.nanargmax(a, 0),
}


@pytest.fixture(autouse=True)
def files(ndcl):
    for name, array in (FILES | {"in.npy": A}).items():
        np.save(name, array)


@pytest.mark.parametrize("steps", STEPS)
def test_steps_match_numpy(ndcl, steps):
    assert_same(ndcl.array(A, *steps.split()), STEPS[steps](A))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ON_GAPS)
def test_steps_treat_nan_as_numpy_does(ndcl, name):
    found, expected = ndcl.array(GAPPY, name), ON_GAPS[name](GAPPY)
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("sort", "expected sort=AXIS"),
        ("argsort=0,1", "expected argsort=AXIS"),
        ("sort=3", "axis 3 is out of range"),
        ("top=2", "expected top=K,AXIS"),
        ("top=4,0", "from 0 to the axis's length, 3"),
        ("top=-1,0", "from 0 to the axis's length, 3"),
        ("unique=0", "expected unique"),
        ("quantile=50", "from 0 to 1"),
        ("quantile=nan", "from 0 to 1"),
        ("nanquantile=half", '"half" is not a number'),
        ("quantile=0.5,", 'no axis is named ""'),
        ("quantile=0.5,1,1", "axis 1 is repeated"),
        ("cast=c64 quantile=0.5", "takes real numbers"),
        ("histogram=10", "expected histogram=BINS,LOW,HIGH"),
        ("histogram=0,0,1", "at least 1"),
        ("histogram=2,1,0", "not a finite range"),
        ("histogram=2,0,inf", "not a finite range"),
        ("histogram=9223372036854775807,0,1", "overflows"),
        ("roll=1", "expected roll=SHIFT,AXIS"),
        ("roll=0.5,0", "64-bit integer"),
        ("take=list.npy", "expected take=AXIS,FILE"),
        ("take=0,", "expected take=AXIS,FILE"),
        ("take=0,floats.npy", "must be integers, but the file holds f32"),
        ("take=0,planes.npy", "must be integers, but the file holds bool"),
        ("take=0,deep.npy", "more than 16 axes"),
        ("mask=list.npy", "must be bool"),
        ("transpose mask=rows.npy", "axis 0 has length 3 in the mask, but 5 in the array"),
        ("sum=2 mask=cells.npy", "the mask has 3 axes, but the array has 2"),
        ("mask=planes.npy slice=2", "slice=2: "),
        ("take=0,list.npy --stats list.npy", "is also the input"),
        ("mask=rows.npy --stats ./rows.npy", "is also the input"),
    ],
)
def test_a_bad_step_is_refused_before_a_device_is_opened(ndcl, steps, cause):
    assert cause in ndcl.refusal(2, "run", "in.npy", *steps.split(), "--device", "abacus")


@pytest.mark.parametrize("index", [np.int8(3), np.int64(-4), np.uint64(2**64 - 1)])
def test_an_index_out_of_range_is_named_and_leaves_no_output(ndcl, index):
    np.save("bad.npy", np.array([0, index], index.dtype))
    line = ndcl.refusal(1, "run", "in.npy", "take=0,bad.npy", "-o", "out.npy")
    assert f"index {index} is out of range for axis 0, which has length 3" in line
    assert not os.path.exists("out.npy")


def test_a_step_is_checked_once_the_length_before_it_is_known(ndcl):
    line = ndcl.refusal(2, "run", "in.npy", "unique", "top=12,0", "-o", "out.npy")
    assert "the axis's length, 11" in line and not os.path.exists("out.npy")
