import numpy as np
import pytest
from arrays import ramp

RANDOM = np.random.default_rng(2)

ARRAYS = [
    ramp(2, 3, 4, dtype="i2") - 7,
    ramp(1000, dtype="u8"),
    ramp(1001, dtype="i4"),
    ramp(7, 6, 30) / 4,
    ramp(3, 0),
    ramp(2, 2) > 0,
    np.array([True, True]),
    np.array([-(2**63), 2**63 - 1]),
    np.array([0.1, -0.0, 99.125, np.nan, -np.inf], "f4"),
    np.array([np.nan, np.inf]),
    np.array([1e-4, 2e-4]),
    np.array([1e-5, 1.5, np.nan]),
    np.array([1e100, -1 / 3, 0]),
    np.array([99999992, 33554432], "f4"),
    np.array([0.1, 2.5, 3.14], "f2"),
    np.array([6e-8, 65504], "f2"),
    np.array([1 + 2j, -0.25 - 1.125j, complex(np.nan, np.inf)], "c8"),
    np.array([1e10 + 1j, 3.5j]),
    *(RANDOM.normal(size=(40, 50)).astype(dtype) for dtype in ["f2", "f4", "f8"]),
    *((10 ** RANDOM.uniform(-9, 9, (3, 11))).astype(dtype) for dtype in ["f4", "f8"]),
    *map(np.float64, [3, 1 / 3, -1e16, 1.5e-7, np.nan]),
    *map(np.complex128, [1 - 2.5j, 2j]),
    np.float32(0.1),
    np.int8(-128),
    np.bool_(True),
]


@pytest.mark.parametrize("array", ARRAYS, ids=lambda a: f"{a.dtype}{a.shape}")
def test_an_array_prints_as_in_numpy(ndcl, array):
    np.save("in.npy", array)
    # NumPy 2.3 lowered the size from which f16 and f32 have exponents.
    legacy = "2.2" if np.lib.NumpyVersion(np.__version__) >= "2.3.0" else False
    with np.printoptions(legacy=legacy):
        assert ndcl("run", "in.npy") == str(array) + "\n"
