"""The command keeps every digit of a 64-bit integer, however it is spelled."""

import numpy as np
import pytest


@pytest.mark.parametrize(
    ("test", "index"),
    [
        ("eq,9223372036854775806", 2),
        ("eq,9.223372036854775807e18", 3),
        ("eq,0x7ffffffffffffffe", 2),
        ("eq,-92233720368547758070e-1", 1),
    ],
)
def test_a_threshold_is_exact(ndcl, test, index):
    ends = np.array([-(2**63), 1 - 2**63, 2**63 - 2, 2**63 - 1])
    assert ndcl.array(ends, f"find-first=0,{test}") == index
