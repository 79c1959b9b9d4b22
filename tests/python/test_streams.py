import functools
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import ndcl
import numpy as np
import pytest
from comparing import assert_same, counting, python

SLOW_COPY = (
    "out f32 z, in f32 x, i64 rounds",
    "float y = x; for (long i = 0; i < rounds; i++) y = y * 0.5f + 1; z = y == 2 ? x : -1;",
)
slow_copy = ndcl.MapKernel(*SLOW_COPY)
SOME_MS = 2_000_000
# Devices differ in speed, so the work grows until it outlasts the alarms.
GROWING = 16 * SOME_MS * 4 ** np.arange(4)
HOST = counting((1,))


def test_a_block_follows_the_calls_before_it_and_precedes_those_after_it():
    first, second, inner = ndcl.Stream(), ndcl.Stream(), ndcl.Stream()
    for turn in range(3):
        x = slow_copy(ndcl.asarray(HOST + turn), SOME_MS)
        with first:
            y = slow_copy(x + 1, SOME_MS)
        with second, inner:
            z = slow_copy(ndcl.fuse(lambda x: x + 1 + 1)(x), 3 * SOME_MS)
        assert_same(y + z, 2 * (HOST + turn) + 3)


def test_a_stream_continues_after_an_event_of_another():
    first, second = ndcl.Stream(), ndcl.Stream()
    with first:
        start = ndcl.Event(timed=True)
        x = slow_copy(HOST + 20, SOME_MS)
    end = ndcl.Event(first, timed=True)
    second.continue_after(end)
    with second:
        assert_same(x + 1, HOST + 21)
    assert end.is_done()
    assert end.ms_since(start) > 0
    with pytest.raises(ValueError, match="not timed"):
        ndcl.Event().ms_since(start)


def test_results_from_the_streams_of_other_threads_are_ready_when_used():
    def work(value):
        with ndcl.Stream():
            return slow_copy(HOST + value, SOME_MS)

    with ThreadPoolExecutor(3) as pool:
        assert_same(list(pool.map(work, range(30, 36))), [HOST + n for n in range(30, 36)])


def test_exit_is_clean_inside_and_after_a_block():
    python(f"""
import ndcl
slow_copy, x = ndcl.MapKernel(*{SLOW_COPY}), ndcl.ones(1, "f4")
with ndcl.Stream():
    slow_copy(x, {SOME_MS})
ndcl.Stream().__enter__()
slow_copy(x, {SOME_MS})
""")


def queue_many(x):
    for _ in range(10_000):
        x + 1


@pytest.fixture
def alarm_is_ctrl_c():
    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, earlier)


def is_interrupted_early(wait, x, end):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        wait(x)
        time.sleep(1)
    except KeyboardInterrupt:
        pass
    if end is None:
        end = ndcl.Event()
        time.sleep(0.01)  # For the event itself to pass.
    return not end.is_done()


def test_ctrl_c_interrupts_each_kind_of_wait_and_the_work_goes_on(alarm_is_ctrl_c):
    waits = [
        lambda x: x.device.wait(),
        lambda x: ndcl.Event().wait(),
        np.asarray,
        ndcl.nonzero,
        lambda x: x + HOST,
        lambda x: ndcl.asarray(HOST),
        queue_many,
    ]
    for rounds in GROWING:
        x = slow_copy(HOST, int(rounds))
        end = ndcl.Event()
        waits = [wait for wait in waits if not is_interrupted_early(wait, x, end)]
        assert_same(x, HOST)
        if not waits:
            break
    assert waits == []


@pytest.mark.parametrize("wait", [np.asarray, lambda x: x.device.wait()])
def test_ctrl_c_interrupts_a_wait_for_work_that_a_fused_function_held_back(alarm_is_ctrl_c, wait):
    x, fused = ndcl.asarray(HOST), ndcl.fuse(lambda x, rounds: wait(slow_copy(x, rounds)))
    fused(x, 1)
    calls = (functools.partial(fused, rounds=int(rounds)) for rounds in GROWING)
    assert any(is_interrupted_early(call, x, None) for call in calls)
    x.device.wait()
