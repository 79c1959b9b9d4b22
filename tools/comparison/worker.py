"""Measures one peer, in a process of its own, by the method of `ndcl bench`.

Reads the bench's lines as a JSON list, and prints a line for each as soon as it is known.
"""

from __future__ import annotations

import itertools
import json
import math
import statistics
import sys
import time

import numpy as np

from comparison.algorithms import (
    agrees_with_numpy,
    host_inputs,
    largest_normal_input,
    prepare_algorithm,
)
from comparison.libraries import LIBRARIES, Call, NotComparable, NumPy
from comparison.workload import TYPES, Array, Line, Workload, agrees, expected_sample

BATCH_SECONDS = 0.005
PATIENCE_SECONDS = 0.2
SLOW_MS = 30  # An algorithm that takes longer is timed only once.


def random_pool(size: int) -> Array:
    pool = np.random.default_rng(0).random(math.ceil(size / 4), dtype=np.float32)
    pool *= 2
    pool -= 1
    return pool


def median_ms(library: NumPy, call: Call, sources: list[Array]) -> float:
    turns = itertools.cycle(sources)
    per_call: list[float] = []
    calls, deadline = 1, time.perf_counter() + PATIENCE_SECONDS
    while len(per_call) < (3 if time.perf_counter() > deadline else 7):
        start = time.perf_counter()
        for _ in range(calls):
            result = call(next(turns))
        library.wait(result)
        elapsed = time.perf_counter() - start
        if elapsed < BATCH_SECONDS:
            calls = int(calls * 1.2 * BATCH_SECONDS / elapsed) + 1
        else:
            per_call.append(1e3 * elapsed / calls)
    return statistics.median(per_call)


def measure(library: NumPy, work: Workload, pool: Array) -> float:
    host = work.stored_in(pool)
    call = library.prepare(work, host)
    first = library.upload(host)
    copies = 0 if work.op.startswith("mix") else pool.nbytes // host.nbytes - 1
    sources = [first] + [library.duplicate(first) for _ in range(copies)]

    shape, indices, expected = expected_sample(work, host)
    result = call(first)
    if tuple(result.shape) != shape or not agrees(work, library.sample(result, indices), expected):
        raise ValueError("the result is wrong")
    return median_ms(library, call, sources)


def measure_product(library: NumPy, line: Line) -> float:
    """On small whole numbers, as in the bench. A factor with one row or column is a vector."""
    batch, rows, terms, columns = line["product"]
    generator = np.random.default_rng(0)
    a, b = (
        generator.integers(-3, 4, shape, "int8").astype(TYPES[line["type"]])
        for shape in ((batch, rows, terms), (batch, terms, columns))
    )
    exact = np.result_type(a.dtype, "f8")
    expected = np.dot(a[-1, -1].astype(exact), b[-1, :, -1].astype(exact)).astype(a.dtype)
    factors = [library.upload(host.squeeze()) for host in (a, b)]
    call = library.multiplier(line["type"])
    if library.sample(call(factors), np.array([batch * rows * columns - 1]))[0] != expected:
        raise ValueError("the result is wrong")
    return median_ms(library, call, [factors])


def measure_algorithm(library: NumPy, line: Line, pool_size: int) -> float:
    call = prepare_algorithm(library, line)
    if library.module != "numpy" and not agrees_with_numpy(library, line):
        raise ValueError("the result is wrong")
    inputs = [library.upload(host) for host in host_inputs(line, pool_size)]
    library.wait(call(inputs))  # The first call compiles and allocates.
    start = time.perf_counter()
    library.wait(call(inputs))
    once = 1e3 * (time.perf_counter() - start)
    return once if once > SLOW_MS else median_ms(library, call, [inputs])


def measure_first_reverse(library: NumPy, work: Workload, pool: Array) -> float:
    """The upload makes the context, which is thus left out."""
    host = work.stored_in(pool)
    stored = library.upload(host)
    library.wait(stored)
    start = time.perf_counter()
    library.wait(library.reverse(work, stored))
    elapsed = time.perf_counter() - start
    _, indices, expected = expected_sample(work, host)
    if not agrees(work, library.sample(stored, indices), expected):
        raise ValueError("the result is wrong")
    return 1e3 * elapsed


def main(peer: str, device_kind: str, mode: str) -> None:
    lines: list[Line] = json.load(sys.stdin)
    library = LIBRARIES[peer](device_kind == "gpu")
    sizes = [Workload.from_line(line).stored_bytes for line in lines if "op" in line]
    pool = random_pool(max(sizes, default=0))
    method = measure_first_reverse if mode == "first" else measure
    for line in lines:
        outcome: Line = {"name": line["name"], "version": library.version}
        try:
            if "product" in line:
                outcome["ms"] = measure_product(library, line)
            elif "algorithm" in line:
                outcome["ms"] = measure_algorithm(library, line, largest_normal_input(lines))
            else:
                outcome["ms"] = method(library, Workload.from_line(line), pool)
        except NotComparable:
            continue
        except Exception as error:  # noqa: BLE001 (one workload's failure must not lose the rest)
            outcome["error"] = f"{type(error).__name__}: {error}"
        print(json.dumps(outcome), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
