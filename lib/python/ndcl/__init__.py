"""NumPy's arrays on any OpenCL device. docs/python.md is the manual."""

# ruff: noqa: F401, I001, RUF022
# fmt: off
from numpy import (
    bool, broadcast_shapes, complex64, complex128, e, float16, float32, float64, inf, int8, int16,
    int32, int64, isdtype, nan, newaxis, pi, uint8, uint16, uint32, uint64,
)

from . import _core, _ufuncs, cache, fft, lib, linalg, random
from ._array import ndarray
from ._comparing import allclose, array_equal, isclose, ndim, shape, size
from ._counting import bincount, digitize, histogram
from ._creation import (
    arange, diag, empty, empty_like, eye, full, full_like, linspace, meshgrid, ones, ones_like,
    zeros, zeros_like,
)
from ._device import Device, fuse
from ._einsum import einsum
from ._elementwise import (
    abs, absolute, acos, acosh, add, angle, arccos, arccosh, arcsin, arcsinh, arctan, arctan2,
    arctanh, asin, asinh, atan, atan2, atanh, bitwise_and, bitwise_invert, bitwise_left_shift,
    bitwise_or, bitwise_right_shift, bitwise_xor, cbrt, ceil, clip, conj, conjugate, copysign,
    copyto, cos, cosh, deg2rad, degrees, divide, equal, erf, erfc, exp, exp2, expm1, floor,
    floor_divide, fmax, fmin, fmod, greater, greater_equal, hypot, imag, invert, isfinite, isinf,
    isnan, left_shift, less, less_equal, log, log10, log1p, log2, logaddexp, logical_and,
    logical_not, logical_or, logical_xor, maximum, minimum, mod, multiply, nan_to_num, negative,
    nextafter, not_equal, positive, pow, power, rad2deg, radians, real, reciprocal, remainder,
    right_shift, rint, round, sign, signbit, sin, sinh, sqrt, square, subtract, tan, tanh,
    true_divide, trunc, where,
)
from ._exchange import (
    asarray, asarray as asanyarray, ascontiguousarray, astype, copy, from_dlpack,
    new_array as array,
)
from ._in_place import flip_in_place, permute_dims_in_place, rot90_in_place
from ._indexing import (
    argwhere, flatnonzero, nonzero, put_along_axis, ravel_multi_index, take, take_along_axis,
    unravel_index,
)
from ._joining import (
    append, array_split, column_stack, concat, concatenate, hstack, split, stack, unstack, vstack,
)
from ._kernels import MapKernel, RawKernel, ReductionKernel, SearchKernel
from ._products import convolve, correlate, dot, matmul, outer, tensordot, vecdot
from ._ranks import median, nanmedian, nanpercentile, nanquantile, percentile, quantile, top_k
from ._reductions import (
    all, amax, amin, any, argmax, argmin, average, count_nonzero, find_first, find_last, max, mean,
    min, nanargmax, nanargmin, nanmax, nanmean, nanmin, nanprod, nanstd, nansum, nanvar, prod, ptp,
    std, sum, trace, var,
)
from ._samples import diff, gradient, interp
from ._scans import cumprod, cumsum, cumulative_prod, cumulative_sum, nancumprod, nancumsum
from ._shapes import (
    atleast_1d, atleast_2d, broadcast_arrays, broadcast_to, diagonal, expand_dims, flip, fliplr,
    flipud, matrix_transpose, moveaxis, pad, permute_dims, ravel, repeat, reshape, roll, rot90,
    squeeze, swapaxes, tile, transpose, tril, triu,
)
from ._sorting import (
    argpartition, argsort, isin, partition, searchsorted, sort, unique, unique_all, unique_counts,
    unique_inverse, unique_values,
)
from ._streams import Event, Stream
from ._types import __array_namespace_info__, can_cast, finfo, iinfo, result_type

__all__ = [
    "Device", "Event", "MapKernel", "RawKernel", "ReductionKernel", "SearchKernel", "Stream",
    "__array_namespace_info__", "abs", "absolute", "acos", "acosh", "add", "all", "allclose",
    "amax", "amin", "angle", "any", "append", "arange", "arccos", "arccosh", "arcsin", "arcsinh",
    "arctan", "arctan2", "arctanh", "argmax", "argmin", "argpartition", "argsort", "argwhere",
    "array", "array_equal", "array_split", "asanyarray", "asarray", "ascontiguousarray", "asin",
    "asinh", "astype", "atan", "atan2", "atanh", "atleast_1d", "atleast_2d", "average", "bincount",
    "bitwise_and", "bitwise_invert", "bitwise_left_shift", "bitwise_or", "bitwise_right_shift",
    "bitwise_xor", "bool", "broadcast_arrays", "broadcast_shapes", "broadcast_to", "cache",
    "can_cast", "cbrt", "ceil", "clip", "column_stack", "complex128", "complex64", "concat",
    "concatenate", "conj", "conjugate", "convolve", "copy", "copysign", "copyto", "correlate",
    "cos", "cosh", "count_nonzero", "cumprod", "cumsum", "cumulative_prod", "cumulative_sum",
    "deg2rad", "degrees", "diag", "diagonal", "diff", "digitize", "divide", "dot", "e", "einsum",
    "empty", "empty_like", "equal", "erf", "erfc", "exp", "exp2", "expand_dims", "expm1", "eye",
    "fft", "find_first", "find_last", "finfo", "flatnonzero", "flip", "flip_in_place", "fliplr",
    "flipud", "float16", "float32", "float64", "floor", "floor_divide", "fmax", "fmin", "fmod",
    "from_dlpack", "full", "full_like", "fuse", "gradient", "greater", "greater_equal", "histogram",
    "hstack", "hypot", "iinfo", "imag", "inf", "int16", "int32", "int64", "int8", "interp",
    "invert", "isclose", "isdtype", "isfinite", "isin", "isinf", "isnan", "left_shift", "less",
    "less_equal", "lib", "linalg", "linspace", "log", "log10", "log1p", "log2", "logaddexp",
    "logical_and", "logical_not", "logical_or", "logical_xor", "matmul", "matrix_transpose", "max",
    "maximum", "mean", "median", "meshgrid", "min", "minimum", "mod", "moveaxis", "multiply", "nan",
    "nan_to_num", "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean",
    "nanmedian", "nanmin", "nanpercentile", "nanprod", "nanquantile", "nanstd", "nansum", "nanvar",
    "ndarray", "ndim", "negative", "newaxis", "nextafter", "nonzero", "not_equal", "ones",
    "ones_like", "outer", "pad", "partition", "percentile", "permute_dims", "permute_dims_in_place",
    "pi", "positive", "pow", "power", "prod", "ptp", "put_along_axis", "quantile", "rad2deg",
    "radians", "random", "ravel", "ravel_multi_index", "real", "reciprocal", "remainder", "repeat",
    "reshape", "result_type", "right_shift", "rint", "roll", "rot90", "rot90_in_place", "round",
    "searchsorted", "shape", "sign", "signbit", "sin", "sinh", "size", "sort", "split", "sqrt",
    "square", "squeeze", "stack", "std", "subtract", "sum", "swapaxes", "take", "take_along_axis",
    "tan", "tanh", "tensordot", "tile", "top_k", "trace", "transpose", "tril", "triu",
    "true_divide", "trunc", "uint16", "uint32", "uint64", "uint8", "unique", "unique_all",
    "unique_counts", "unique_inverse", "unique_values", "unravel_index", "unstack", "var", "vecdot",
    "vstack", "where", "zeros", "zeros_like",
]
# fmt: on

__version__ = _core.version
__array_api_version__ = "2025.12"
