import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ndcl
import numpy as np
import pytest
from comparing import assert_same, counting, python


def distances(x, centre):
    difference = x - centre
    return (difference * difference).sum(axis=-1)


def test_a_fused_function_is_one_launch_and_its_intermediates_take_no_memory():
    host = counting((300, 4)) % 7
    x = ndcl.asarray(host)
    launches, held = x.device.counters()["launches"], x.device.memory_stats()["in_use"]
    x.device.set_memory_limit(held + x.nbytes // 2)
    try:
        result = ndcl.fuse(distances)(x, x[0])
        assert x.device.counters()["launches"] == launches + 1
        with pytest.raises(MemoryError):
            distances(x, x[0])
    finally:
        x.device.set_memory_limit(0)
    assert_same(result, distances(host, host[0]))


def test_whatever_outlives_a_fused_function_has_its_value():
    host, kept = counting((3, 4)), []

    @ndcl.fuse
    def outer(x):
        kept.append((x + 1)[::-1])
        assert ndcl.fuse(lambda x: x + 1)(x)[0, 0].item() == 2
        return {"deep": [x + 1]}

    assert_same(outer(ndcl.asarray(host))["deep"], [host + 1])
    assert_same(kept, [(host + 1)[::-1]])


def test_an_exception_passes_through_a_fused_function_and_leaves_nothing_behind():
    x = ndcl.asarray(counting((3, 4)))
    held = x.device.memory_stats()["in_use"]
    with pytest.raises(ValueError, match="broadcast"):
        ndcl.fuse(lambda x: (x + 1) + x.T)(x)
    with pytest.raises(ZeroDivisionError):
        ndcl.fuse(lambda x: (x + 1, 1 / 0))(x)
    assert x.device.memory_stats()["in_use"] == held
    assert_same(x + 1, counting((3, 4)) + 1)


def test_a_fused_function_takes_its_array_by_keyword_or_has_none():
    x = ndcl.asarray(counting((3, 4)))
    for arguments in {"y": x}, {}:
        launches = x.device.counters()["launches"]
        result = ndcl.fuse(lambda step, y=x: y + step + step)(1, **arguments)
        assert x.device.counters()["launches"] == launches + 1
        assert_same(result, counting((3, 4)) + 2)


def test_threads_share_a_device_and_each_has_its_own_scope():
    host = counting((50, 4)) % 7
    x, fused = ndcl.asarray(host), ndcl.fuse(distances)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda row: np.asarray(fused(x, x[row])), range(50)))
    assert np.array_equal(results, [distances(host, row) for row in host])


def test_a_device_is_opened_once():
    device = ndcl.Device()
    assert ndcl.Device(device.index) is device is pickle.loads(pickle.dumps(device))
    assert device in ndcl.__array_namespace_info__().devices()
    with pytest.raises(RuntimeError, match="no such thing"):
        ndcl.Device("no such thing")


def test_an_array_cannot_be_made_without_a_device():
    with pytest.raises(TypeError):
        ndcl.ndarray((2, 3))


def test_import_opens_no_device():
    assert "OpenCL" not in python("import ndcl; print(open('/proc/self/maps').read())")


def test_exit_is_clean_with_work_queued_and_arrays_alive():
    python("import ndcl; x = ndcl.zeros(1 << 22, 'f4'); cycle = [(x + 1)[1:]]; cycle.append(cycle)")


def test_a_forked_child_is_told_to_use_spawn():
    program = """
import os, warnings, ndcl
warnings.simplefilter("ignore", DeprecationWarning)
x = ndcl.asarray([1.0], "f4")
if os.fork():
    assert os.wait()[1] == 0
else:
    try:
        x + 1
    except RuntimeError as error:
        print(error)
"""
    assert "'spawn'" in python(program)


def test_a_forked_pool_reports_what_it_could_not_load_instead_of_hanging():
    program = """
import multiprocessing, operator, warnings, ndcl, numpy as np
warnings.simplefilter("ignore", DeprecationWarning)
x = ndcl.asarray([1.0], "f4")
tasks = [(use, x) for use in (ndcl.sum, np.sum, np.asarray, abs, bool, str, ndcl.zeros_like)]
tasks += [(operator.mul, 2, x), (operator.eq, x, 1), (operator.methodcaller("wait"), x.device)]
with multiprocessing.get_context("fork").Pool(1) as pool:
    for use, *arguments in tasks:
        try:
            print(pool.apply(use, arguments))
        except RuntimeError as error:
            print("'spawn'" in str(error))
"""
    assert python(program, timeout=120).split() == ["True"] * 10


def test_the_command_is_installed_and_needs_no_library_but_the_systems_and_opencl():
    command = Path(sys.executable).with_name("ndcl")
    assert ndcl.__version__ in subprocess.check_output([command, "--version"], text=True)
    package = Path(ndcl.__file__).parent
    listing = subprocess.check_output(["objdump", "-p", *package.glob("*.so")], text=True)
    needed = set(re.findall(r"NEEDED +(?!ld-linux)(\w+)", listing))
    assert "libndcl" in needed
    assert needed <= {"libndcl", "libOpenCL", "libc", "libm"}


def test_the_manuals_examples_run():
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    examples = re.findall(r"^```python\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    assert examples
    python("".join(examples))
