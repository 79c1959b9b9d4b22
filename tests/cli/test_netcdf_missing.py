"""What is missing in the input is missing in the output, and nothing else is."""

import os
import warnings

import netCDF4
import numpy as np
import pytest
from arrays import add_variable, assert_same, save_netcdf

f4, i2 = np.float32, np.int16
_ = None


def read(path, name="v"):
    """As netCDF4-python masks it. That warns of each attribute that it ignores."""
    with netCDF4.Dataset(path) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return np.ma.asarray(file[name][...])


def result(ndcl, *steps):
    ndcl("run", "in.nc:v", *steps, "-o", "out.nc")
    return read("out.nc")


MARKED = (i2([10, -9999, 20, 30]), {"_FillValue": -9999})
UNWRITTEN = netCDF4.default_fillvals
CASES = [
    (*MARKED, "nanmean", 20, "f4"),
    (*MARKED, "cast=f32 nanmean", 20, "f4"),
    (*MARKED, "cast=u8 reverse nanmean", 20, "f4"),
    (*MARKED, "map=x*2", [20, _, 40, 60], "f4"),
    (*MARKED, "cumsum=0", [10, _, _, _], "f4"),
    (*MARKED, "nanmin", 10, "f4"),
    (*MARKED, "reshape=2,2 max=1", [_, 30], "f4"),
    (*MARKED, "cummin=0", [10, _, _, _], "f4"),
    (*MARKED, "argmax", 1, "i8"),
    (*MARKED, "find-first=0,lt,5", -1, "i8"),
    (*MARKED, "reshape=4,1 nanmax=1", [10, _, 20, 30], "f4"),
    (*MARKED, "nanmax map=x/4", 7.5, "f4"),
    (*MARKED, "reverse slice=:2 sum", 50, "i8"),
    (*MARKED, "cast=f16 cast=i16", [10, _, 20, 30], "i2"),
    (i2([-32768, -9]), {"_FillValue": -9}, "nanmax", -32768, "f4"),
    (i2([-7, -9, 2]), {"_FillValue": -9}, "nansum", -5, "f4"),
    (*MARKED, "cast=u8", [10, _, 20, 30], "u1"),
    (*MARKED, "cast=bool", [1, _, 1, 1], "i1"),
    (*MARKED, "reshape=2,2 transpose reshape=4 cast=u8", [10, 20, _, 30], "u1"),
    (*MARKED, "reverse", [30, 20, _, 10], "i2"),
    (*MARKED, "nanmean --raw", -2484.75, "f8"),
    (f4([1, -9, 0, 3]), {"_FillValue": -9}, "cast=i16", [1, _, 0, 3], "i2"),
    (f4([-9.5, -9]), {"_FillValue": -9}, "cast=i16", [-9, _], "i2"),
    (f4([1, 2, 3, UNWRITTEN["f4"]]), {}, "nanmean", 2, "f4"),
    (i2([1, 3, UNWRITTEN["i2"]]), {}, "nanmean", 2, "f4"),
    (i2([1, 3]), {}, "sum", 4, "i8"),
    (i2([1, 0, 3]), {"missing_value": np.nan}, "", [1, 0, 3], "i2"),
    (i2([1, 0, 3]), {"missing_value": np.nan}, "cast=u8 --raw", [1, 0, 3], "u1"),
    (f4([1, UNWRITTEN["f4"]]), {}, "cast=f64 --raw", [1, _], "f8"),
    (i2([255, 1]), {}, "cast=u8", [255, 1], "u1"),
    (f4([-32767, 1]), {}, "cast=i16", [-32767, 1], "i2"),
    (np.int8([-1, 1]), {"_Unsigned": "true"}, "", [255, 1], "u1"),
    (np.uint8([255, 254]), {"_Unsigned": "false"}, "", [_, -2], "i1"),
]


@pytest.mark.parametrize(("stored", "attributes", "steps", "values", "dtype"), CASES)
def test_known_cases(ndcl, stored, attributes, steps, values, dtype):
    save_netcdf(stored, **attributes)
    out = result(ndcl, *steps.split())
    assert (out.tolist(), out.dtype) == (values, dtype)


def test_a_nan_that_is_only_moved_does_not_become_missing(ndcl):
    save_netcdf(f4([np.nan, -9]), _FillValue=-9)
    assert result(ndcl, "flip").mask.tolist() == [True, False]


@pytest.mark.parametrize(
    ("steps", "attributes"),
    [("cast=f64", {}), ("cast=i16", {}), ("", {"scale_factor": f4(2)})],
)
def test_nor_does_one_that_is_cast_or_unpacked(ndcl, steps, attributes):
    stored = np.ones(3000, f4)
    stored[[5, 1500, 2999]] = [-9, np.nan, -9]
    save_netcdf(stored, _FillValue=-9, **attributes)
    out = result(ndcl, *steps.split(), "reverse")
    assert np.flatnonzero(out.mask).tolist() == [0, 2994]


def test_bytes_that_are_not_filled_have_no_default_marker(ndcl):
    save_netcdf(np.uint8([255, 1]), _FillValue=False)
    assert result(ndcl, "flip").tolist() == [1, 255]
    assert result(ndcl, "sum").tolist() == 256


def test_nothing_of_an_npy_file_is_missing(ndcl):
    for dtype in ["u1", "i2", "u8", "f4"]:
        a = np.array([1, UNWRITTEN[dtype]], dtype)
        np.save("in.npy", a)
        ndcl("run", "in.npy", "-o", "out.nc")
        assert read("out.nc", "data").tolist() == a.tolist()


def test_a_range_is_kept_by_a_move_and_applied_aloud_by_a_computation(ndcl):
    save_netcdf(f4([1, 50, 60, -9]), _FillValue=-9, valid_range=f4([0, 10]))
    assert not ndcl.call("run", "in.nc", "flip", "-o", "out.nc").stderr
    assert_same(ndcl.array("out.nc", "--raw"), f4([-9, 60, 50, 1]))
    done = ndcl.call("run", "in.nc", "nanmean")
    assert (
        float(done.stdout) == 1
        and "masked 2 values outside the valid range" in done.stderr
    )


def test_a_marker_that_the_output_cannot_declare_is_told(ndcl):
    save_netcdf(i2([255, -9]), _FillValue=-9)
    done = ndcl.call("run", "in.nc", "cast=u8")
    assert (done.stdout, done.stderr) == (
        "[255 254]\n",
        "ndcl run: 254 stands for 1 missing value\n",
    )


def test_a_type_with_no_number_to_spare_is_refused(ndcl):
    save_netcdf(np.arange(-1, 256, dtype="i2"), _FillValue=-1)
    assert "wider type" in ndcl.refusal(1, "run", "in.nc", "cast=u8", "-o", "out.nc")


def test_a_factor_has_its_missing_values_too(ndcl):
    save_netcdf(i2([[1, -9], [2, 3]]), "y x", _FillValue=-9)
    np.save("ones.npy", np.ones((1, 2), "f4"))
    ndcl("run", "ones.npy", "matmul=in.nc", "-o", "out.nc")
    assert read("out.nc", "data").tolist() == [[3, _]]


def test_an_enumeration_keeps_its_marker(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        file.createDimension("x", 2)
        kind = file.createEnumType("i2", "kind", {"land": 1, "none": -9})
        file.createVariable("v", kind, "x", fill_value=-9)[:] = i2([1, -9])
    assert result(ndcl, "flip").tolist() == [_, 1]
    assert result(ndcl, "cast=u8").tolist() == [1, _]


TYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f4", "f8"]
SHAPE = (5, 4)


def pick(random, choices):
    return choices[random.integers(len(choices))]


def random_attributes(random, dtype):
    """Each kind of marker and of packing, with some chance."""
    own = dtype.type
    is_float = dtype.kind == "f"
    kinds = {
        "_FillValue": (0.5, [own(7), own(0), own(np.nan if is_float else 9)]),
        "missing_value": (
            0.4,
            [
                own(3),
                np.array([2, 5], dtype),
                np.nan,
                4.0,
                2.5,
                np.int32(65539),
                "none",
            ],
        ),
        "valid_range": (0.2, [np.array([1, 8], dtype), f4([1, 6]), f4([0.5, 6.5])]),
        "valid_min": (0.15, [own(2), 1.0]),
        "valid_max": (0.15, [own(8), 7.5]),
        "_Unsigned": (0.3 * (dtype.kind == "i"), ["true"]),
        "scale_factor": (0.25, [f4(0.5), 0.25]),
        "add_offset": (0.15, [f4(3), 2.0]),
    }
    return {
        name: pick(random, choices)
        for name, (chance, choices) in kinds.items()
        if random.random() < chance
    }


def write_random_file(random):
    """Returns the variable's path, its stored type and its attributes."""
    dtype = np.dtype(pick(random, TYPES))
    is_classic = (
        dtype.name in ["int8", "int16", "int32", "float32"] and random.random() < 0.4
    )
    attributes = random_attributes(random, dtype)
    values = random.integers(0, 10, SHAPE).astype(dtype)
    if "_FillValue" in attributes:
        values[1, 1] = attributes["_FillValue"]
    elif "_Unsigned" not in attributes and random.random() < 0.5:
        values[2, 1] = UNWRITTEN[dtype.str[1:]]
    if "_Unsigned" in attributes and dtype.itemsize == 1:
        values[0, 0] = -1

    unlimited = pick(random, ["", "y"] if is_classic else ["", "y", "x", "y x"])
    is_short = random.random() < 0.6 and "_Unsigned" not in attributes
    rows, columns = (3 if is_short and name in unlimited else None for name in "yx")
    # netCDF4-python may misread a short variable, so it is given a twin that is whole.
    whole = np.full(
        SHAPE, attributes.get("_FillValue", UNWRITTEN[dtype.str[1:]]), dtype
    )
    whole[:rows, :columns] = values[:rows, :columns]
    with netCDF4.Dataset(
        "in.nc", "w", format="NETCDF3_CLASSIC" if is_classic else "NETCDF4"
    ) as file:
        for name, length in zip("yx", SHAPE):
            file.createDimension(name, None if name in unlimited else length)
        add_variable(file, "twin", "y x", whole, **attributes)
        group = file if is_classic or random.random() < 0.5 else file.createGroup("sea")
        v = group.createVariable(
            "v", dtype, ("y", "x"), fill_value=attributes.get("_FillValue")
        )
        v.set_auto_maskandscale(False)
        v[: rows or SHAPE[0], : columns or SHAPE[1]] = values[:rows, :columns]
        v.setncatts(
            {name: value for name, value in attributes.items() if name != "_FillValue"}
        )
        path = f"{group.path.rstrip('/')}/v"
    return (
        path,
        np.dtype(f"u{dtype.itemsize}") if "_Unsigned" in attributes else dtype,
        attributes,
    )


def unpacked_type(stored, attributes):
    """xarray's choice since 2024, or f64 where its f32 would round the stored numbers."""
    packing = [
        attributes[name]
        for name in ["scale_factor", "add_offset"]
        if name in attributes
    ]
    if not packing:
        return stored
    is_single = "scale_factor" in attributes and all(
        type(number) is f4 for number in packing
    )
    return np.result_type(stored, f4 if is_single else np.float64)


MOVES = {
    "flip": np.flip,
    "transpose": np.transpose,
    "slice=::2": lambda a: a[::2],
    "slice=:,::-2": lambda a: a[:, ::-2],
    "reverse=0": lambda a: a[::-1],
}
CASTS = {"cast=u8": "u1", "cast=i16": "i2", "cast=f32": "f4"}
COMPUTATIONS = {
    "map=x*2": lambda a: a * 2,
    "nanmean=0": lambda a: a.mean(0, keepdims=True),
    "max=0": lambda a: np.ma.masked_invalid(a.filled(np.nan).max(0, keepdims=True)),
}


@pytest.mark.parametrize(
    "case", range(int(os.environ.get("NDCL_TEST_PERCENT", "100")) * 6 // 10)
)
def test_any_run_keeps_exactly_what_is_missing(ndcl, case):
    random = np.random.default_rng([case, int(os.environ.get("NDCL_TEST_SEED", "0"))])
    path, stored, attributes = write_random_file(random)
    source = read("in.nc", "twin")
    dtype = unpacked_type(stored, attributes)
    expected = np.ma.array(
        source.filled(0).astype("f8"), mask=np.ma.getmaskarray(source)
    )

    steps = [pick(random, list(MOVES))]
    expected = MOVES[steps[0]](expected)
    # Few types are cast and computed, so that few programs are compiled.
    if dtype in ["i2", "f4"] and random.random() < 0.7:
        steps += [pick(random, list(CASTS)), pick(random, list(MOVES))]
        dtype = np.dtype(CASTS[steps[1]])
        expected = MOVES[steps[2]](expected if dtype == "f4" else np.trunc(expected))
    if (
        dtype in ["u1", "i2", "i4", "f4", "f8"]
        and expected.mask.any()
        and random.random() < 0.6
    ):
        steps.append(pick(random, list(COMPUTATIONS)))
        dtype = np.result_type(dtype, f4)
        expected = COMPUTATIONS[steps[-1]](expected)

    ndcl("run", f"in.nc:{path}", *steps, "-o", "out.nc")
    out = read("out.nc")
    context = f"{stored} {attributes} {steps}"
    assert out.dtype == dtype, context
    masks = [np.ma.getmaskarray(a).ravel().tolist() for a in [out, expected]]
    assert masks[0] == masks[1], context
    np.testing.assert_allclose(
        out.compressed(), expected.compressed(), 1e-6, err_msg=context
    )
