"""NumPy's arrays on any OpenCL device. docs/python.md is the manual."""

# ruff: noqa: I001, RUF022
# fmt: off
from numpy import (
    bool, broadcast_shapes, complex64, complex128, e, float16, float32, float64, inf, int8, int16,
    int32, int64, isdtype, nan, newaxis, pi, uint8, uint16, uint32, uint64,
)

from . import _core, fft, lib, random
from ._array import ndarray
from ._comparing import allclose, array_equal, isclose, ndim, shape, size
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
    cosh, divide, equal, exp, exp2, expm1, floor, floor_divide, fmax, fmin, fmod, greater,
    greater_equal, hypot, imag, invert, isfinite, isinf, isnan, left_shift, less, less_equal, log,
    log10, log1p, log2, logaddexp, logical_and, logical_not, logical_or, logical_xor, maximum,
    minimum, mod, multiply, negative, nextafter, not_equal, positive, pow, power, real, reciprocal,
    remainder, right_shift, rint, round, sign, signbit, sin, sinh, sqrt, square, subtract, tan,
    tanh, true_divide, trunc, where,
)
from ._exchange import asarray, astype, copy, from_dlpack
from ._indexing import nonzero, take, take_along_axis
from ._products import dot, matmul, tensordot, vecdot
from ._reductions import (
    all, amax, amin, any, argmax, argmin, count_nonzero, cumprod, cumsum, cumulative_prod,
    cumulative_sum, diff, max, mean, median, min, nanargmax, nanargmin, nanmax, nanmean, nanmedian,
    nanmin, nanquantile, nanstd, nansum, nanvar, prod, quantile, std, sum, var,
)
from ._shapes import (
    broadcast_arrays, broadcast_to, concat, concatenate, diagonal, expand_dims, flip, hstack,
    matrix_transpose, moveaxis, pad, permute_dims, ravel, repeat, reshape, roll, rot90, squeeze,
    stack, swapaxes, tile, transpose, tril, triu, unstack, vstack,
)
from ._sorting import (
    argsort, isin, searchsorted, sort, unique, unique_all, unique_counts, unique_inverse,
    unique_values,
)
from ._types import __array_namespace_info__, can_cast, finfo, iinfo, result_type

__all__ = [
    "Device", "__array_namespace_info__", "abs", "absolute", "acos", "acosh", "add", "all",
    "allclose", "amax", "amin", "angle", "any", "arange", "arccos", "arccosh", "arcsin", "arcsinh",
    "arctan", "arctan2", "arctanh", "argmax", "argmin", "argsort", "array_equal", "asarray", "asin",
    "asinh", "astype", "atan", "atan2", "atanh", "bitwise_and", "bitwise_invert",
    "bitwise_left_shift", "bitwise_or", "bitwise_right_shift", "bitwise_xor", "bool",
    "broadcast_arrays", "broadcast_shapes", "broadcast_to", "can_cast", "cbrt", "ceil", "clip",
    "complex128", "complex64", "concat", "concatenate", "conj", "conjugate", "copy", "copysign",
    "cos", "cosh", "count_nonzero", "cumprod", "cumsum", "cumulative_prod", "cumulative_sum",
    "diagonal", "diff", "divide", "dot", "e", "einsum", "empty", "empty_like", "equal", "exp",
    "exp2", "expand_dims", "expm1", "eye", "fft", "finfo", "flip", "float16", "float32", "float64",
    "floor", "floor_divide", "fmax", "fmin", "fmod", "from_dlpack", "full", "full_like", "fuse",
    "greater", "greater_equal", "hstack", "hypot", "iinfo", "imag", "inf", "int16", "int32",
    "int64", "int8", "invert", "isclose", "isdtype", "isfinite", "isin", "isinf", "isnan",
    "left_shift", "less", "less_equal", "lib", "linspace", "log", "log10", "log1p", "log2",
    "logaddexp", "logical_and", "logical_not", "logical_or", "logical_xor", "matmul",
    "matrix_transpose", "max", "maximum", "mean", "median", "meshgrid", "min", "minimum", "mod",
    "moveaxis", "multiply", "nan", "nanargmax", "nanargmin", "nanmax", "nanmean", "nanmedian",
    "nanmin", "nanquantile", "nanstd", "nansum", "nanvar", "ndarray", "ndim", "negative", "newaxis",
    "nextafter", "nonzero", "not_equal", "ones", "ones_like", "pad", "permute_dims", "pi",
    "positive", "pow", "power", "prod", "quantile", "random", "ravel", "real", "reciprocal",
    "remainder", "repeat", "reshape", "result_type", "right_shift", "rint", "roll", "rot90",
    "round", "searchsorted", "shape", "sign", "signbit", "sin", "sinh", "size", "sort", "sqrt",
    "square", "squeeze", "stack", "std", "subtract", "sum", "swapaxes", "take", "take_along_axis",
    "tan", "tanh", "tensordot", "tile", "transpose", "tril", "triu", "true_divide", "trunc",
    "uint16", "uint32", "uint64", "uint8", "unique", "unique_all", "unique_counts",
    "unique_inverse", "unique_values", "unstack", "var", "vecdot", "vstack", "where", "zeros",
    "zeros_like",
]
# fmt: on

__version__ = _core.version
__array_api_version__ = "2025.12"
