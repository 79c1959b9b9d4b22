import os
import pickle

import ndcl
import numpy as np
import pytest

QUICK = [("uniform", (2, 5), {"dtype": np.float32}, 3.5, 0.75)]
SLOW = [("normal", (2, 5), {}, 2, 25), ("integers", (1, 7), {}, 3.5, 35 / 12)]
CASES = QUICK + SLOW * (os.environ.get("NDCL_TEST_FULL") == "1")


@pytest.mark.parametrize("name, bounds, options, mean, variance", CASES)
def test_draws_have_their_moments_advance_and_repeat_from_a_saved_state(
    name, bounds, options, mean, variance
):
    def draw(generator):
        return np.asarray(getattr(generator, name)(*bounds, (100, 1000), **options))

    generator = ndcl.random.default_rng(7)
    first = draw(generator)
    saved = pickle.loads(pickle.dumps(generator))
    second = draw(generator)
    assert (first.mean(), first.var()) == pytest.approx((mean, variance), rel=0.03)
    assert not np.array_equal(first, second)
    assert np.array_equal(draw(saved), second)
    assert np.array_equal(draw(ndcl.random.default_rng(7)), first)


def test_a_permutation_moves_whole_rows():
    rows = np.arange(100, dtype=np.float32).reshape(50, 2)
    shuffled = ndcl.random.default_rng(7).permutation(rows).tolist()
    assert shuffled != rows.tolist() == sorted(shuffled)
