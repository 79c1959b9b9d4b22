"""Elementwise functions."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol, cast, overload

import numpy as np

from . import _core
from ._device import device_of, fuse
from ._exchange import array, asarray, operand, output, written
from ._indexing import assign, nonzero, values_for
from ._shapes import broadcast_to
from ._types import check_cast, result_type, type_code

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType

    class Unary(Protocol):
        def __call__(
            self, x: Any, /, out: ndarray | None = None, *, where: Any = True, dtype: DType = None
        ) -> ndarray: ...

    class Binary(Protocol):
        def __call__(
            self,
            x1: Any,
            x2: Any,
            /,
            out: ndarray | None = None,
            *,
            where: Any = True,
            dtype: DType = None,
        ) -> ndarray: ...

    class Combining(Binary, Protocol):
        """ndcl._ufuncs adds these."""

        reduce: Callable[..., ndarray]
        accumulate: Callable[..., ndarray]
        at: Callable[..., None]


def list_enum(name_of: Callable[[int], str | None], first: int) -> dict[str, int]:
    values = itertools.takewhile(name_of, itertools.count(first))
    return {str(name_of(value)): value for value in values}


FUNCTIONS = list_enum(_core.function_name, _core.FIRST_FUNCTION)
_DIVIDE, _POWER = FUNCTIONS["divide"], FUNCTIONS["power"]
_INTEGERS = (int, np.integer)
_COMPARISONS = range(FUNCTIONS["equal"], FUNCTIONS["greater_equal"] + 1)


def apply(
    function: int, inputs: tuple[Any, ...], out: ndarray | None = None, dtype: DType = None
) -> ndarray:
    if out is None and dtype is None:
        result = _core.try_directly(function, *inputs)
        if result is not NotImplemented:
            return result
    return apply_indirectly(function, inputs, out, dtype)


def apply_indirectly(
    function: int, inputs: tuple[Any, ...], out: ndarray | None, dtype: DType = None
) -> ndarray:
    """For the calls that the extension's direct route has declined, or cannot take."""
    if function == _POWER and isinstance(inputs[1], _INTEGERS) and inputs[1] < 0:
        _check_negative_power(inputs[0], inputs[1], dtype)
    try:
        return _convert_and_apply(function, inputs, out, dtype)
    except OverflowError:  # The library's untyped integers have only 64 bits.
        return _convert_and_apply(function, _type_integers(function, inputs), out, dtype)
    except TypeError:
        _type_integers(function, inputs)
        raise


def _check_negative_power(base: Any, exponent: Any, dtype: DType) -> None:
    if result_type(operand(base) if dtype is None else dtype, exponent).kind == "i":
        raise ValueError("an integer cannot be raised to a negative power")


def _convert_and_apply(
    function: int, inputs: tuple[Any, ...], out: ndarray | None, dtype: DType
) -> ndarray:
    target = output(out, device_of(*inputs, out))
    return _core.apply(target, function, tuple(map(operand, inputs)), type_code(dtype))


def _type_integers(function: int, inputs: tuple[Any, ...]) -> tuple[Any, ...]:
    """Gives Python's integers the common type. NumPy raises OverflowError if one does not fit."""
    common = result_type(*map(operand, inputs))

    def typed(value: int) -> Any:
        if function in _COMPARISONS and common.kind in "iu":
            limits = np.iinfo(common)
            if not limits.min <= value <= limits.max:
                return np.float32(np.inf if value > 0 else -np.inf)
        return np.asarray(value, result_type(common, 1.0) if function == _DIVIDE else common)

    return tuple(typed(x) if type(x) is int else x for x in inputs)


def mask_for(x: ndarray, where: Any) -> ndarray:
    """Reads `where=`, as a view of x's shape."""
    if hasattr(where, "dtype"):
        check_cast(where.dtype, bool, "safe")
    return broadcast_to(asarray(where, bool, device=x.device), x.shape)


def copyto(
    destination: ndarray, source: Any, /, casting: Any = "same_kind", where: Any = True
) -> None:
    """Sets the elements where a mask holds, if the rule of that name allows the conversion."""
    source, dtype = operand(source), written(destination, "destination").dtype
    own = source.dtype if hasattr(source, "dtype") else result_type(source, dtype)
    check_cast(own, dtype, casting)
    if where is True:
        assign(destination, source)
    else:
        inputs = mask_for(destination, where), values_for(destination, source), destination
        apply(FUNCTIONS["where"], inputs, destination)


@fuse
def _apply_where(
    function: int, where: Any, out: ndarray | None, dtype: DType, *inputs: Any
) -> ndarray:
    result = apply(function, inputs, None, dtype)
    if out is None:  # NumPy leaves the other elements unset, so they may as well be results.
        return broadcast_to(result, np.broadcast_shapes(result.shape, np.shape(where))).copy()
    copyto(written(out, "out"), result, where=where)
    return out


def describe(function: Any, name: str, reach: str) -> None:
    """Names a function that was made from one of the library's enums."""
    function.__name__ = function.__qualname__ = name.replace("-", "_")
    function.__doc__ = f"NumPy's {function.__name__}, {reach}."


def _unary(name: str) -> Unary:
    code = FUNCTIONS[name]

    def function(
        x: Any, /, out: ndarray | None = None, *, where: Any = True, dtype: DType = None
    ) -> ndarray:
        if where is not True:
            return _apply_where(code, where, out, dtype, x)
        result = _core.try_directly(code, x) if out is None and dtype is None else NotImplemented
        return apply_indirectly(code, (x,), out, dtype) if result is NotImplemented else result

    describe(function, name, "for each element")
    return function


def _binary(name: str) -> Binary:
    code = FUNCTIONS[name]

    def function(
        x1: Any, x2: Any, /, out: ndarray | None = None, *, where: Any = True, dtype: DType = None
    ) -> ndarray:
        if where is not True:
            return _apply_where(code, where, out, dtype, x1, x2)
        result = (
            _core.try_directly(code, x1, x2) if out is None and dtype is None else NotImplemented
        )
        return apply_indirectly(code, (x1, x2), out, dtype) if result is NotImplemented else result

    describe(function, name, "for each element")
    return function


add = cast("Combining", _binary("add"))
subtract = _binary("subtract")
multiply = cast("Combining", _binary("multiply"))
divide = true_divide = _binary("divide")
floor_divide = _binary("floor_divide")
remainder = mod = _binary("remainder")
fmod = _binary("fmod")
power = pow = _binary("power")
equal = _binary("equal")
not_equal = _binary("not_equal")
less = _binary("less")
less_equal = _binary("less_equal")
greater = _binary("greater")
greater_equal = _binary("greater_equal")
logical_and = _binary("logical_and")
logical_or = _binary("logical_or")
logical_xor = _binary("logical_xor")
bitwise_and = _binary("bitwise_and")
bitwise_or = _binary("bitwise_or")
bitwise_xor = _binary("bitwise_xor")
left_shift = bitwise_left_shift = _binary("left_shift")
right_shift = bitwise_right_shift = _binary("right_shift")
minimum = cast("Combining", _binary("minimum"))
maximum = cast("Combining", _binary("maximum"))
fmin = _binary("fmin")
fmax = _binary("fmax")
copysign = _binary("copysign")
hypot = _binary("hypot")
arctan2 = atan2 = _binary("arctan2")
nextafter = _binary("nextafter")
logaddexp = _binary("logaddexp")

positive = _unary("positive")
negative = _unary("negative")
absolute = abs = _unary("absolute")
sign = _unary("sign")
square = _unary("square")
reciprocal = _unary("reciprocal")
logical_not = _unary("logical_not")
invert = bitwise_invert = _unary("invert")
isnan = _unary("isnan")
isinf = _unary("isinf")
isfinite = _unary("isfinite")
signbit = _unary("signbit")
floor = _unary("floor")
ceil = _unary("ceil")
trunc = _unary("trunc")
rint = _unary("rint")
sqrt = _unary("sqrt")
cbrt = _unary("cbrt")
exp = _unary("exp")
exp2 = _unary("exp2")
expm1 = _unary("expm1")
log = _unary("log")
log2 = _unary("log2")
log10 = _unary("log10")
log1p = _unary("log1p")
sin = _unary("sin")
cos = _unary("cos")
tan = _unary("tan")
arcsin = asin = _unary("arcsin")
arccos = acos = _unary("arccos")
arctan = atan = _unary("arctan")
sinh = _unary("sinh")
cosh = _unary("cosh")
tanh = _unary("tanh")
arcsinh = asinh = _unary("arcsinh")
arccosh = acosh = _unary("arccosh")
arctanh = atanh = _unary("arctanh")
erf, erfc = _unary("erf"), _unary("erfc")
erf.__doc__, erfc.__doc__ = "The error function.", "1 - erf(x), and accurate for a large x."
conj = conjugate = _unary("conj")


def real(x: ndarray, /) -> ndarray:
    """The real parts. For complex numbers they are a copy, and so cannot be written."""
    x = array(x)
    return _core.make_read_only(apply(FUNCTIONS["real"], (x,))) if x.dtype.kind == "c" else x


def imag(x: ndarray, /) -> ndarray:
    """The imaginary parts. They are a copy, and so cannot be written."""
    return _core.make_read_only(apply(FUNCTIONS["imag"], (x,)))


def angle(x: ndarray, /) -> ndarray:
    """The arguments of complex numbers, in radians."""
    return apply(FUNCTIONS["angle"], (x,))


def _scaled(x: Any, factor: float) -> ndarray:
    x = array(x)
    return multiply(x, factor, dtype=result_type(x, np.float16))


def deg2rad(x: Any, /) -> ndarray:
    """Radians, from degrees."""
    return _scaled(x, np.pi / 180)


def rad2deg(x: Any, /) -> ndarray:
    """Degrees, from radians."""
    return _scaled(x, 180 / np.pi)


radians, degrees = deg2rad, rad2deg


def round(x: ndarray, /, decimals: int = 0, out: ndarray | None = None) -> ndarray:
    """Rounds to some decimal places, and halves to even digits."""
    x = array(x)
    if decimals == 0 or (decimals > 0 and x.dtype.kind in "biu"):
        return apply(FUNCTIONS["round"], (x,), out)
    scale = 10.0 ** int(np.abs(decimals))
    rounded = rint(x * scale) / scale if decimals > 0 else rint(x / scale) * scale
    return positive(rounded.astype(x.dtype, copy=False), out)


def clip(x: ndarray, /, min: Any = None, max: Any = None, out: ndarray | None = None) -> ndarray:
    """Brings the elements within bounds, either of which may be None."""
    x = array(x)
    if x.dtype.kind in "iu":  # As in NumPy, a bound beyond the type's range bounds nothing.
        limits = np.iinfo(x.dtype)
        min = None if type(min) is int and min <= limits.min else min
        max = None if type(max) is int and max >= limits.max else max
    if min is None and max is None:
        return x.copy() if out is None else assign(out, x)
    if min is None or max is None:
        return minimum(x, max, out) if min is None else maximum(x, min, out)
    return apply(FUNCTIONS["clip"], (x, min, max), out)


def nan_to_num(
    x: ndarray, /, *, nan: float = 0.0, posinf: float | None = None, neginf: float | None = None
) -> ndarray:
    """A copy with NaN and the infinities replaced, the latter by default with the type's limits."""
    x = array(x)
    if x.dtype.kind == "c":
        re, im = (nan_to_num(p, nan=nan, posinf=posinf, neginf=neginf) for p in (x.real, x.imag))
        return re + 1j * im
    if x.dtype.kind != "f":
        return x.copy()
    highest = np.finfo(x.dtype).max
    ends = (highest if posinf is None else posinf), (-highest if neginf is None else neginf)
    for_nan, for_high, for_low = map(x.dtype.type, (nan, *ends))
    return where(isnan(x), for_nan, where(isinf(x), where(x > 0, for_high, for_low), x))


@overload
def where(condition: ndarray, /) -> tuple[ndarray, ...]: ...
@overload
def where(condition: ndarray, x1: Any, x2: Any, /) -> ndarray: ...
def where(condition: ndarray, x1: Any = None, x2: Any = None, /) -> Any:
    """x1 where the condition holds, and x2 elsewhere. Without those two, it is nonzero."""
    if x1 is None and x2 is None:
        return nonzero(condition)
    return apply(FUNCTIONS["where"], (condition, x1, x2))
