"""The peers' side of `ndcl bench algorithms`: inputs like the bench's, and each library's calls."""

from __future__ import annotations

import functools
import math
import operator
import os
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from comparison.libraries import Call, NotComparable, NumPy
from comparison.workload import Array, Line

TOP = 50
BINS, MANY_BINS, LOW, HIGH = 256, 20000, -4, 4
UNEVEN_EDGES = np.linspace(LOW, HIGH, BINS + 1, dtype="f4") ** 3 / HIGH**2
# Longer than TOP, and odd, since PyTorch's median of an even count is the lower middle element.
MINIATURE = 101
SAME_CALL = {"top.flat": "top.rows", "median.tiny": "median.rows", "median.long": "median.rows"}
TYPED = ("apply.", "reduce.")  # These have inputs of any type.
FFTS = ("fft.", "rfft.")
PERIOD = 65521
SPECIAL_FUNCTIONS = {
    "numpy": "scipy.special",
    "cupy": "cupyx.scipy.special",
    "torch": "torch.special",
    "jax": "jax.scipy.special",
    "ndcl": "ndcl",
}

Calls = dict[str, Callable[..., Any]]


@functools.cache
def normal_pool(size: int) -> Array:
    return np.random.default_rng(0).standard_normal(size, dtype=np.float32)


def periodic(type_name: str, shape: list[int]) -> Array:
    """From 1 to 100, or for floats a sixteenth of that."""
    dtype = np.dtype(f"{type_name[0]}{int(type_name[1:]) // 8}")
    whole = np.random.default_rng(0).integers(1, 101, PERIOD)
    return np.resize((whole / 16 if dtype.kind == "f" else whole).astype(dtype), shape)


def host_inputs(line: Line, pool_size: int) -> list[Array]:
    """Normal values are slow to draw, so all inputs take theirs from one pool."""
    generator = np.random.default_rng(1)
    inputs: list[Array] = []
    for recipe in line["inputs"]:
        shape = recipe["shape"]
        if line["algorithm"].startswith(TYPED):
            values = periodic(recipe["type"], shape)
        elif recipe["type"] == "c64":
            values = normal_pool(pool_size)[: 2 * math.prod(shape)].view("c8").reshape(shape)
        elif "below" in recipe:
            values = generator.integers(recipe["below"], size=shape)
        elif "density" in recipe:
            values = generator.integers(2**16, size=shape, dtype="u2") < int(
                recipe["density"] * 2**16
            )
        else:
            values = normal_pool(pool_size)[: math.prod(shape)].reshape(shape)
        if line["algorithm"] == "program.prices":
            values = np.roll(abs(values), len(inputs)) + 1
        is_sorted = recipe["pattern"] == "sorted"
        inputs.append(np.sort(values, None).reshape(shape) if is_sorted else values)
    return inputs


def largest_normal_input(lines: list[Line]) -> int:
    recipes = [recipe for line in lines for recipe in line.get("inputs", ())]
    parts = {"f32": 1, "c64": 2}
    return max((parts.get(r["type"], 0) * math.prod(r["shape"]) for r in recipes), default=0)


def miniature(line: Line) -> Line:
    recipes = [r | {"shape": [MINIATURE if n > 1 else 1 for n in r["shape"]]} for r in line["inputs"]]
    return line | {"inputs": [r | {"below": MINIATURE} if "below" in r else r for r in recipes]}


def numpy_calls(xp: Any, rows: int) -> Calls:
    """The arguments are in the order of the bench's inputs."""

    def add_at(x: Array, indices: Array) -> Array:
        sums = xp.zeros((rows, *x.shape[1:]), x.dtype)
        xp.add.at(sums, indices, x)
        return sums

    def put(x: Array, indices: Array) -> Array:
        result: Array = xp.zeros_like(x)
        result[indices] = x
        return result

    return {
        "sort": lambda x: xp.sort(x, -1),
        "sort.columns": lambda x: xp.sort(x, 0),
        "argsort.flat": lambda x: xp.argsort(x, kind="stable"),
        "top.rows": lambda x: xp.argpartition(x, -TOP, -1)[..., -TOP:],
        "median.columns": lambda x: xp.median(x, 0),
        "median.flat": xp.median,
        "median.rows": lambda x: xp.median(x, 1),
        "unique": lambda x: xp.unique(x, return_counts=True),
        "searchsorted": xp.searchsorted,
        "take.rows": lambda x, indices: x[indices],
        "take.random": lambda x, indices: x[indices],
        "take.along": lambda x, indices: xp.take_along_axis(x, indices, 1),
        "mask.half": lambda x, mask: x[mask],
        "mask.rows": lambda x, mask: x[mask],
        "mask.points": lambda x, mask: x[mask],
        "nonzero.sparse": xp.nonzero,
        "nonzero.half": xp.nonzero,
        "isin": xp.isin,
        "put.rows": put,
        "put.random": put,
        "add_at.rows": add_at,
        "add_at.random": add_at,
        "histogram": lambda x: xp.histogram(x, BINS, (LOW, HIGH))[0],
        "histogram.many": lambda x: xp.histogram(x, MANY_BINS, (LOW, HIGH))[0],
        "histogram.edges": lambda x: xp.histogram(x, xp.asarray(UNEVEN_EDGES))[0],
        "histogram.weights": lambda x, w: xp.histogram(x, BINS, (LOW, HIGH), weights=w)[0],
        "pad.constant": lambda x: xp.pad(x, 1),
        "pad.reflect": lambda x: xp.pad(x, 1, "reflect"),
        "bincount": xp.bincount,
        "bincount.many": xp.bincount,
        "bincount.weights": lambda w, x: xp.bincount(x, w),
    }


def typed_calls(xp: Any) -> Calls:
    return {
        "apply.bytes": xp.multiply,
        "apply.doubles": xp.add,
        "apply.small": operator.add,
        "apply.outer": xp.add,
        "apply.rows": xp.add,
        "apply.channels": xp.multiply,
        "apply.square": lambda x: x**2,
        "apply.root": lambda x: x**0.5,
        "apply.halves": xp.exp,
        "apply.sine": xp.sin,
        "reduce.bytes": lambda x: x.sum(1),
        "reduce.shorts": lambda x: xp.amax(x, 1),
        "reduce.pixels": lambda x: x.mean(1, dtype=xp.float64),
        "reduce.planes": lambda x: x.sum((0, 2)),
    }


def fft_calls(library: NumPy) -> Calls:
    """On the host, that is SciPy's, with a worker for each core."""
    on_host = library.module == "numpy"
    if on_host and not find_spec("scipy"):
        raise NotComparable
    fft = import_module("scipy.fft") if on_host else library.xp.fft
    options = {"workers": len(os.sched_getaffinity(0))} if on_host else {}
    rows = ("fft.4096", "fft.1000", "fft.1000.fixed", "fft.32768", "fft.prime")
    return dict.fromkeys(rows, functools.partial(fft.fft, **options)) | {
        "fft.columns": lambda x: fft.fft(x, None, 0, **options),
        "fft.plane": functools.partial(fft.fft2, **options),
        "rfft.cube": functools.partial(fft.rfftn, **options),
    }


def program_calls(xp: Any, erf: Callable[[Array], Array]) -> Calls:
    """Each library runs the same text."""

    def normal_cdf(d: Array) -> Array:
        return 0.5 + 0.5 * erf(d * 0.70710678)

    def prices(spot: Array, strike: Array, years: Array) -> Array:
        d1 = (xp.log(spot / strike) + 0.065 * years) / (0.3 * xp.sqrt(years))
        d2 = d1 - 0.3 * xp.sqrt(years)
        return spot * normal_cdf(d1) - strike * xp.exp(-0.02 * years) * normal_cdf(d2)

    def heat(u: Array) -> Array:
        centre = u[1:-1, 1:-1]
        return centre + 0.1 * (u[2:, 1:-1] + u[:-2, 1:-1] + u[1:-1, 2:] + u[1:-1, :-2] - 4 * centre)

    def softmax(x: Array) -> Array:
        e = xp.exp(x - xp.amax(x, 1)[:, None])
        return e / e.sum(1)[:, None]

    def updates(u: Array, x: Array) -> Array:
        for weight in (0.1, 0.2, 0.3, 0.4):
            u = u + weight * x
        return u

    return {
        "program.prices": prices,
        "program.heat": heat,
        "program.softmax": softmax,
        "program.zscore": lambda x: (x - x.mean(0)) / x.std(0),
        "program.nearest": lambda x, centres: ((x[:, None] - centres) ** 2).sum(2).argmin(1),
        "program.updates.small": updates,
    }


def torch_calls(torch: Any, rows: int) -> Calls:
    return {
        "sort": lambda x: x.sort(-1).values,
        "sort.columns": lambda x: x.sort(0).values,
        "argsort.flat": lambda x: torch.argsort(x, stable=True),
        "top.rows": lambda x: x.topk(TOP).indices,
        "median.columns": lambda x: x.median(0).values,
        "median.rows": lambda x: x.median(1).values,
        "take.along": lambda x, indices: x.gather(1, indices),
        "nonzero.sparse": lambda mask: torch.nonzero(mask, as_tuple=True),
        "nonzero.half": lambda mask: torch.nonzero(mask, as_tuple=True),
        "add_at.rows": lambda x, indices: x.new_zeros((rows, x.shape[1])).index_add_(0, indices, x),
        "add_at.random": lambda x, indices: x.new_zeros(rows).index_add_(0, indices, x),
        "histogram": lambda x: x.histc(BINS, LOW, HIGH),
        "histogram.many": lambda x: x.histc(MANY_BINS, LOW, HIGH),
        "program.zscore": lambda x: (x - x.mean(0)) / x.std(0, correction=0),
    }


def jax_calls(jax: Any, rows: int) -> Calls:
    return {
        "argsort.flat": lambda x: jax.numpy.argsort(x, stable=True),
        "top.rows": lambda x: jax.lax.top_k(x, TOP),
        "add_at.rows": lambda x, i: jax.numpy.zeros((rows, x.shape[1]), x.dtype).at[i].add(x),
        "add_at.random": lambda x, i: jax.numpy.zeros(rows, x.dtype).at[i].add(x),
        "put.rows": lambda x, i: jax.numpy.zeros_like(x).at[i].set(x),
        "put.random": lambda x, i: jax.numpy.zeros_like(x).at[i].set(x),
    }


def prepare_algorithm(library: NumPy, line: Line) -> Call:
    """The workload as a function of the list of its inputs."""
    name, rows = line["algorithm"], line["inputs"][-1].get("below", 0)
    name = "sort" if name in ("sort.flat", "sort.rows", "sort.short", "sort.long") else name
    name = SAME_CALL.get(name, name)
    special = functools.cache(lambda: import_module(SPECIAL_FUNCTIONS[library.module]))
    calls = numpy_calls(library.xp, rows) | typed_calls(library.xp)
    calls |= program_calls(library.xp, lambda x: special().erf(x))
    if name.startswith(FFTS):
        calls |= fft_calls(library)
    if name == "program.prices" and library.module == "numpy" and not find_spec("scipy"):
        raise NotComparable  # NumPy has no erf.
    if name not in calls:
        raise NotComparable
    if library.module == "cupy":
        calls["argsort.flat"] = library.xp.argsort  # It is always stable.
    if library.module == "ndcl":
        calls["top.rows"] = lambda x: library.xp.top_k(x, TOP)
    if library.module == "torch":
        if name in ("histogram.edges", "histogram.weights"):
            raise NotComparable  # It has these only for the CPU.
        calls |= torch_calls(library.xp, rows)
    call = calls[name]
    if library.module == "ndcl" and name.startswith("program."):
        call = library.xp.fuse(call)
    if library.module == "jax":
        if name.startswith(("unique", "mask.", "nonzero.")):
            raise NotComparable  # A jitted function's shapes cannot depend on the data.
        jax = import_module("jax")
        call = jax.jit(jax_calls(jax, rows).get(name, call))
    return lambda inputs: call(*inputs)


def agrees_with_numpy(library: NumPy, line: Line) -> bool:
    """On a miniature of the inputs, since NumPy would take minutes over the whole."""
    small = miniature(line)
    inputs = host_inputs(small, largest_normal_input([small]))

    def last_result(peer: NumPy) -> Array:
        result = prepare_algorithm(peer, small)([peer.upload(host) for host in inputs])
        last = peer.download(result[-1] if isinstance(result, tuple | list) else result)
        return np.sort(last) if line["algorithm"].startswith("top.") else last

    if line["algorithm"].startswith("put."):
        # Where an index repeats, the other libraries write any one of its values.
        inputs[1] = np.arange(MINIATURE)[::-1].copy()
    found, expected = last_result(library), last_result(NumPy(on_gpu=False))
    relative = 2e-3 if line["algorithm"].startswith(TYPED) else 0  # f16 has 11 bits.
    absolute = 1e-2 if line["algorithm"].startswith(FFTS) else 1e-4  # Those sum up to 10^6 terms.
    return found.shape == expected.shape and bool(np.allclose(found, expected, relative, absolute))
