import json
import os
from pathlib import Path

import numpy as np
import pytest
from arrays import assert_same, ramp

TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def save_header(shape, data_bytes=0):
    with open("in.npy", "wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(file, header)
        file.truncate(file.tell() + data_bytes)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("dtype", TYPES)
def test_every_type_is_read_in_either_byte_order(ndcl, dtype, order):
    a = (ramp(3, 5) * (1 + 2j if dtype[0] == "c" else 1)).astype(dtype)
    assert_same(ndcl.array(a.astype(order + dtype)), a)


@pytest.mark.parametrize("dtype", ["<f4", ">f4"])
def test_fortran_order_is_read_by_index(ndcl, dtype):
    a = ramp(3, 4, 5)
    stored = np.asfortranarray(a.astype(dtype))
    assert_same(ndcl.array(stored), a)
    assert_same(ndcl.array(stored, "slice=1:,2,::-2"), a[1:, 2, ::-2])


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_every_format_version_is_read(ndcl, version):
    with open("in.npy", "wb") as file:
        np.lib.format.write_array(file, ramp(2, 3), version)
    assert_same(ndcl.array("in.npy"), ramp(2, 3))


@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (1,) * 15 + (2,)])
def test_an_unusual_shape_survives_a_round_trip(ndcl, shape):
    a = ramp(*shape) + np.float32(5)
    assert_same(ndcl.array(a), a)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([None]), "objects"),
        (np.array(["a"]), "strings"),
        (np.array([b"a"]), "strings"),
        (np.zeros(2, [("shape", "f4"), ("descr", "i4")]), "records"),
        (np.array(["2020-01-01"], "M8[D]"), "dates"),
        (np.zeros((1,) * 17), "more than 16 axes"),
    ],
)
def test_what_is_no_array_of_numbers_is_refused(ndcl, array, cause):
    np.save("in.npy", array)
    assert cause in ndcl.refusal(1, "run", "in.npy")


@pytest.mark.parametrize("length", [6, 9, 40, 128, 151])
def test_a_short_file_is_refused(ndcl, length):
    np.save("in.npy", ramp(2, 3))
    os.truncate("in.npy", length)
    assert "truncated" in ndcl.refusal(1, "run", "in.npy")


@pytest.mark.parametrize("shape", [(2**32, 2**32), (2**62,), (2**70,)])
def test_a_shape_that_overflows_is_refused(ndcl, shape):
    save_header(shape)
    assert "overflows" in ndcl.refusal(1, "run", "in.npy")


@pytest.mark.parametrize(
    ("good", "bad", "cause"),
    [
        (b"(2, 3)", b"(2,-3)", "shape"),
        (b"False", b"Maybe", "order"),
        (b"Y\x01", b"Y\x04", "format"),
    ],
)
def test_a_damaged_header_is_refused(ndcl, good, bad, cause):
    np.save("in.npy", ramp(2, 3))
    Path("in.npy").write_bytes(Path("in.npy").read_bytes().replace(good, bad))
    assert cause in ndcl.refusal(1, "run", "in.npy")


def test_a_header_past_the_limit_is_refused(ndcl):
    header = b"{'descr': '<f4'," + b" " * 2**16 + b"'fortran_order': False, 'shape': (0,)}"
    Path("in.npy").write_bytes(b"\x93NUMPY\2\0" + len(header).to_bytes(4, "little") + header)
    assert "at most 65536" in ndcl.refusal(1, "run", "in.npy")


def test_an_array_too_large_for_the_device_is_refused_but_can_be_sliced(ndcl):
    limit = json.loads(ndcl("devices", "--json"))[0]["max_allocation"]
    save_header((limit // 4, 2), 2 * limit)
    assert "too large" in ndcl.refusal(1, "run", "in.npy", "--device=0")
    assert "too large" in ndcl.refusal(1, "run", "in.npy", "slice=:,0", "cast=f64", "--device=0")
    assert_same(ndcl.array("in.npy", "slice=-3:"), np.zeros((3, 2), "f4"))


def test_what_is_no_array_file_is_refused(ndcl):
    Path("empty.npy").touch()
    os.mkfifo("pipe.npy")
    np.save("in.npy", ramp(2))
    assert "is empty" in ndcl.refusal(1, "run", "empty.npy")
    assert "not a regular file" in ndcl.refusal(1, "run", "pipe.npy")
    assert "not a regular file" in ndcl.refusal(1, "run", ".")
    assert "no variable" in ndcl.refusal(2, "run", "in.npy:v")
