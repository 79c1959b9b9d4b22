import inspect
import math
import operator
import pickle

import ndcl
import numpy as np
import pytest
from comparing import FULL, assert_same, compare, counting, expressions
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

SAMPLE = np.random.default_rng(1).integers(-5, 6, (2, 3, 4)).astype(np.float32)

# Each is run on SAMPLE. These need few programs, so a quick run has them all.
QUICK = """
xp.reshape(x, (4, -1)); x.T.reshape(6, 4); x.reshape(5, -1); xp.reshape(x.T, -1, copy=False)
x.mT; x.transpose(1, 0, 2); xp.transpose(x); xp.moveaxis(x, 0, -1); xp.moveaxis(x, 3, 0)
xp.swapaxes(x, 0, -1); xp.flip(x); xp.flip(x, (0, -1)); xp.rot90(x, -3, (1, 2)); x.flatten()
xp.expand_dims(x, (0, -1)); xp.expand_dims(x, 5); x[:1].squeeze(); xp.squeeze(x, 1)
x.diagonal(1, 1, 2); xp.broadcast_to(x, (5, 2, 3, 4)); xp.broadcast_arrays(x, x[0, 0])
xp.unstack(x, axis=1); xp.concat([x, x[:1]]); xp.concat([x, x], axis=None); xp.concat([])
xp.stack([x] * 5, -1); xp.stack([x, x[0]]); xp.roll(x, 5); xp.roll(x, (1, -2), (0, 2))
xp.tile(x, (2, 1)); xp.repeat(x, 2); xp.repeat(x, [3], 1); xp.pad(x, 2, constant_values=7)
xp.pad(x, ((0, 1), (2, 0), (1, 1)), "reflect"); xp.meshgrid(x[0, 0], x[0, :, 0], x[:, 0, 0])
xp.take(x, [3, -1]); xp.take(x, 1, 1); xp.take(x, [9], 1); xp.full((2, 3), 1.5, xp.float32)
xp.zeros_like(x); xp.ones_like(x, shape=5); xp.zeros(-1); xp.zeros((1,) * 3, xp.float32)
xp.asarray(x, copy=False); xp.asarray(x, xp.int8, copy=False); xp.asarray([[1, 2.5]])
x + 1; 1 + x; x + x[0, 0]; x + [1, 2, 3]; x + 2**70; x + np.float32(1); SAMPLE + x; x + None
xp.add(x, x, out=x[::-1]); xp.add(x, x, out=x[0]); xp.diff(x, 2, 1, prepend=x[:, :1]); ~x
x.sum(); x.sum((0, -1), keepdims=True); x.sum(3); x.sum((1, 1)); xp.sum(x, 0, out=x[0])
x[:0].max(); xp.sort(x); xp.sort(x, None); xp.sort(x, 4); x @ x.mT; x @ x
xp.tensordot(x, x.T, 1); xp.tensordot(x, x, ([0, 2], [0, 2])); xp.vecdot(x, x[0], axis=-2)
xp.einsum("ijk,lmk", x, x); xp.einsum("...j,...j->...", x, x[0]); xp.einsum("iij->ji", x[:, 1:])
xp.einsum("ijk->j", x); xp.einsum("ij,kj,kl", x[0], x[1], x[0]); xp.einsum("ij,ij->j", x[0], x[1, :1])
xp.einsum("ij", x); xp.einsum("iij", x); xp.einsum("...k->k", x); xp.einsum("ijk,k->kk", x, x[0, 0])
xp.hstack([x, x]); xp.hstack([x[0, 0], x[0, 0, 0]]); xp.vstack([x[0, 0], x[1]]); x.dot(x[0].T)
xp.dot(x, x[0, 0]); xp.asarray([np.ndim(x), np.size(x), np.size(x, 1), *np.shape(x)])
x[np.zeros(0, bool)]; x[:, np.zeros((3, 0), bool)]; x[np.zeros((1, 0), bool)]; x[False]
xp.fft.fftshift(x); xp.fft.ifftshift(x, 1); xp.fft.fft(x, 0); xp.fft.fft(x, norm="none")
xp.flipud(x); xp.fliplr(x); xp.fliplr(x[0, 0]); xp.array(x); xp.add.reduce(x); np.add.reduce(x, None)
x.reshape(4, 6, order="F"); x.flatten("F"); xp.array([], "f4", ndmin=2); xp.zeros_like(x, order="C")
xp.ascontiguousarray(x[:, ::2]); xp.asarray(xp.ascontiguousarray(x.T).strides); x.astype(int, casting="safe")
xp.split(x, 2, 2); xp.split(x, 3); xp.array_split(x, 3, -1); xp.split(x, [1, 9], 1); xp.array_split(x, 0)
xp.column_stack([x[0], x[0, :, 0]]); xp.append(x, x[0]); xp.atleast_2d(x[0, 0], x); xp.atleast_1d(x[0, 0, 0])
xp.diag(x[0], 1); xp.diag(x[0, 0], -2); xp.diag(x); xp.trace(x, 1, 1, 2); xp.partition(x, 4); xp.average(x, None, x[0])
pow(x, 2, 3); x ** "a"; -xp.asarray([True]); xp.asarray([2]).__ipow__(-1); x[1, 2][-1]; x[()]; x[2]
list(reversed(x)); x.reshape(xp.asarray([4, -1])); x.reshape(xp.asarray(24)); x.sum(np.asarray(1))
xp.asarray([2]) ** -1; xp.power(xp.asarray([2]), np.int8(-1)); xp.convolve(x, x); xp.bincount(x)
xp.asarray(np.uint8([1])) + 300; xp.asarray(np.uint8([1])) + 2**64; xp.zeros(2, "U1") + 1
"""
SLOW = """
x - 1; 1 - x; x * x; x / 2; 7 // x; x % 3; x**2; -x; +x; abs(x); x < 1; x >= x[0]; x == 2; 2 != x
x + np.float64(1); xp.add(x, 1, dtype=xp.float64); x.astype(int) << 2; 5 ^ x.astype(xp.int8)
xp.asarray(np.uint64([1])) + 2**63; xp.asarray(np.uint8([1])) < 300; xp.asarray([1]) < 2**70
xp.where(x > 0, x, 0.5); xp.where(x); x.clip(-1, 2); x.clip(None, 2); xp.clip(x, min=x[0]); x.clip()
(x / 2).round(); (x * 1j).imag; (x + 1j).real; (x + 1j).conj(); xp.angle(x + 1j); x.real
x.prod(0); x.mean(1); x.var(ddof=1); xp.std(x, correction=1); x.min(1); x.argmax(); x.argmin(0)
x.any(0); x.all(); xp.count_nonzero(x, 1); xp.nanmean(x / x, 2); xp.nansum(x / x); xp.nanvar(x)
xp.nanargmax(x / x, 1); xp.nanargmin(x * xp.nan); xp.einsum("i,j", x[0, 0], x[1, 1].astype(int))
divmod(x, 2); (x / 3).round(1); (x * 7).astype(int).round(-1); x.astype(int) / 2**70; np.amax(x)
xp.isclose(x / x, 1 + x * 3e-6, equal_nan=True); xp.isclose(1 / x, 1 / x); xp.isclose(x, 1, 0.5)
xp.asarray([np.allclose(x, x + 1e-9), np.allclose(x, 2), np.array_equal(x, x), np.array_equal(x, 1)])
xp.eye(2, k=2**63); xp.full(2, 2**63); xp.linspace(-1, 5, 5, dtype=int); xp.linspace(np.float32(0), 1, 3)
xp.median(x, 1); xp.quantile(x, 0.3); xp.quantile(x, [0.1, 0.9], 2, method="lower")
x.cumsum(); x.cumprod(1); xp.cumulative_sum(x, axis=1, include_initial=True); xp.cumulative_sum(x)
x.argsort(stable=True); xp.take_along_axis(x, xp.argsort(x, stable=True), -1); xp.nonzero(x)
xp.unique(x); xp.unique_all(x); xp.unique_counts(x); xp.isin(x, [1, 2], invert=True)
xp.searchsorted(xp.sort(x, None), x, "right"); xp.tril(x, 1); xp.triu(x); xp.repeat(x, [1, 0, 2], 1)
xp.arange(5); xp.arange(1, 2, 0.25); xp.arange(9, 0, -2, xp.int8); xp.linspace(0, 1, 5, False)
xp.linspace(0, 1j, 3); xp.eye(2, 3, k=1); xp.full(2, True); xp.ones(3); xp.full_like(x, 2, int)
xp.fft.fft(x, 5); xp.fft.ifft(x, axis=0, norm="ortho"); xp.fft.rfftn(x); xp.fft.irfft(x, 7)
xp.fft.fftn(x, (2, 5), (0, 2)); xp.fft.irfftn(x); xp.fft.hfft(x); xp.fft.ihfft(x, norm="forward")
x ** -1; 2**x; xp.nan_to_num(x / 0, nan=2); xp.nan_to_num(1j / x, posinf=3); xp.nanprod(x / x * 2, 1)
xp.nancumsum(x / x); xp.nancumprod(x / x * 2, 2); xp.percentile(x, 30); xp.nanpercentile(x, [5, 50], 1)
xp.average(x); xp.average(x, 2, x[0, 0] ** 2); xp.average(x, weights=x * x, keepdims=True)
xp.histogram(x); xp.histogram(x, 3, (-1.1, 4)); xp.histogram(x, [0, 1, 5], weights=x); xp.histogram(x[:0])
xp.histogram(x, 4, density=True); xp.histogram(x.astype(int), 7); xp.histogram(x / x); xp.histogram(x, 0)
xp.bincount(abs(x[0, 0]).astype(int), minlength=9); xp.bincount(xp.asarray([1, 3, 1]), x[0, :, 0])
xp.bincount(xp.asarray([-1])); xp.argwhere(x); xp.argwhere(x[0, 0, 0]); xp.flatnonzero(x); xp.outer(x, x[0])
xp.take(x, [9, -1], 1, mode="clip"); xp.take(x, [9, -5], 1, mode="wrap"); xp.maximum.accumulate(x, 2)
np.multiply.reduce(x, 1); xp.minimum.reduce(x, (0, 2), keepdims=True); np.add.accumulate(x)
[xp.convolve(x.ravel()[:n], x[0, 0], m) for n in (1, 2, 3, 4, 7) for m in ("full", "same", "valid")]
[xp.correlate(x.ravel()[:n], x[1, 0] + 1j, m) for n in (1, 2, 3, 4, 7) for m in ("full", "same", "valid")]
xp.average(x, (2, 0), x[:, 0].T ** 2); xp.average(x[0], (1, 0), x[0].T ** 2); xp.ptp(x, 1); xp.deg2rad(x)
xp.ravel_multi_index(xp.nonzero(x), x.shape); xp.ravel_multi_index(xp.nonzero(x), (2, 2, 2))
xp.degrees(x.astype(int)); xp.unravel_index(x.argmax(), x.shape); xp.unravel_index(x.astype(int), 9)
xp.gradient(x); xp.gradient(x, 0.5, axis=1, edge_order=2); xp.gradient(x, edge_order=2); xp.gradient(x / x, axis=2)
xp.gradient(x.astype(int), 2, [0, 1, 5, 6], axis=(1, 2), edge_order=2); xp.gradient(x, [1, 2, 4], axis=1)
xp.interp(x, [-3, 0, 1, 4], x[0, 0]); xp.interp(x / x * x, [0, 3], [1j, 2], -1, 7); xp.interp(x, [1], [2])
xp.digitize(x, [-1, 0, 3]); xp.digitize(x, [3, 0, -1], True); xp.digitize(x, [0, 2, 1]); xp.partition(x, [0, 1, 2, 3])
np.linalg.norm(x); xp.linalg.norm(x, "fro", (0, 2), True); [xp.linalg.norm(x, n, 1) for n in (0, 1, 3, xp.inf)]
xp.fft.fft2(x); xp.fft.irfft2(xp.fft.rfft2(x)); xp.isin(x, [1], True); xp.asarray(round(x.mean(), 2), "f4")
xp.convolve(xp.where(xp.arange(9999) == 5, xp.nan, 1), xp.ones(999)); (xp.copyto(x, 2), x)[1]; xp.copyto(x, 1j)
xp.fft.fftfreq(5, 0.5); xp.fft.rfftfreq(6); x == None; "a" != x; x < None; xp.power(x, 2, out=x[::-1])
x.astype(xp.int8) ** 2; x ** np.int64(2); xp.power(x > 0, 2); xp.power(x, 2, dtype=float); x.__ipow__(2)
x ** 2**70; x ** [2]; [2] ** x; x ** 0.5; x.conj(); ~(x > 0); abs(x * 1j)
"""
OPERATORS = "add sub mul truediv floordiv mod pow and or xor lshift rshift lt le eq ne gt ge"
UFUNCS = sorted(n for n in ndcl.__all__ if isinstance(getattr(np, n, None), np.ufunc))


@pytest.mark.parametrize("text", expressions(QUICK, SLOW))
def test_an_expression_gives_or_raises_what_numpy_does(text):
    compare(eval(f"lambda xp, x: {text}"), SAMPLE, rtol=1e-5)


@pytest.mark.parametrize("name", UFUNCS if FULL else UFUNCS[::25])
def test_a_ufunc_of_numpys_runs_ours(name):
    ufunc = getattr(np, name)
    is_bitwise = "f" not in "".join(ufunc.types)
    x = counting((3, 3), np.int32) if is_bitwise else counting((3, 3)) / 4 - 1
    compare(lambda xp, x: ufunc(*[x, x.T][: ufunc.nin]), x, rtol=1e-5)


@pytest.mark.parametrize("name", OPERATORS.split() if FULL else ["add", "lt"])
def test_an_operator_takes_each_kind_of_operand_on_either_side_and_in_place(name):
    plain = getattr(operator, f"__{name}__")
    in_place = getattr(operator, f"__i{name}__", plain)
    host = counting((2, 2), np.float32 if name in ("add", "lt") else np.int32)
    for other in 3, host.dtype.type(3), host.T, None:
        compare(lambda xp, x, y=other: plain(x, x[0] if y is None else y), host, rtol=1e-6)
        compare(lambda xp, x, y=other: plain(x[0] if y is None else y, x), host, rtol=1e-6)
        compare(lambda xp, x, y=other: (in_place(x[:], x[0] if y is None else y), x), host)


def test_what_numpy_lacks_agrees_with_its_definition():
    x = ndcl.asarray(SAMPLE)
    hits = SAMPLE > 3
    assert_same(ndcl.find_first(x, ">", 3, 2), np.where(hits.any(2), hits.argmax(2), -1))
    assert_same(ndcl.find_last(x), np.flatnonzero(SAMPLE)[-1])
    if FULL:
        order = SAMPLE.argsort(1, stable=True)[:, :2]
        smallest = ndcl.top_k(x, 2, axis=1, mode="smallest")
        assert_same(smallest, (np.take_along_axis(SAMPLE, order, 1), order))
        assert_same(ndcl.erf(x), np.vectorize(math.erf, "f")(SAMPLE), rtol=1e-6)


@given(hnp.array_shapes(min_dims=2, max_dims=4, min_side=0, max_side=5), st.data())
def test_moves_in_place_give_what_their_views_show(shape, data):
    order = data.draw(st.permutations(range(len(shape))))
    moves = {"flip": [order[:2]], "rot90": [data.draw(st.integers(-4, 4)), order[:2]]}
    held = ndcl.Device().memory_stats()["in_use"]
    for name, arguments in (moves | {"permute_dims": [order]}).items():
        x = ndcl.asarray(counting(shape))
        getattr(ndcl, f"{name}_in_place")(x, *arguments)
        assert_same(x, getattr(np, name)(counting(shape), *arguments))
    del x
    assert ndcl.Device().memory_stats()["in_use"] <= held


def test_a_turn_in_place_that_cannot_be_done_changes_nothing():
    x = ndcl.asarray(counting((3, 4)))
    with pytest.raises(ValueError, match="gaps"):
        ndcl.rot90_in_place(x[:, :2])
    with pytest.raises(TypeError, match="ndcl array"):
        ndcl.flip_in_place(counting((3,)))
    assert_same(x, counting((3, 4)))


@given(hnp.mutually_broadcastable_shapes(num_shapes=2, min_side=0, max_side=5), st.data())
def test_operators_broadcast_and_take_any_finite_or_special_value(shapes, data):
    x, y = (data.draw(hnp.arrays(np.float32, shape)) for shape in shapes.input_shapes)
    compare(lambda xp, x, y: x + y, x, y)


@given(hnp.array_shapes(min_dims=0, max_dims=4, min_side=0), st.booleans(), st.data())
def test_reductions_take_any_axes(shape, keepdims, data):
    axes = data.draw(st.none() | hnp.valid_tuple_axes(len(shape)))
    compare(lambda xp, x: x.sum(axes, keepdims=keepdims), counting(shape))


def test_every_public_function_has_a_docstring_and_can_be_pickled():
    public = [
        getattr(module, name)
        for module in (ndcl, ndcl.fft, ndcl.cache, ndcl.linalg)
        for name in module.__all__
    ]
    functions = [function for function in public if inspect.isfunction(function)]
    assert len(functions) > 100
    assert [function.__name__ for function in functions if not function.__doc__] == []
    for function in *functions, ndcl.add.reduce:
        assert pickle.loads(pickle.dumps(function)) is function
