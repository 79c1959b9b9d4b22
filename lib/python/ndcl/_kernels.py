"""Users' own kernels. docs/kernels.md describes their declarations and bodies."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from . import _core
from ._device import Device, as_device
from ._exchange import operand, output, written
from ._types import Axes, DeviceLike, Shape, type_name

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType

    Outputs: TypeAlias = ndarray | Sequence[ndarray | None] | None

_SCALAR, _OUT, _INOUT = 1, 3, 4  # Values of ndcl_role.


class _Kernel:
    def _define(self, define: Callable[..., object], *texts: Any) -> None:
        self._definition = define, *texts
        self._handle = define(*texts)
        roles = (_core.argument_role(self._handle, index) for index in itertools.count())
        self._roles = tuple(itertools.takewhile(bool, roles))

    def __getstate__(self) -> tuple[Any, ...]:
        return self._definition

    def __setstate__(self, definition: tuple[Any, ...]) -> None:
        self._define(*definition)

    def signature(self, *dtypes: DType) -> str:
        """The name of its program for some generic types, in the order of their first use."""
        return _core.name_kernel(self._handle, ",".join(map(type_name, dtypes)))[0]

    def _bind(self, inputs: tuple[Any, ...], outs: list[Any], device: Device) -> tuple[Any, ...]:
        """The arguments in the order of the declaration."""
        out_count = self._roles.count(_OUT)
        for what, given, count in (
            ("inputs", inputs, len(self._roles) - out_count),
            ("outputs", outs, out_count),
        ):
            if len(given) != count:
                raise TypeError(f"the kernel takes {count} {what}, but was given {len(given)}")

        def bound(role: int, value: Any) -> Any:
            if role == _INOUT:
                return written(value, "an argument that is declared inout")
            if role == _SCALAR and isinstance(value, _core.Array):
                raise TypeError("an array cannot be a scalar: declare the parameter `in`")
            return output(value, device) if role == _OUT else operand(value)

        next_input, next_out = iter(inputs), iter(outs)
        return tuple(bound(r, next(next_out if r == _OUT else next_input)) for r in self._roles)

    def _run(
        self, call: Any, inputs: tuple[Any, ...], out: Outputs, device: DeviceLike, *options: Any
    ) -> Any:
        if out is None:
            outs: list[Any] = [None] * self._roles.count(_OUT)
        else:
            outs = list(out) if isinstance(out, (tuple, list)) else [out]
        device = as_device(device, *inputs, *outs)
        made = iter(call(device, (self._handle, self._bind(inputs, outs, device)), *options)[1:])
        results = tuple(next(made) if given is None else given for given in outs)
        return results[0] if len(results) == 1 else results or None


class MapKernel(_Kernel):
    """A kernel whose body, in OpenCL C, runs once for each element.

    >>> MapKernel("out T z, in T x, T gain", "z = gain * x;")(x, 2.5)
    """

    def __init__(
        self,
        declaration: str,
        body: str,
        *,
        preamble: str | None = None,
        check_bounds: bool = False,
    ) -> None:
        self._define(_core.define_map, (declaration, body, preamble, check_bounds))

    def __call__(self, *inputs: Any, out: Outputs = None, device: DeviceLike = None) -> Any:
        """Takes the arguments that are not declared `out`, and returns those that are."""
        return self._run(_core.call_map, inputs, out, device)


class ReductionKernel(_Kernel):
    """A kernel whose body gives a value for each element. `combine` joins two, named a and b.

    >>> ReductionKernel("out T total, in T x, in T y", "total = x * y;", "a + b", "0")(x, y, axis=1)
    """

    def __init__(
        self,
        declaration: str,
        body: str,
        combine: str,
        identity: str,
        *,
        preamble: str | None = None,
        check_bounds: bool = False,
    ) -> None:
        texts = declaration, body, preamble, check_bounds
        self._define(_core.define_reduction, texts, combine, identity)

    def __call__(
        self, *inputs: Any, axis: Axes = None, out: ndarray | None = None, keepdims: bool = False
    ) -> Any:
        """Reduces over some axes of the shape that the inputs broadcast to, by default all."""
        return self._run(_core.call_reduction, inputs, out, None, axis, keepdims)


class SearchKernel(_Kernel):
    """A kernel that finds where an expression first holds.

    >>> SearchKernel("out i64 first, in T x, T limit", "fabs(x) > limit")(x, 3, axis=1)
    """

    def __init__(
        self,
        declaration: str,
        test: str,
        *,
        preamble: str | None = None,
        check_bounds: bool = False,
    ) -> None:
        self._define(_core.define_search, (declaration, test, preamble, check_bounds))

    def __call__(
        self,
        *inputs: Any,
        axis: Axes = None,
        out: ndarray | None = None,
        keepdims: bool = False,
        last: bool = False,
    ) -> Any:
        """The index of the first or last match along some axes, by default all, or else -1."""
        return self._run(_core.call_search, inputs, out, None, axis, keepdims, last)


class RawKernel(_Kernel):
    """A kernel whose body runs once for each work-item, in work-groups of the shape `group`.

    >>> body = "long i = get_global_id(0); if (i < len(to)) at(to, i) = i;"
    >>> RawKernel("out T to[:]", body, group=64)(grid=len(x), out=x)
    """

    def __init__(
        self,
        declaration: str,
        body: str,
        group: Shape,
        *,
        preamble: str | None = None,
        check_bounds: bool = False,
    ) -> None:
        self._define(_core.define_raw, (declaration, body, preamble, check_bounds), group)

    def __call__(
        self, *inputs: Any, grid: Shape, out: Outputs = None, device: DeviceLike = None
    ) -> Any:
        """Launches a grid of work-items. The arrays that are declared `out` must be given."""
        if out is None and _OUT in self._roles:
            raise TypeError("a raw kernel makes no arrays: pass them as out=")
        return self._run(_core.call_raw, inputs, out, device, grid)
