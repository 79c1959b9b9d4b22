"""Running the same code on NumPy's arrays and on ours."""

import math
import os
import subprocess
import sys

import ndcl
import numpy as np
import pytest

FULL = os.environ.get("NDCL_TEST_FULL") == "1"


def expressions(quick, slow):
    """The cases in texts that separate them by semicolons and lines."""
    cases = map(str.strip, (quick + slow * FULL).replace("\n", ";").split(";"))
    return [case for case in cases if case]


def python(text, **options):
    command = [sys.executable, "-c", text]
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def counting(shape, dtype=np.float32):
    """Distinct elements, so that one in the wrong place shows."""
    return np.arange(1, math.prod(shape) + 1, dtype=dtype).reshape(shape)


def assert_same(ours, expected, rtol=0):
    if isinstance(expected, (tuple, list)):
        for pair in zip(ours, expected, strict=True):
            assert_same(*pair, rtol)
        return
    assert isinstance(ours, ndcl.ndarray)
    expected = np.asarray(expected)
    assert (ours.shape, ours.dtype) == (expected.shape, expected.dtype)
    scale = np.max(np.abs(expected[np.isfinite(expected)]), initial=0) if rtol else 0
    np.testing.assert_allclose(np.asarray(ours), expected, rtol=rtol, atol=rtol * scale)


def compare(code, *hosts, rtol=0):
    """`code` takes a namespace and arrays. It must give what NumPy gives, or raise what it raises."""
    arrays = [ndcl.asarray(host) for host in hosts]
    try:
        with np.errstate(all="ignore"):
            expected = code(np, *(host.copy() for host in hosts))
    except (IndexError, ValueError, TypeError, OverflowError) as error:
        kind = next(k for k in type(error).__mro__ if not k.__name__.startswith(("_", "UFunc")))
        with pytest.raises(kind):
            np.asarray(code(ndcl, *arrays))
    else:
        assert_same(code(ndcl, *arrays), expected, rtol)
