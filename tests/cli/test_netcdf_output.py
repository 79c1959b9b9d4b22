from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr
from arrays import add_variable, assert_same, ramp, save_netcdf

FERRET = Path("/usr/share/ferret-vis/data")
f4 = np.float32


def load(path, **options):
    return xr.load_dataset(path, decode_times=False, **options)


def written(ndcl, source, *steps, **options):
    ndcl("run", source, *steps, "-o", "out.nc")
    return load("out.nc", **options)


def stored(ndcl, source, *steps):
    """The output's variable v, with nothing decoded."""
    return written(ndcl, source, *steps, decode_cf=False).v


def test_the_main_job_matches_numpy_on_real_data(ndcl):
    path = FERRET / "coads_climatology.cdf"
    source = load(path)
    result = written(ndcl, f"{path}:SST", "slice=0", "transpose", "reverse=1", "rot90=1")
    assert_same(result.SST.values, np.rot90(np.flip(source.SST.values[0].T, 1)))
    # The three steps undo each other, so the coordinates must come out as they went in.
    xr.testing.assert_identical(result, source[["SST"]].isel(TIME=0))
    assert result.SST.encoding["_FillValue"] == f4(-1e34)


def test_ferrets_cell_edges_stay_only_with_an_untouched_axis(ndcl):
    source = f"{FERRET}/levitus_climatology.cdf:TEMP"
    kept = written(ndcl, source, "slice=:,90,:4")
    assert kept[kept.ZAXLEVITR.edges].size == 21
    flipped = written(ndcl, source, "slice=::-1,90,:4")
    assert "edges" not in flipped.ZAXLEVITR.attrs and list(flipped) == ["TEMP"]


@pytest.fixture
def model(ndcl):
    """A file with each kind of coordinate."""
    with netCDF4.Dataset("model.nc", "w") as file:
        file.title = "Océan"
        file.setncattr_string("authors", ["one", "two"])
        file.createDimension("t", None)
        add_variable(file, "t", "t", np.int64([1, 2, 2**60 + 1]), bounds="t_bounds", units="days")
        add_variable(file, "t_bounds", "t side", ramp(3, 2))
        add_variable(file, "y", "y", np.array(["a", "bb", "ccc", "d"], object))
        add_variable(file, "x", "x", ramp(5, dtype="i2"), scale_factor=0.5)
        add_variable(file, "lat", "y x", ramp(4, 5) + 40, bounds="lat_bounds")
        add_variable(file, "lat_bounds", "y x corner", ramp(4, 5, 4))
        add_variable(file, "label", "x letter", np.frombuffer(b"a1b2c3d4e5", "S1").reshape(5, 2))
        add_variable(file, "height", "", 2.0)
        add_variable(file, "crs", "", np.int32(0), grid_mapping_name="latitude_longitude")
        v = add_variable(file, "v", "t y x", ramp(3, 4, 5), coordinates="lat label height")
        v.grid_mapping = "crs"
        v.setncattr_string("units", "°C")
    return load("model.nc", decode_coords="all")


def flip(data, *dimensions):
    return data.isel({dimension: slice(None, None, -1) for dimension in dimensions})


FOLLOWING = {
    "": lambda d: d,
    "reverse=y,t": lambda d: flip(d, "y", "t"),
    "slice=1:,::-2,1::2": lambda d: d.isel(t=[1, 2], y=[3, 1], x=[1, 3]),
    "reverse=x slice=-1,2,::2": lambda d: d.isel(t=-1, y=2, x=[4, 2, 0]),
    "flip slice=:,:,1": lambda d: flip(d, "t", "y").isel(x=3),
    "transpose": lambda d: d.transpose("x", "y", "t", ...),
    "rot90=1,y,x": lambda d: flip(d, "x").transpose("t", "x", "y", ...),
    "reverse=t rot90=-1,y,x": lambda d: flip(d, "t", "y").transpose("t", "x", "y", ...),
    "rot90=2": lambda d: flip(d, "t", "y"),
}


@pytest.mark.parametrize("steps", FOLLOWING)
def test_coordinates_and_attributes_follow_the_data(ndcl, model, steps):
    result = written(ndcl, "model.nc", *steps.split(), decode_coords="all")
    expected = FOLLOWING[steps](model)
    if expected.t.ndim and expected.t[0] > expected.t[-1]:
        expected = flip(expected, "side")
    xr.testing.assert_identical(result, expected)


def test_bounds_run_the_way_of_their_coordinate_but_a_climatology_does_not(ndcl):
    cells = f4([[0, 10], [10, 20], [20, 30]])
    with netCDF4.Dataset("in.nc", "w") as file:
        add_variable(file, "lat", "lat", f4([5, 15, 25]), bounds="cells")
        add_variable(file, "cells", "lat side", cells, formula_terms="a: term")
        add_variable(file, "term", "lat side", cells)
        add_variable(file, "t", "t", ramp(3), climatology="seasons")
        add_variable(file, "seasons", "t side", cells)
        add_variable(file, "v", "t lat", ramp(3, 3))
    result = written(ndcl, "in.nc:v", "flip")
    assert_same(result.cells.values, f4([[30, 20], [20, 10], [10, 0]]))
    assert_same(result.term.values, result.cells.values)
    assert_same(result.seasons.values, cells[::-1])
    assert "cells" not in written(ndcl, "in.nc:lat", "cumsum=0")


@pytest.mark.parametrize(
    ("step", "move"),
    [("flip=0", np.flipud), ("flip", np.flip), ("transpose", np.transpose), ("rot90=1", np.rot90)],
)
def test_neighbouring_cells_still_share_their_corners(ndcl, step, move):
    def corners(mesh):
        return np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], -1)

    with netCDF4.Dataset("in.nc", "w") as file:
        add_variable(file, "lat", "y x", ramp(2, 3), bounds="cells")
        add_variable(file, "cells", "y x corner", corners(ramp(3, 4)))
        add_variable(file, "v", "y x", ramp(2, 3), coordinates="lat")
    assert_same(written(ndcl, "in.nc", step).cells.values, corners(move(ramp(3, 4))))


DATES = {"units": "days since 2000-01-01", "calendar": "noleap", "standard_name": "time"}


@pytest.mark.parametrize(
    ("step", "kept"),
    [("mean", DATES), ("max", DATES), ("std", {"units": "days"}), ("sum", {}), ("var", {})],
)
def test_dates_keep_their_epoch_only_while_they_are_dates(ndcl, step, kept):
    assert stored(ndcl, save_netcdf(ramp(3), cell_methods="x: point", **DATES), step).attrs == kept


def test_the_extent_of_a_file_is_dropped_where_it_is_cut(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        file.setncatts({"time_coverage_end": "2000-01-03", "geospatial_lat_max": 1})
        add_variable(file, "t", "t", ramp(3), **DATES)
        add_variable(file, "v", "t lat", ramp(3, 2))
    assert set(written(ndcl, "in.nc", "slice=0").attrs) == {"geospatial_lat_max"}
    assert set(written(ndcl, "in.nc", "slice=:,0").attrs) == {"time_coverage_end"}


def test_short_coordinates_follow_the_data(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        file.createDimension("t", None)
        add_variable(file, "v", "t", ramp(5), coordinates="label")
        file.createVariable("t", "i4", "t")[:3] = [1, 2, 3]
        file.createVariable("label", str, "t")[:3] = np.array(["a", "b", "c"], object)
    ndcl("run", "in.nc", "slice=::2", "-o", "out.nc")
    with netCDF4.Dataset("out.nc") as file:
        assert (file["t"][:].tolist(), list(file["label"][:])) == ([1, 3, None], ["a", "c", ""])


def test_part_of_a_periodic_axis_is_not_a_period(ndcl):
    source = f"{FERRET}/coads_climatology.cdf:SST"
    result = written(ndcl, source, "slice=:,45,:9")
    assert "modulo" in result.TIME.attrs and "modulo" not in result.COADSX.attrs


def test_coordinates_of_a_lost_dimension_stay_behind(ndcl, model):
    result = written(ndcl, "model.nc", "flip=x", "sum=y")
    assert set(result.variables) == {"v", "t", "t_bounds", "x", "label", "height", "crs"}
    assert result.v.encoding["coordinates"] == "label height"
    assert_same(result.x.values, model.x.values[::-1])


def test_a_scan_keeps_its_dimension_and_a_mean_its_units(ndcl, model):
    result = written(ndcl, "model.nc", "cumsum=x", "nanmean=y")
    assert (result.v.dims, result.v.units) == (("t", "x"), "°C")
    assert_same(result.x.values, model.x.values)
    np.testing.assert_allclose(result.v, model.v.cumsum("x").mean("y"), rtol=1e-6)


@pytest.mark.parametrize("step", ["argmax=x", "find-first=x,gt,1.5"])
def test_an_index_has_neither_the_units_nor_the_marker_of_the_values(ndcl, step):
    attributes = {"units": "K", "standard_name": "air_temperature", "long_name": "Air"}
    result = stored(ndcl, save_netcdf(f4([1, 2]), _FillValue=f4(7), **attributes), step)
    assert_same(result.values, np.int64(1))
    assert result.attrs == {"long_name": "Air"}


def test_a_reshape_keeps_the_dimensions_at_its_ends(ndcl, model):
    assert written(ndcl, "model.nc", "reshape=3,-1").v.dims == ("t", "dim_1")
    assert written(ndcl, "model.nc", "reshape=2,6,5").v.dims == ("dim_0", "dim_1", "x")


def test_a_record_dimension_stays_one_while_it_is_first(ndcl, model):
    assert written(ndcl, "model.nc", "flip").encoding["unlimited_dims"] == {"t"}
    assert not written(ndcl, "model.nc", "transpose").encoding["unlimited_dims"]


def test_a_coordinate_can_itself_be_the_data(ndcl, model):
    result = written(ndcl, "model.nc:t", "slice=1:")
    assert_same(result.t.values, model.t.values[1:])
    assert_same(result.t_bounds.values, model.t_bounds.values[1:])


def test_a_group_is_flattened_with_what_it_inherits(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        file.setncatts({"title": "outer", "source": "buoy"})
        add_variable(file, "x", "x", ramp(3) + 10)
        add_variable(file.createGroup("grid"), "lat", "x", ramp(3) + 40)
        add_variable(file.createGroup("sea"), "v", "x", ramp(3), coordinates="../grid/lat")
        file["sea"].title = "inner"
    result = written(ndcl, "in.nc", "flip")
    assert result.attrs == {"title": "inner", "source": "buoy"}
    assert (list(result.v.x), list(result.v.lat)) == ([12, 11, 10], [42, 41, 40])


def test_a_dimension_used_twice_gets_a_second_name(ndcl):
    result = stored(ndcl, save_netcdf(ramp(3, 3), "x x"), "slice=:2")
    assert dict(result.sizes) == {"x": 2, "x_1": 3}


@pytest.mark.parametrize("array", [ramp(2, 3), ramp(2, 0), f4(7), ramp(3) > 0])
def test_an_npy_array_gets_plain_names(ndcl, array):
    np.save("in.npy", array)
    result = written(ndcl, "in.npy")["data"]
    assert result.dims == ("dim_0", "dim_1")[: array.ndim]
    assert_same(result.values, array)


@pytest.mark.parametrize("dtype", ["f2", "c8"])
def test_a_type_that_netcdf_lacks_is_refused(ndcl, dtype):
    np.save("in.npy", ramp(2, dtype=dtype))
    assert "NetCDF has no" in ndcl.refusal(2, "run", "in.npy", "-o", "out.nc")


@pytest.mark.parametrize("attribute", ["_FillValue", "missing_value"])
def test_missing_floats_go_back_to_their_marker(ndcl, attribute):
    result = stored(ndcl, save_netcdf(f4([1, 2, -9]), **{attribute: f4(-9)}), "reverse")
    assert_same(result.values, f4([-9, 2, 1]))
    assert result.attrs == {attribute: -9}


def test_a_sum_that_equals_the_marker_is_not_missing(ndcl):
    save_netcdf(f4([[-4, -5], [1, -9]]), "y x", _FillValue=-9, missing_value=f4(-9))
    assert_same(written(ndcl, "in.nc", "sum=x").v.values, f4([-9, np.nan]))


def test_the_sum_of_a_mask_from_xarray_is_a_count(ndcl):
    xr.Dataset({"v": ("x", [True, True, False])}).to_netcdf("in.nc")
    assert written(ndcl, "in.nc", "flip").v.dtype == bool
    assert written(ndcl, "in.nc", "sum").v.item() == 2


PACKED = {"_FillValue": -9, "scale_factor": f4(100), "valid_range": np.int16([0, 5]), "units": "K"}


def test_unpacked_values_lose_the_attributes_of_their_packing(ndcl):
    result = stored(ndcl, save_netcdf(np.int16([1, -9]), **PACKED))
    assert set(result.attrs) == {"_FillValue", "units"}
    with netCDF4.Dataset("out.nc") as file:
        assert file["v"][:].tolist() == [100, None]


def test_raw_values_keep_them(ndcl):
    result = stored(ndcl, save_netcdf(np.int16([1, -9]), **PACKED), "--raw")
    xr.testing.assert_identical(result, load("in.nc", decode_cf=False).v)


@pytest.mark.parametrize(
    ("step", "kept"),
    [
        ("flip", {"valid_range", "actual_range"}),
        ("slice=1:", {"valid_range"}),
        ("max", {"valid_range"}),
        ("sum", set()),
        ("cast=i16", set()),
    ],
)
def test_a_range_is_kept_only_while_it_holds(ndcl, step, kept):
    save_netcdf(ramp(3), valid_range=f4([0, 2]), actual_range=f4([0, 2]))
    assert set(stored(ndcl, "in.nc", step).attrs) == kept


def test_unsigned_bytes_take_their_attributes_along(ndcl):
    save_netcdf(np.int8([-2, -1]), _Unsigned="true", _FillValue=-1, valid_max=np.int8(-2))
    result = stored(ndcl, "in.nc")
    assert_same(result.values, np.uint8([254, 255]))
    assert result.attrs == {"_FillValue": 255, "valid_max": 254}


def test_an_integer_marker_is_cast_with_the_data_if_it_fits(ndcl):
    save_netcdf(np.int32([1, -999]), _FillValue=-999)
    assert_same(written(ndcl, "in.nc", "cast=f32").v.values, f4([1, np.nan]))
    assert stored(ndcl, "in.nc", "cast=i16").attrs == {"_FillValue": -999}
    assert stored(ndcl, "in.nc", "cast=i8").attrs == {"_FillValue": -128}
    assert stored(ndcl, "in.nc", "cast=i8", "--raw").attrs == {}
