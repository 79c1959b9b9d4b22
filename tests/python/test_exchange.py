import copy
import ctypes
import pickle

import ndcl
import numpy as np
import pytest
from comparing import assert_same, counting
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

NAMES = [
    "?",
    "i1",
    "i2",
    "i4",
    "i8",
    "u1",
    "u2",
    "u4",
    "u8",
    "f2",
    "f4",
    "f8",
    "c8",
    "c16",
    "q",
    ">i4",
    ">f8",
    "<f4",
]


@given(hnp.arrays(st.sampled_from(NAMES), hnp.array_shapes(min_dims=0, min_side=0)))
def test_every_type_comes_back_with_its_bits(host):
    native = host.astype(host.dtype.newbyteorder("="))
    x = ndcl.asarray(host)
    for back in np.asarray(x), np.asarray(pickle.loads(pickle.dumps(x))):
        assert (back.shape, back.dtype) == (native.shape, native.dtype)
        assert back.tobytes() == native.tobytes()


def test_hosts_of_any_layout_are_read():
    records = np.zeros(5, [("flag", "u1"), ("value", "f4")])
    records["value"] = counting((5,))
    grid = counting((3, 4))
    for host in records["value"], grid.T, grid[::-1, ::2], np.broadcast_to(grid[0], (2, 4)):
        assert_same(ndcl.asarray(host), host)
        assert_same(ndcl.asarray(np.float32(0)) + host, host)


@pytest.mark.parametrize("host", [["a"], [None], np.ma.masked_equal([1, 2], 1), np.longdouble(1)])
def test_what_has_no_type_here_is_refused(host):
    with pytest.raises(TypeError, match="ndcl has no"):
        ndcl.asarray(host)


def test_too_many_axes_are_refused():
    with pytest.raises(ValueError, match="17"):
        ndcl.asarray(np.zeros((1,) * 17))


def test_dlpack_goes_through_the_host():
    host = counting((2, 3))
    x = ndcl.from_dlpack(host)
    assert_same(x, host)
    assert np.array_equal(np.from_dlpack(x, device="cpu"), host)
    with pytest.raises(BufferError):
        np.from_dlpack(x, device="cpu", copy=False)


@pytest.mark.parametrize("version", [None, (1, 0)])
def test_a_dlpack_capsule_holds_the_buffer_until_it_is_dropped(version):
    device = ndcl.Device()
    before = device.memory_stats()["in_use"]
    capsule = ndcl.asarray(counting((2, 3))).__dlpack__(max_version=version)
    assert ('"dltensor_versioned"' if version else '"dltensor"') in repr(capsule)
    assert device.memory_stats()["in_use"] > before
    del capsule
    assert device.memory_stats()["in_use"] == before


@pytest.mark.parametrize("renames", [True, False])
def test_a_consumer_may_run_the_deleter_whether_or_not_it_renames_the_capsule(renames):
    device, api = ndcl.Device(), ctypes.PyDLL(None)
    before = device.memory_stats()["in_use"]
    capsule = ctypes.py_object(ndcl.asarray(counting((3,))).__dlpack__(max_version=(1, 0)))
    api.PyCapsule_GetPointer.restype = ctypes.POINTER(ctypes.c_void_p * 3)
    tensor = api.PyCapsule_GetPointer(capsule, b"dltensor_versioned")
    if renames:
        api.PyCapsule_SetName(capsule, b"used_dltensor_versioned")
        del capsule
    assert device.memory_stats()["in_use"] > before
    ctypes.CFUNCTYPE(None, ctypes.c_void_p)(tensor.contents[2])(tensor)
    assert device.memory_stats()["in_use"] == before


def test_a_copy_has_its_own_memory():
    x = ndcl.asarray(counting((3,)))
    copies = copy.copy(x), copy.deepcopy(x), x.copy(), x.astype(x.dtype), x.flatten()
    x[...] = 0
    assert_same(copies, [counting((3,))] * len(copies))


def test_numpys_functions_run_on_the_device():
    host = counting((3, 4))
    x = ndcl.asarray(host)
    assert_same(np.concatenate([x, x], axis=1), np.hstack([host, host]))
    assert_same(np.sum(x, axis=0), host.sum(0))
    assert_same(np.fft.fftshift(x), np.fft.fftshift(host))
    windows = np.lib.stride_tricks.sliding_window_view
    assert_same(windows(x, 2, axis=1), windows(host, 2, axis=1))
    assert np.add(x, 1, out=x) is x
    assert_same(x, host + 1)


@pytest.mark.parametrize(
    "call", [np.linalg.inv, np.trapezoid, np.heaviside.reduce, np.spacing, np.linalg.diagonal]
)
def test_a_function_that_we_lack_never_runs_on_the_host(call):
    with pytest.raises(TypeError):
        call(ndcl.asarray(counting((2, 2))))


@pytest.mark.parametrize("shape", [(), (0,), (2, 3), (2000,), (40, 5, 30)])
def test_printing_is_numpys(shape):
    assert str(ndcl.asarray(counting(shape))) == str(counting(shape))


def test_one_element_becomes_a_python_number():
    x = ndcl.asarray(counting((3,)))
    assert (float(x[0]), int(x[1]), complex(x[2]), bool(x[:1]), f"{x[0]:.1f}") == (
        1,
        2,
        3,
        True,
        "1.0",
    )
    assert "abc"[ndcl.asarray(1)] == "b"
    with pytest.raises(ValueError):
        bool(x)
    with pytest.raises(TypeError):
        "abc"[x[0]]
