"""NumPy's `where=` and `initial=`."""

import warnings

import ndcl
import numpy as np
import pytest
from comparing import FULL, compare, counting, expressions
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

TOTALS = ["sum", "prod", "nansum", "nanprod"]
EXTREMES = ["min", "max", "nanmin", "nanmax"]
OTHERS = ["any", "all", "mean", "nanmean", "var", "nanvar", "std", "nanstd"]

QUICK = """
np.divide(1, x, out=x, where=mask); x.max(where=mask); x.argmax(where=mask); x.mean(initial=1)
x.sum(where=x); x.sum(0, where=mask.T); x.sum(wher=mask); xp.copyto(x, 1j, where=mask)
"""
SLOW = """
(xp.copyto(x, 7, where=mask[0]), x)[1]; (xp.copyto(x, x[::-1], where=mask), x)[1]
xp.negative(x, x[:, ::-1], where=mask); xp.add(x, 1, x, where=False); xp.add(x, 1, x[0], where=mask)
xp.add(x, 0.5, x.astype(int), where=mask); xp.less(x, 3, x, where=[True, False, 1, 0])
xp.add(x[0], 1, out=None, where=mask)[mask]; x.sum(0, out=x[0], where=mask); x.sum(out=x[0], initial=1)
np.add.reduce(x, initial=2.5); x.sum(dtype=int, where=mask, initial=2.5); x.var(1, ddof=2, where=mask)
xp.nanstd(x, 1, ddof=2, where=mask); x.mean(dtype=float, where=mask); (x * 1j).var(where=mask)
x.astype("f2").mean(0, where=mask); mask.sum(where=mask[0]); x.astype("u1").max(where=mask, initial=0)
"""


@pytest.fixture(autouse=True)
def without_numpys_warnings():
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        yield


@pytest.mark.parametrize("text", expressions(QUICK, SLOW))
def test_an_expression_gives_or_raises_what_numpy_does(text):
    host = counting((3, 4)) % 5
    compare(
        eval(f"lambda xp, x, mask: {text}"), host, host > 1, rtol=1e-3 if "f2" in text else 1e-6
    )


@pytest.mark.parametrize("dtype", [np.float32, np.int8] if FULL else [np.float32])
@pytest.mark.parametrize("name", TOTALS + EXTREMES + OTHERS if FULL else ["max"])
@settings(max_examples=40)
@given(hnp.array_shapes(max_dims=3, min_side=0, max_side=3), st.booleans(), st.data())
def test_a_reduction_sees_only_what_the_mask_chooses(name, dtype, shape, keepdims, data):
    values = [-2, 0, 1, 3] + [np.nan, np.inf] * (dtype is np.float32)
    x = data.draw(hnp.arrays(dtype, shape, elements=st.sampled_from(values), fill=st.nothing()))
    mask = data.draw(hnp.arrays(bool, shape[data.draw(st.integers(0, 1)) :], fill=st.nothing()))
    options = {
        "axis": data.draw(st.none() | hnp.valid_tuple_axes(len(shape))),
        "keepdims": keepdims,
    }
    if name not in OTHERS:
        options["initial"] = 2
    compare(lambda xp, x, mask: getattr(xp, name)(x, where=mask, **options), x, mask, rtol=1e-6)


def test_a_masked_call_is_one_launch():
    x = ndcl.asarray(counting((3, 4)) % 5)
    mask = x > 1
    launches = x.device.counters()["launches"]
    ndcl.divide(1, x, out=x, where=mask)
    assert x.device.counters()["launches"] == launches + 1
