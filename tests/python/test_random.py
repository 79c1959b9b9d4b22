import pickle

import ndcl
import numpy as np
import pytest
from comparing import FULL

QUICK = [("uniform", (2, 5), {"dtype": np.float32}, 3.5, 0.75)]
SLOW = [("normal", (2, 5), {}, 2, 25), ("integers", (1, 7), {}, 3.5, 35 / 12)]
CASES = QUICK + SLOW * FULL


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


@pytest.mark.skipif(not FULL, reason="needs --full")
def test_a_choice_follows_its_probabilities_and_repeats_only_if_asked():
    generator, p = ndcl.random.default_rng(7), [0.1, 0, 0.6, 0.3]
    counts = np.bincount(np.asarray(generator.choice(4, 100_000, p=p)))
    assert counts / 100_000 == pytest.approx(p, abs=0.01) and counts[1] == 0
    assert sorted(generator.choice([5, 6, 7, 8], 3, False, p).tolist()) == [5, 7, 8]
    firsts = [generator.choice(4, 2, False, p)[0].item() for _ in range(1000)]
    assert np.bincount(firsts) / 1000 == pytest.approx(p, abs=0.06)
    assert len(set(generator.choice(50, (5, 8), replace=False).ravel().tolist())) == 40
    with pytest.raises(ValueError, match="add up to 1"):
        generator.choice(2, p=[0.5, 0.6])
