"""Sharing memory with PyOpenCL and NumPy, through ctypes and nothing but the shared library."""

import ctypes as c
import weakref

import numpy as np
import pyopencl as cl
import pytest
from conftest import BUILD

I32 = 4


class Shape(c.Structure):
    _fields_ = (("rank", c.c_int64), ("length", c.c_int64 * 16))


class Axes(c.Structure):
    _fields_ = (("all", c.c_int32), ("count", c.c_int32), ("axis", c.c_int32 * 16))


class Array(c.Structure):
    _fields_ = (("opaque", c.c_int64 * 40),)


class OpenOptions(c.Structure):
    _fields_ = (("size", c.c_size_t), ("device", c.c_char_p))


class ExportOptions(c.Structure):
    _fields_ = (("size", c.c_size_t), ("to_host", c.c_int32), ("reserved", c.c_int32))


ndcl = c.CDLL(str(BUILD / "lib/libndcl.so.0"))
ndcl.ndcl_last_error.restype = c.c_char_p
ndcl.ndcl_default_stream.restype = c.c_void_p
ndcl.ndcl_transpose.restype = Array
LAST_AXIS = Axes(0, 1, (-1,))
OUT = object()


def call(name, *arguments):
    """Returns the pointer that the function wrote in place of OUT."""
    out = c.c_void_p()
    status = ndcl[f"ndcl_{name}"](*(c.byref(out) if each is OUT else each for each in arguments))
    assert status == 0, ndcl.ndcl_last_error()
    return out


def handle(pyopencl_object):
    return c.c_void_p(pyopencl_object.int_ptr)


@pytest.fixture
def open_device():
    opened = []

    def opening(selector=None):
        opened.append(call("open", c.byref(OpenOptions(c.sizeof(OpenOptions), selector)), OUT))
        return opened[-1], c.c_void_p(ndcl.ndcl_default_stream(opened[-1]))

    yield opening
    for device in opened:
        ndcl.ndcl_close(device)


def test_ndcl_works_in_pyopencls_context_queue_and_buffer(open_device):
    chosen = call("get_cl_context", open_device()[0], None, OUT)
    context = cl.Context([cl.Device.from_int_ptr(chosen.value)])
    queue = cl.CommandQueue(context)
    values = np.arange(12, dtype=np.int32).reshape(3, 4)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)

    device = call("adopt_context", None, OUT, handle(context), None)
    stream = call("adopt_queue", device, OUT, handle(queue))
    array, start, shape = Array(), c.c_size_t(16), Shape(2, (2, 4))
    call("adopt_buffer", stream, c.byref(array), handle(buffer), start, I32, shape, None)
    call("reverse", stream, array, LAST_AXIS)
    ndcl.ndcl_close(device)

    cl.enqueue_copy(queue, values, buffer)
    assert values.tolist() == [[0, 1, 2, 3], [7, 6, 5, 4], [11, 10, 9, 8]]


def test_pyopencl_works_in_our_buffer_with_events_both_ways(open_device):
    device, stream = open_device()
    array = Array()
    call("allocate", stream, c.byref(array), I32, Shape(1, (4,)))
    context = cl.Context.from_int_ptr(call("get_cl_context", device, OUT, None).value)
    buffer = cl.Buffer.from_int_ptr(call("get_cl_buffer", array, OUT, None).value)
    queue = cl.CommandQueue(context)

    values = np.arange(4, dtype=np.int32)
    written = cl.enqueue_copy(queue, buffer, values, is_blocking=False)
    theirs = call("adopt_event", OUT, handle(written))
    call("continue_after", stream, theirs)
    call("reverse", stream, array, LAST_AXIS)
    ours = call("record_event", stream, OUT, None)
    reversal = cl.Event.from_int_ptr(call("get_cl_event", ours, OUT).value)
    cl.enqueue_copy(queue, values, buffer, wait_for=[reversal])
    assert values.tolist() == [3, 2, 1, 0]
    ndcl.ndcl_destroy_event(theirs)
    ndcl.ndcl_destroy_event(ours)


c.pythonapi.PyCapsule_GetPointer.restype = c.c_void_p
c.pythonapi.PyCapsule_New.restype = c.py_object
FRESH, USED = c.c_char_p(b"dltensor"), c.c_char_p(b"used_dltensor")


class Exported:
    def __init__(self, tensor):
        self.tensor = tensor

    def __dlpack__(self, **_):
        return c.pythonapi.PyCapsule_New(self.tensor, FRESH, None)


def test_numpy_lends_its_memory_through_dlpack_and_takes_a_result(open_device):
    _, stream = open_device(b"cpu")
    values = np.arange(8, dtype=np.int32).reshape(2, 4)
    lent = values[::-1, 1:]
    capsule, is_alive = c.py_object(lent.__dlpack__()), weakref.ref(lent)
    array, tensor = Array(), c.c_void_p(c.pythonapi.PyCapsule_GetPointer(capsule, FRESH))
    call("import_dlpack", stream, c.byref(array), tensor, None)
    c.pythonapi.PyCapsule_SetName(capsule, USED)
    del lent, capsule

    call("reverse", stream, array, LAST_AXIS)
    to_host = c.byref(ExportOptions(c.sizeof(ExportOptions), 1))
    result = call("export_dlpack", stream, OUT, ndcl.ndcl_transpose(array), to_host)
    assert np.from_dlpack(Exported(result)).tolist() == [[7, 3], [6, 2], [5, 1]]
    assert values.tolist() == [[0, 3, 2, 1], [4, 7, 6, 5]]

    assert is_alive() is not None
    call("release", c.byref(array))
    assert is_alive() is None
