import pickle

import ndcl
import numpy as np
import pytest
from comparing import assert_same, counting

HOST = counting((3, 4))
split = ndcl.MapKernel(
    "split(in T x, out T low, inout T total, index[-1] j, T bias, out T high)",
    "low = x - bias; high = twice(x) + j; total += x;",
    preamble="#define twice(x) (2 * (x))",
)


def test_a_map_takes_its_inputs_in_order_and_returns_its_outputs():
    x, total = ndcl.asarray(HOST), ndcl.zeros_like(HOST)
    expected = HOST - 0.5, 2 * HOST + np.float32([0, 1, 2, 3])
    assert_same(split(x, total, 0.5), expected)
    high = ndcl.empty_like(x)
    results = pickle.loads(pickle.dumps(split))(HOST, total, 0.5, out=(None, high))
    assert results[1] is high
    assert_same([*results, total], [*expected, 2 * HOST])


def test_a_wrong_call_or_definition_names_its_cause():
    x = ndcl.asarray(HOST)
    with pytest.raises(TypeError, match="takes 3 inputs, but was given 2"):
        split(x, x)
    with pytest.raises(TypeError, match="takes 2 outputs, but was given 1"):
        split(x, x, 1, out=x)
    with pytest.raises(TypeError, match="inout must be an ndcl array, not numpy.ndarray"):
        split(x, HOST, 1)
    with pytest.raises(TypeError, match="f64"):
        split(HOST.astype(float), x, 1)
    with pytest.raises(ValueError, match="column"):
        ndcl.MapKernel("out T z, in T a[4]", "")
    assert_same(x, HOST)


def test_a_reduction_and_a_search_take_axes():
    x = ndcl.asarray(HOST)
    dot = ndcl.ReductionKernel("out T total, in T x, in T y", "total = x * y;", "a + b", "0")
    assert_same(dot(x, x[0], axis=0, keepdims=True), (HOST * HOST[0]).sum(0, keepdims=True))
    below = ndcl.SearchKernel("out i64 where, in T x, T limit", "x < limit")
    assert_same(below(x, 7, axis=1, last=True), np.array([3, 1, -1]))


def test_a_raw_kernel_takes_a_grid_and_can_check_its_bounds():
    body = "const long i = get_global_id(0); if (i < get_grid_size(0)) at(to, i) = i;"
    count = ndcl.RawKernel("out f32 to[:]", body, group=4, check_bounds=True)
    x = ndcl.zeros(5, np.float32)
    assert_same(count(grid=3, out=x), np.float32([0, 1, 2, 0, 0]))
    with pytest.raises(ValueError, match="index 5 is out of bounds"):
        count(grid=6, out=x)
