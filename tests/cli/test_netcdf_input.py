import os
from pathlib import Path

import netCDF4
import numpy as np
import pytest
import xarray as xr
from arrays import add_variable, assert_same, ramp, save_netcdf
from conftest import COMMAND

CLASSIC = ["NETCDF3_CLASSIC", "NETCDF3_64BIT_OFFSET", "NETCDF3_64BIT_DATA"]
FORMATS = [*CLASSIC, "NETCDF4_CLASSIC", "NETCDF4"]
NAN = np.nan


@pytest.mark.parametrize("records", [3, None])
@pytest.mark.parametrize("file_format", FORMATS)
def test_every_format_gives_the_same_values(ndcl, file_format, records):
    a = ramp(3, 4, 7)
    with netCDF4.Dataset("in.nc", "w", format=file_format) as file:
        file.createDimension("t", records)
        add_variable(file, "t", "t", ramp(3, dtype="i2"))
        add_variable(file, "v", "t y x", a)
    assert_same(ndcl.array("in.nc"), a)
    assert_same(ndcl.array("in.nc", "slice=::-2,1:,5:0:-2"), a[::-2, 1:, 5:0:-2])


@pytest.mark.parametrize("file_format", ["NETCDF3_CLASSIC", "NETCDF4"])
def test_long_rows_are_read_with_any_step(ndcl, file_format):
    a = ramp(3, 70001)
    save_netcdf(a, "y x", file_format)
    assert_same(ndcl.array("in.nc", "slice=:,1::3"), a[:, 1::3])
    assert_same(ndcl.array("in.nc", "slice=1,::-20000"), a[1, ::-20000])
    assert_same(ndcl.array("in.nc", "slice=::2"), a[::2])
    assert_same(ndcl.array("in.nc", "slice=:,5:5"), a[:, 5:5])


@pytest.mark.parametrize("options", [{"chunksizes": (2, 3)}, {"zlib": True, "shuffle": True}])
def test_chunked_and_compressed_variables_are_read(ndcl, options):
    assert_same(ndcl.array(save_netcdf(ramp(5, 7), "y x", options=options)), ramp(5, 7))


def test_a_big_endian_variable_is_read(ndcl):
    assert_same(ndcl.array(save_netcdf(ramp(5, dtype=">f4"), options={"endian": "big"})), ramp(5))


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8"])
def test_every_type_survives_a_round_trip(ndcl, dtype):
    ndcl("run", save_netcdf(ramp(5, dtype=dtype)), "-o", "out.nc")
    assert_same(ndcl.array("out.nc"), ramp(5, dtype=dtype))


def test_a_variable_in_a_group_is_found(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        add_variable(file, "x", "x", ramp(3))
        add_variable(file.createGroup("sea"), "v", "x", ramp(3) + 5)
    for name in ["in.nc", "in.nc:sea/v", "in.nc:/sea/v"]:
        assert_same(ndcl.array(name), ramp(3) + 5)
    assert ndcl.refusal(1, "run", "in.nc:v").endswith("it has sea/v\n")


def test_an_unnamed_variable_must_be_the_only_data_variable(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        add_variable(file, "x", "x", ramp(3), bounds="x_bounds")
        add_variable(file, "x_bounds", "x side", ramp(3, 2))
        add_variable(file, "lat", "x", ramp(3))
        add_variable(file, "crs", "", np.int32(0))
        add_variable(file, "SST", "x", ramp(3) + 5, coordinates="lat", grid_mapping="crs")
    assert_same(ndcl.array("in.nc"), ramp(3) + 5)
    with netCDF4.Dataset("in.nc", "a") as file:
        add_variable(file, "AIRT", "x", ramp(3))
    assert ndcl.refusal(1, "run", "in.nc").endswith("it has SST, AIRT\n")
    message = ndcl.refusal(1, "run", "in.nc:sst")
    assert message == 'ndcl run: in.nc has no variable "sst"; it has SST, AIRT\n'


def test_dimension_names_are_axes_wherever_they_have_moved(ndcl):
    a = ramp(2, 3, 4)
    save_netcdf(a, "t y x")
    result = ndcl.array("in.nc", "permute=x,t,y", "reverse=y", "rot90=1,y,x", "sum=t")
    assert_same(result, np.rot90(a.transpose(2, 0, 1)[..., ::-1], 1, (2, 0)).sum(1))
    assert '"t" in shape (y=3, x=4)' in ndcl.refusal(2, "run", "in.nc", "slice=0", "flip=t")


def test_only_the_sliced_part_of_a_huge_variable_is_read(ndcl):
    with netCDF4.Dataset("in.nc", "w") as file:
        file.createDimension("x", 2**20)
        file.createDimension("y", 2**20)
        file.createVariable("v", "f4", ("y", "x"), chunksizes=(16, 16))[-1, :3] = [1, 2, 3]
    assert "too large" in ndcl.refusal(1, "run", "in.nc", "sum")
    assert_same(ndcl.array("in.nc", "slice=-1,2::-1"), np.float32([3, 2, 1]))


f4, f8 = np.float32, np.float64
DECODING = [
    (np.int16([0, 4, -32767]), {"_FillValue": -32767, "scale_factor": f4(0.5), "add_offset": f4(10)},
     f4([10, 12, NAN])),
    (np.int16([0, 4, -1]), {"missing_value": np.int16(-1), "scale_factor": 0.1}, f8([0, 0.4, NAN])),
    (np.int64([1, 2, 3]), {"add_offset": f4(0.5)}, f8([1.5, 2.5, 3.5])),
    (np.int16([1, 2, 3, 4]), {"scale_factor": f4(0.25), "add_offset": 1.7e9},
     f8([0.25, 0.5, 0.75, 1]) + 1.7e9),
    (np.int32([1700000001]), {"scale_factor": f4(1), "add_offset": f4(0)}, f8([1700000001])),
    (np.uint32([2**32 - 2]), {"scale_factor": f4(1)}, f8([2**32 - 2])),
    (np.int16([1]), {"add_offset": f4(2**25)}, f8([2**25 + 1])),
    (np.int16([1, -32767]), {"scale_factor": f4(2)}, f4([2, NAN])),
    (np.int64([2**60, 2**60 + 1]), {"scale_factor": 1.0, "_FillValue": 2**60}, f8([NAN, 2**60])),
    (np.int8([1, 2]), {"scale_factor": "0.25"}, f8([0.25, 0.5])),
    (f4([1, -9]), {"_FillValue": -9, "scale_factor": f4(2)}, f4([2, NAN])),
    (f4([1, -9, -8]), {"_FillValue": -9, "missing_value": f4(-8)}, f4([1, NAN, NAN])),
    (f8([1, -9, -8]), {"missing_value": [-9.0, -8.0]}, f8([1, NAN, NAN])),
    (f4([1, 1e20]), {"missing_value": 1e20}, f4([1, NAN])),
    (f4([1, 0]), {"missing_value": "none"}, f4([1, 0])),
    (f4([1, 50]), {"valid_range": f4([0, 10])}, f4([1, 50])),
    (np.int32([1, -9]), {"_FillValue": -9}, np.int32([1, -9])),
    (np.int8([1, -1]), {"_Unsigned": "true"}, np.uint8([1, 255])),
    (np.int8([1, -1]), {"_Unsigned": "false"}, np.int8([1, -1])),
    (np.uint8([1, 255]), {"_Unsigned": "false"}, np.int8([1, -1])),
    (np.int8([-2, -1]), {"_Unsigned": "true", "_FillValue": -1, "scale_factor": f4(2)},
     f4([508, NAN])),
    (np.int8([-2, -1]), {"_Unsigned": "false", "_FillValue": -1, "scale_factor": f4(2)},
     f4([-4, NAN])),
]  # fmt: skip


@pytest.mark.parametrize(("stored", "attributes", "values"), DECODING)
def test_values_are_decoded_by_the_cf_conventions_unless_raw(ndcl, stored, attributes, values):
    save_netcdf(stored, **attributes)
    assert_same(ndcl.array("in.nc"), values)
    assert_same(ndcl.array("in.nc", "--raw"), stored)


def test_a_long_packed_variable_rounds_as_in_xarray(ndcl):
    stored = np.random.default_rng(1).integers(-50, 50, 5001).astype("i2") * 601
    save_netcdf(stored, _FillValue=601, scale_factor=f4(0.0137), add_offset=f4(273.15))
    assert_same(ndcl.array("in.nc"), xr.load_dataset("in.nc").v.values)


def test_a_scale_that_is_no_number_is_refused(ndcl):
    save_netcdf(ramp(2), scale_factor="large")
    assert "scale_factor of v" in ndcl.refusal(1, "run", "in.nc")


@pytest.mark.parametrize("file_format", FORMATS)
def test_a_file_that_lacks_its_last_byte_is_refused(ndcl, file_format):
    save_netcdf(ramp(30, 7), "y x", file_format, units="K", valid_range=f4([0, 1]))
    os.truncate("in.nc", os.path.getsize("in.nc") - 1)
    assert "truncated" in ndcl.refusal(1, "run", "in.nc")


@pytest.mark.parametrize("file_format", CLASSIC)
@pytest.mark.parametrize("types", ["i4 i2 i1", "i1"])
def test_records_are_measured_with_their_padding(ndcl, file_format, types):
    with netCDF4.Dataset("in.nc", "w", format=file_format) as file:
        file.createDimension("t", None)
        for dtype in types.split():
            add_variable(file, dtype, "t", np.full(1001, 80, dtype))
    assert_same(ndcl.array("in.nc:i1"), np.full(1001, 80, "i1"))
    size = os.path.getsize("in.nc")
    for kept in [size - 4, size * 6 // 10]:
        os.truncate("in.nc", kept)
        assert "is truncated" in ndcl.refusal(1, "run", "in.nc:i1", "mean")


def test_room_after_the_header_does_not_hide_a_cut(ndcl):
    save_netcdf(ramp(50), "x", CLASSIC[0], comment="long " * 100)
    with netCDF4.Dataset("in.nc", "a") as file:
        file["v"].delncattr("comment")
    assert_same(ndcl.array("in.nc"), ramp(50))
    os.truncate("in.nc", os.path.getsize("in.nc") - 4)
    assert "is truncated" in ndcl.refusal(1, "run", "in.nc")


@pytest.mark.parametrize(
    ("unlimited", "written", "slices"),
    [
        ("y", (3, 4), ["::2", "1::3,::2", "::-1", "4"]),
        ("x", (5, 3), [":", ":,::2", "1:3,2:"]),
        ("y x", (3, 3), [":", "::2,::2", "4", ":,3", "1"]),
    ],
)
def test_a_variable_may_be_shorter_than_its_dimensions(ndcl, unlimited, written, slices):
    expected = np.full((5, 4), NAN, "f4")
    expected[: written[0], : written[1]] = ramp(*written)
    with netCDF4.Dataset("in.nc", "w") as file:
        for name, length in zip("yx", expected.shape):
            file.createDimension(name, None if name in unlimited else length)
        add_variable(file, "full", "y x", ramp(5, 4))
        file.createVariable("v", "f4", ("y", "x"))[: written[0], : written[1]] = ramp(*written)
    for text in slices:
        assert_same(ndcl.array("in.nc:v", f"slice={text}"), eval(f"expected[{text}]"))


def test_many_chunks_are_read_in_pieces_along_any_axis(ndcl):
    a = ramp(5, 61, 83)
    save_netcdf(a, "t y x", options={"chunksizes": (3, 2, 2)})
    assert_same(ndcl.array("in.nc"), a)
    assert_same(ndcl.array("in.nc", "slice=1:,::-1,1::3"), a[1:, ::-1, 1::3])


def test_small_records_take_little_memory(ndcl):
    def peak_mib(records):
        with netCDF4.Dataset("in.nc", "w") as file:
            file.createDimension("t", None)
            file.createDimension("x", 3)
            v = file.createVariable("v", "f4", ("t", "x"), chunksizes=(1, 3))
            for start in range(0, records, 1000):
                v[start : start + 1000] = ramp(1000, 3)
        arguments = [COMMAND, "run", "in.nc", "-o", "out.npy"]
        # Freed memory would otherwise count under a sanitizer.
        environment = ndcl.environment | {"ASAN_OPTIONS": "quarantine_size_mb=0:detect_leaks=0"}
        _, status, usage = os.wait4(os.posix_spawn(COMMAND, arguments, environment), 0)
        assert status == 0
        assert_same(np.load("out.npy"), np.tile(ramp(1000, 3), (records // 1000, 1)))
        return usage.ru_maxrss / 1024

    assert peak_mib(50_000) - peak_mib(1000) < 60


def test_text_is_refused(ndcl):
    Path("notes.nc").write_text("These are no numbers.\n" * 50)
    assert "neither" in ndcl.refusal(1, "run", "notes.nc")
    assert "text" in ndcl.refusal(1, "run", save_netcdf(np.array(["a"], object)) + ":v")


def test_a_name_like_a_url_is_a_local_file(ndcl):
    Path("file:/data").mkdir(parents=True)
    os.rename(save_netcdf(ramp(3)), "file:/data/12:00.nc")
    ndcl("run", "file:///data/12:00.nc:v", "flip", "-o", "file:///data/out#mode=zarr.nc")
    assert_same(ndcl.array("file:///data/out#mode=zarr.nc"), ramp(3)[::-1])
