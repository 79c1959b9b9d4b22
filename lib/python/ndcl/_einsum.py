"""Einstein's notation, as a series of diagonals, sums and batched matrix products."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from . import _core
from ._exchange import arrays, output
from ._types import can_cast, result_type

if TYPE_CHECKING:
    from ._array import ndarray
    from ._types import DType

# A letter, or for an axis under an ellipsis, its negative place from the ellipsis's end.
Label: TypeAlias = str | int


class Term(NamedTuple):
    array: ndarray
    labels: list[Label]

    def lengths(self, labels: Sequence[Label]) -> list[int]:
        return [self.array.shape[self.labels.index(label)] for label in labels]

    def ordered(self, labels: Sequence[Label]) -> ndarray:
        return _core.permute(self.array, [self.labels.index(label) for label in labels])

    def grouped(self, *groups: list[Label]) -> ndarray:
        """With one axis for each group of labels."""
        order = [label for group in groups for label in group]
        return self.ordered(order).reshape([math.prod(self.lengths(group)) for group in groups])

    def on_diagonals(self) -> Term:
        for second, label in enumerate(self.labels):
            first = self.labels.index(label)
            if first == second:
                continue
            if self.array.shape[first] != self.array.shape[second]:
                raise ValueError(f"the axes labelled {label} differ in shape {self.array.shape}")
            others = [name for axis, name in enumerate(self.labels) if axis not in (first, second)]
            return Term(self.array.diagonal(0, first, second), [*others, label]).on_diagonals()
        return self

    def summed_to(self, wanted: Collection[Label]) -> Term:
        axes = [axis for axis, label in enumerate(self.labels) if label not in wanted]
        if not axes:
            return self
        labels = [label for label in self.labels if label in wanted]
        return Term(self.array.sum(axes, self.array.dtype), labels)


def _read_labels(text: str, under_ellipsis: int) -> list[Label]:
    if not re.fullmatch(r"[a-zA-Z]*(\.\.\.)?[a-zA-Z]*", text):
        raise ValueError(f"subscripts are letters and at most one ellipsis, not {text!r}")
    before, ellipsis, after = text.partition("...")
    return [*before, *range(-under_ellipsis if ellipsis else 0, 0), *after]


def _read_term(text: str, x: ndarray) -> Term:
    labels = _read_labels(text, x.ndim - len(text.replace("...", "")))
    if len(labels) != x.ndim:
        raise ValueError(f"the subscripts {text!r} do not fit an array of shape {x.shape}")
    return Term(x, labels)


def _read_result(text: str | None, used: list[Label]) -> list[Label]:
    broadcast = len({label for label in used if isinstance(label, int)})
    if text is None:
        text = "..." + "".join(sorted(n for n in used if isinstance(n, str) and used.count(n) == 1))
    labels = _read_labels(text, broadcast)
    if len(set(labels)) != len(labels) or not set(labels) <= set(used):
        raise ValueError(f"the result's subscripts {text!r} must be distinct, and in the inputs")
    if broadcast and "..." not in text:
        raise ValueError("the inputs have axes under an ellipsis, so the result needs one too")
    return labels


def _broadcast(terms: list[Term]) -> list[Term]:
    pairs = (pair for term in terms for pair in zip(term.labels, term.array.shape, strict=True))
    lengths = {label: length for label, length in pairs if length != 1}
    return [
        Term(_core.broadcast(x, [lengths.get(label, 1) for label in labels]), labels)
        for x, labels in terms
    ]


def _contract(a: Term, b: Term, wanted: set[Label]) -> Term:
    a, b = a.summed_to(wanted.union(b.labels)), b.summed_to(wanted.union(a.labels))
    batch = [label for label in a.labels if label in b.labels and label in wanted]
    inner = [label for label in a.labels if label in b.labels and label not in wanted]
    rows = [label for label in a.labels if label not in b.labels]
    columns = [label for label in b.labels if label not in a.labels]
    left, right = a.grouped(batch, rows, inner), b.grouped(batch, inner, columns)
    product = left @ right if inner else left * right
    shape = a.lengths(batch + rows) + b.lengths(columns)
    return Term(product.reshape(shape), batch + rows + columns)


def einsum(
    subscripts: str,
    /,
    *operands: ndarray,
    out: ndarray | None = None,
    dtype: DType = None,
    optimize: Any = False,
) -> ndarray:
    """NumPy's einsum, such as "ij,jk->ik". It contracts from left to right, whatever optimize is."""
    if not isinstance(subscripts, str):
        raise TypeError("the subscripts must be a string")
    inputs, arrow, named = subscripts.replace(" ", "").partition("->")
    if inputs.count(",") + 1 != len(operands):
        raise ValueError(f"the subscripts {subscripts!r} do not fit {len(operands)} operands")
    operands = arrays(*operands)
    common = result_type(*operands) if dtype is None else result_type(dtype)
    if not all(can_cast(x, common) for x in operands):
        raise TypeError(f"the operands cannot safely be converted to {common}")
    terms = list(
        map(_read_term, inputs.split(","), (x.astype(common, copy=False) for x in operands))
    )
    labels = _read_result(named if arrow else None, [n for term in terms for n in term.labels])

    total, *rest = _broadcast([term.on_diagonals() for term in terms])
    while rest:
        term = rest.pop(0)
        total = _contract(total, term, set(labels).union(*(later.labels for later in rest)))
    result = total.summed_to(labels).ordered(labels)
    if out is None:
        return result
    if not can_cast(result, out):
        raise TypeError(f"a result of {result.dtype} cannot safely be written to {out.dtype}")
    if out.shape != result.shape:
        raise ValueError(f"out has shape {out.shape}, but the result has {result.shape}")
    return _core.copy(output(out, result.device), result)
