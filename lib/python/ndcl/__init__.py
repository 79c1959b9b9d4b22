"""NumPy's arrays on any OpenCL device. docs/python.md is the manual."""

# ruff: noqa: F401, I001, RUF022
# fmt: off
from numpy import (
    bool, broadcast_shapes, complex64, complex128, e, float16, float32, float64, inf, int8, int16,
    int32, int64, isdtype, nan, newaxis, pi, uint8, uint16, uint32, uint64,
)

from . import _core, _ufuncs, cache, fft, lib, random
from ._array import ndarray
from ._comparing import allclose, array_equal, isclose, ndim, shape, size
from ._counting import bincount, histogram
from ._creation import (
    arange, empty, empty_like, eye, full, full_like, linspace, meshgrid, ones, ones_like, zeros,
    zeros_like,
)
from ._device import Device, fuse
from ._einsum import einsum
from ._elementwise import (
    abs, absolute, acos, acosh, add, angle, arccos, arccosh, arcsin, arcsinh, arctan, arctan2,
    arctanh, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_invert, bitwise_left_shift,
    bitwise_or, bitwise_right_shift, bitwise_xor, cbrt, ceil, clip, conj, conjugate, copysign, cos,
    cosh, divide, equal, erf, erfc, exp, exp2, expm1, floor, floor_divide, fmax, fmin, fmod,
    greater, greater_equal, hypot, imag, invert, isfinite, isinf, isnan, left_shift, less,
    less_equal, log, log10, log1p, log2, logaddexp, logical_and, logical_not, logical_or,
    logical_xor, maximum, minimum, mod, multiply, nan_to_num, negative, nextafter, not_equal,
    positive, pow, power, real, reciprocal, remainder, right_shift, rint, round, sign, signbit, sin,
    sinh, sqrt, square, subtract, tan, tanh, true_divide, trunc, where,
)
from ._exchange import asarray, astype, copy, from_dlpack, new_array as array
from ._in_place import flip_in_place, permute_dims_in_place, rot90_in_place
from ._indexing import argwhere, flatnonzero, nonzero, put_along_axis, take, take_along_axis
from ._kernels import MapKernel, RawKernel, ReductionKernel, SearchKernel
from ._products import convolve, correlate, dot, matmul, outer, tensordot, vecdot
from ._ranks import median, nanmedian, nanpercentile, nanquantile, percentile, quantile, top_k
from ._reductions import (
    all, amax, amin, any, argmax, argmin, average, count_nonzero, cumprod, cumsum, cumulative_prod,
    cumulative_sum, diff, find_first, find_last, max, mean, min, nanargmax, nanargmin, nancumprod,
    nancumsum, nanmax, nanmean, nanmin, nanprod, nanstd, nansum, nanvar, prod, std, sum, var,
)
from ._shapes import (
    broadcast_arrays, broadcast_to, concat, concatenate, diagonal, expand_dims, flip, fliplr,
    flipud, hstack, matrix_transpose, moveaxis, pad, permute_dims, ravel, repeat, reshape, roll,
    rot90, squeeze, stack, swapaxes, tile, transpose, tril, triu, unstack, vstack,
)
from ._sorting import (
    argsort, isin, searchsorted, sort, unique, unique_all, unique_counts, unique_inverse,
    unique_values,
)
from ._streams import Event, Stream
from ._types import __array_namespace_info__, can_cast, finfo, iinfo, result_type

__all__ = [
    "Device", "Event", "MapKernel", "RawKernel", "ReductionKernel", "SearchKernel", "Stream",
    "__array_namespace_info__", "abs", "absolute", "acos", "acosh", "add", "all", "allclose",
    "amax", "amin", "angle", "any", "arange", "arccos", "arccosh", "arcsin", "arcsinh", "arctan",
    "arctan2", "arctanh", "argmax", "argmin", "argsort", "argwhere", "array", "array_equal",
    "asarray", "asin", "asinh", "astype", "atan", "atan2", "atanh", "average", "bincount",
    "bitwise_and", "bitwise_invert", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift",
    "bitwise_xor", "bool", "broadcast_arrays", "broadcast_shapes", "broadcast_to", "cache",
    "can_cast", "cbrt", "ceil", "clip", "complex128", "complex64", "concat", "concatenate", "conj",
    "conjugate", "convolve", "copy", "copysign", "correlate", "cos", "cosh", "count_nonzero",
    "cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "diagonal", "diff", "divide", "dot",
    "e", "einsum", "empty", "empty_like", "equal", "erf", "erfc", "exp", "exp2", "expand_dims",
    "expm1", "eye", "fft", "find_first", "find_last", "finfo", "flatnonzero", "flip",
    "flip_in_place", "fliplr", "flipud", "float16", "float32", "float64", "floor", "floor_divide",
    "fmax", "fmin", "fmod", "from_dlpack", "full", "full_like", "fuse", "greater", "greater_equal",
    "histogram", "hstack", "hypot", "iinfo", "imag", "inf", "int16", "int32", "int64", "int8",
    "invert", "isclose", "isdtype", "isfinite", "isin", "isinf", "isnan", "left_shift", "less",
    "less_equal", "lib", "linspace", "log", "log10", "log1p", "log2", "logaddexp", "logical_and",
    "logical_not", "logical_or", "logical_xor", "matmul", "matrix_transpose", "max", "maximum",
    "mean", "median", "meshgrid", "min", "minimum", "mod", "moveaxis", "multiply", "nan",
    "nan_to_num", "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean",
    "nanmedian", "nanmin", "nanpercentile", "nanprod", "nanquantile", "nanstd", "nansum", "nanvar",
    "ndarray", "ndim", "negative", "newaxis", "nextafter", "nonzero", "not_equal", "ones",
    "ones_like", "outer", "pad", "percentile", "permute_dims", "permute_dims_in_place", "pi",
    "positive", "pow", "power", "prod", "put_along_axis", "quantile", "random", "ravel", "real",
    "reciprocal", "remainder", "repeat", "reshape", "result_type", "right_shift", "rint", "roll",
    "rot90", "rot90_in_place", "round", "searchsorted", "shape", "sign", "signbit", "sin", "sinh",
    "size", "sort", "sqrt", "square", "squeeze", "stack", "std", "subtract", "sum", "swapaxes",
    "take", "take_along_axis", "tan", "tanh", "tensordot", "tile", "top_k", "transpose", "tril",
    "triu", "true_divide", "trunc", "uint16", "uint32", "uint64", "uint8", "unique", "unique_all",
    "unique_counts", "unique_inverse", "unique_values", "unstack", "var", "vecdot", "vstack",
    "where", "zeros", "zeros_like",
]
# fmt: on

__version__ = _core.version
__array_api_version__ = "2025.12"
