"""Each peer's usual fastest way to do a workload."""

from __future__ import annotations

import os
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from comparison.workload import MAPS, WEIGHTS, Array, Workload

Call = Callable[[Array], Array]


class NotComparable(Exception):
    """The peer has nothing that does this work."""


class NumPy:
    """Also the base of the others, whose functions mostly have the same names."""

    module = "numpy"

    def __init__(self, on_gpu: bool) -> None:
        self.on_gpu = on_gpu
        self.xp: Any = import_module(self.module)
        self.version: str = self.xp.__version__

    def upload(self, host: Array) -> Array:
        return self.xp.array(host)

    def download(self, array: Array) -> Array:
        return np.asarray(array)

    def duplicate(self, array: Array) -> Array:
        return array.copy()

    def sample(self, result: Array, indices: Array) -> Array:
        return result.reshape(-1)[indices]

    def wait(self, result: Array) -> None:
        """Returns once `result` and all before it are computed."""

    def view(self, work: Workload, stored: Array) -> Array:
        return (self.xp.flip(stored, work.flips) if work.flips else stored).transpose(work.order)

    def mover(self, view_of: Call) -> Call:
        """Makes a view row-major. The output is reused, since NumPy has no pool of memory."""
        outputs: list[Array] = []

        def move(stored: Array) -> Array:
            view = view_of(stored)
            if not outputs:
                outputs.append(self.xp.empty(view.shape, view.dtype))
            outputs[0][...] = view
            return outputs[0]

        return move

    def reverse(self, work: Workload, stored: Array) -> Array:
        stored[...] = self.xp.flip(stored, work.stored_axes)
        return stored

    def variance(self, work: Workload, view: Array) -> Array:
        return self.xp.var(view, work.axes)

    def nan_variance(self, work: Workload, view: Array) -> Array:
        if not hasattr(self.xp, "nanvar"):
            raise NotComparable
        return self.xp.nanvar(view, work.axes)

    def average(self, work: Workload, view: Array) -> Array:
        """The weights are the first line along the axis."""
        weights = view[:1] if work.one_axis == 1 else view[:, :1]
        return self.xp.sum(view * weights, work.axes) / self.xp.sum(weights)

    def find_first(self, work: Workload, view: Array) -> Array:
        matches = view > work.threshold
        return self.xp.where(matches.any(work.one_axis), matches.argmax(work.one_axis), -1)

    def transfer(self, work: Workload, host: Array) -> Call:
        raise NotComparable

    def add_scaled(self, u: Array, a: float, x: Array) -> Array:
        u += a * x
        return u

    def mix(self, u: Array, x: Array) -> Array:
        raise NotComparable

    def map(self, work: Workload, stored: Array) -> Array:
        x = self.view(work, stored[0])
        u = stored[1].reshape(x.shape)
        if work.op == "add":
            return u + x
        if work.op == "axpy":
            return self.add_scaled(u, MAPS["axpy"], x)
        if work.op == "mix":
            u = self.mix(u, x)
        for weight in WEIGHTS if work.op == "mix-loop" else ():
            u = self.add_scaled(u, weight, x)
        self.wait(u)
        return u

    def dot(self, work: Workload, stored: Array) -> Array:
        x, y = stored[0], stored[1]
        return self.xp.dot(x, y) if x.ndim == 1 else self.xp.sum(x * y, work.axes)

    def multiplier(self, type_name: str) -> Call:
        """The product of a pair of factors, in full precision. NumPy's of integers takes minutes."""
        if type_name == "i32" and self.module != "cupy":
            raise NotComparable
        return lambda factors: factors[0] @ factors[1]

    def prepare(self, work: Workload, host: Array) -> Call:
        """The workload as a function of the stored array, whose elements are those of `host`."""
        xp = self.xp
        if work.op in ("upload", "download"):
            return self.transfer(work, host)
        if work.op in MAPS:
            return lambda stored: self.map(work, stored)
        if work.op == "dot":
            return lambda stored: self.dot(work, stored)
        if work.op == "reverse":
            return lambda stored: self.reverse(work, stored)
        if work.op == "copy":
            return self.mover(lambda stored: self.view(work, stored))
        if work.op == "rot90":
            return self.mover(lambda stored: xp.rot90(self.view(work, stored), 1, work.axes))
        reductions: dict[str, Call] = {
            "sum": lambda view: xp.sum(view, work.axes),
            "mean": lambda view: xp.mean(view, work.axes),
            "nanmean": lambda view: xp.nanmean(view, work.axes),
            "var": lambda view: self.variance(work, view),
            "nanvar": lambda view: self.nan_variance(work, view),
            "average": lambda view: self.average(work, view),
            "argmax": lambda view: xp.argmax(view, work.one_axis),
            "find-first": lambda view: self.find_first(work, view),
            "cumsum": lambda view: xp.cumsum(view, work.one_axis),
        }
        reduce = reductions[work.op]
        return lambda stored: reduce(self.view(work, stored))


class CuPy(NumPy):
    module = "cupy"

    def __init__(self, on_gpu: bool) -> None:
        super().__init__(on_gpu)
        self.axpy = self.xp.ElementwiseKernel("T a, T x", "T u", "u += a * x", "axpy")
        self.fused = self.xp.ElementwiseKernel(
            "raw T a, T x", "T u", "for (int n = 0; n < a.size(); n++) u += a[n] * x", "mix"
        )
        self.weights = self.xp.array(WEIGHTS, "float32")

    def download(self, array: Array) -> Array:
        return self.xp.asnumpy(array)

    def add_scaled(self, u: Array, a: float, x: Array) -> Array:
        return self.axpy(a, x, u)

    def mix(self, u: Array, x: Array) -> Array:
        return self.fused(self.weights, x, u)

    def sample(self, result: Array, indices: Array) -> Array:
        if isinstance(result, np.ndarray):
            return super().sample(result, indices)
        return result.reshape(-1)[self.xp.asarray(indices)].get()

    def wait(self, result: Array) -> None:
        self.xp.cuda.Device().synchronize()

    def transfer(self, work: Workload, host: Array) -> Call:
        target = (
            self.xp.zeros(host.shape, host.dtype) if work.op == "upload" else np.zeros_like(host)
        )

        def move(stored: Array) -> Array:
            if work.op == "upload":
                target.set(host)
            else:
                stored.get(out=target)
            return target

        return move


class PyTorch(NumPy):
    module = "torch"

    def upload(self, host: Array) -> Array:
        return self.xp.from_numpy(host).to("cuda" if self.on_gpu else "cpu", copy=True)

    def download(self, array: Array) -> Array:
        return array.cpu().numpy()

    def duplicate(self, array: Array) -> Array:
        return array.clone()

    def sample(self, result: Array, indices: Array) -> Array:
        return result.reshape(-1)[self.xp.from_numpy(indices).to(result.device)].cpu().numpy()

    def wait(self, result: Array) -> None:
        if self.on_gpu:
            self.xp.cuda.synchronize()

    def view(self, work: Workload, stored: Array) -> Array:
        return (stored.flip(work.flips) if work.flips else stored).permute(work.order)

    def mover(self, view_of: Call) -> Call:
        def move(stored: Array) -> Array:
            # A flip is a copy already, so it is not copied again unless its order is wrong.
            result = view_of(stored).contiguous()
            return result.clone() if result.data_ptr() == stored.data_ptr() else result

        return move

    def add_scaled(self, u: Array, a: float, x: Array) -> Array:
        return u.add_(x, alpha=a)

    def variance(self, work: Workload, view: Array) -> Array:
        return self.xp.var(view, work.axes, correction=0)

    def find_first(self, work: Workload, view: Array) -> Array:
        matches = view > work.threshold
        found, index = (matches.flatten() if work.one_axis is None else matches).max(
            work.one_axis or 0
        )
        return self.xp.where(found, index, -1)

    def transfer(self, work: Workload, host: Array) -> Call:
        if work.op == "upload":
            source, on_device = self.xp.from_numpy(host), self.upload(host).zero_()
            return lambda _: on_device.copy_(source)
        on_host = self.xp.from_numpy(np.zeros_like(host))
        return lambda stored: on_host.copy_(stored)


class Jax(NumPy):
    """Jitted, so compiled for each shape. Its arrays are immutable: a reverse makes a new one."""

    module = "jax"

    def __init__(self, on_gpu: bool) -> None:
        os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
        os.environ["JAX_PLATFORMS"] = "" if on_gpu else "cpu"
        super().__init__(on_gpu)
        self.jax, self.xp = self.xp, import_module("jax.numpy")
        self.jax.config.update("jax_enable_x64", True)
        self.jax.config.update("jax_default_matmul_precision", "highest")  # No TF32.
        if on_gpu and self.jax.default_backend() == "cpu":
            raise RuntimeError("JAX sees no GPU")
        self.take = self.jax.jit(lambda result, indices: result.reshape(-1)[indices])

    def upload(self, host: Array) -> Array:
        return self.jax.device_put(host)

    def sample(self, result: Array, indices: Array) -> Array:
        return np.asarray(self.take(result, indices))

    def wait(self, result: Array) -> None:
        self.jax.block_until_ready(result)

    def mover(self, view_of: Call) -> Call:
        return view_of

    def reverse(self, work: Workload, stored: Array) -> Array:
        return self.xp.flip(stored, work.stored_axes)

    def prepare(self, work: Workload, host: Array) -> Call:
        if work.op == "copy" and not work.flips and list(work.order) == sorted(work.order):
            raise NotComparable  # JAX may hand back the same buffer.
        if work.op.startswith("mix"):
            raise NotComparable  # A jitted function cannot wait.
        jitted: Call = self.jax.jit(super().prepare(work, host))
        return jitted


class OwnPackage(NumPy):
    """ndcl's Python package, to show what it adds to the algorithms' calls from C."""

    module = "ndcl"

    def wait(self, result: Array) -> None:
        self.xp.Device().wait()

    def sample(self, result: Array, indices: Array) -> Array:
        return np.asarray(super().sample(result, indices))

    def prepare(self, work: Workload, host: Array) -> Call:
        raise NotComparable


LIBRARIES: dict[str, type[NumPy]] = {
    "CuPy": CuPy,
    "PyTorch": PyTorch,
    "JAX": Jax,
    "NumPy": NumPy,
    "ndcl-python": OwnPackage,
}
