import ndcl
import numpy as np
import pytest
from comparing import assert_same, compare, counting
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

shapes = hnp.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=4)


@st.composite
def keys(draw, shape):
    """Valid keys that mix every kind of item."""
    common = draw(hnp.array_shapes(max_dims=2, max_side=3))
    items, axis, has_ellipsis = [], 0, False
    while axis < len(shape):
        length = shape[axis]
        kind = draw(st.sampled_from(["slice", "new", "rest", "mask", "integer", "array", "array"]))
        if kind == "new" and len(items) < 6:
            items.append(None)
        elif kind == "rest" and not has_ellipsis:
            items.append(...)
            axis, has_ellipsis = axis + draw(st.integers(0, len(shape) - axis)), True
        elif kind == "mask":
            covered = shape[axis : axis + draw(st.integers(0, 2))]
            items.append(draw(hnp.arrays(bool, covered)))
            axis += len(covered)
        elif kind in ("integer", "array") and length:
            valid = st.integers(-length, length - 1)
            own = common[draw(st.integers(0, len(common))) :]
            items.append(draw(valid if kind == "integer" else hnp.arrays(int, own, elements=valid)))
            axis += 1
        else:
            items.append(draw(st.slices(length)))
            axis += 1
    return tuple(items)


def placed(xp, key, on_device):
    return tuple(xp.asarray(k) if on_device and isinstance(k, np.ndarray) else k for k in key)


@given(shapes, st.data(), st.booleans())
def test_reading_is_numpys(shape, data, on_device):
    key = data.draw(keys(shape))
    compare(lambda xp, x: x[placed(xp, key, on_device)], counting(shape))


@given(shapes, st.data(), st.booleans(), st.sampled_from(["number", "host", "device"]))
def test_assignment_is_numpys(shape, data, on_device, source):
    key = data.draw(keys(shape))

    def assign(xp, x):
        values = -1 if source == "number" else -counting(x[key].shape)
        x[placed(xp, key, on_device)] = xp.asarray(values) if source == "device" else values
        return x

    compare(assign, counting(shape))


@pytest.mark.parametrize(
    "key",
    [3, -4, (0, 0, 0), (..., ...), 1.0, "a", [3], [0.5], [True, False], ([0, 1], [0, 1, 2]), 2**70],
    ids=repr,
)
def test_a_bad_key_raises_index_error_at_once(key):
    x = ndcl.asarray(counting((3, 4)))
    with pytest.raises(IndexError):
        x[key]
    with pytest.raises(IndexError):
        x[key] = 0


def test_a_bad_index_on_the_device_raises_index_error_at_the_next_wait():
    x = ndcl.asarray(counting((3, 4)))
    picked = x[ndcl.asarray([7])]
    with pytest.raises(IndexError, match="7"):
        np.asarray(picked)


def test_a_view_writes_through_and_keeps_its_memory_alive():
    x = ndcl.asarray(counting((3, 4)))
    row = x[1:][0, ::-1]
    row += 100
    assert row.base is x
    assert x[1].tolist() == [105, 106, 107, 108]
    del x
    others = [ndcl.asarray(counting((3, 4))) for _ in range(4)]
    assert_same(row, np.float32([108, 107, 106, 105]))
    assert_same(others[0], counting((3, 4)))


def test_parts_of_complex_numbers_refuse_a_write_that_would_be_lost():
    z = ndcl.asarray(np.complex64([1 + 2j]))
    with pytest.raises(ValueError, match="read-only"):
        z.real[:] = 0


@given(shapes, st.data(), st.booleans())
def test_adding_at_a_key_counts_each_repeat(shape, data, on_device):
    key = data.draw(keys(shape))

    def add_at(xp, x):
        np.add.at(x, placed(xp, key, on_device), xp.asarray(counting(x[key].shape)))
        return x

    compare(add_at, counting(shape))


def test_put_along_axis_is_numpys():
    def put(xp, x):
        xp.put_along_axis(x, np.array([[2], [0]]), -1, 1)
        return x

    compare(put, counting((2, 3)))
