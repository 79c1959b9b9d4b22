"""The table of translating.md: ndcl's column is compiled, and run against NumPy's."""

import re

import numpy as np
from package.conftest import SOURCE
from pages import run_c, snippets_in

PAGE = SOURCE / "docs/translating.md"
ROWS = re.findall(r"^\|(?: `(.*?)`)? \|.*\| `(ndcl_\w+\(.*?)`.*\|$", PAGE.read_text(), re.MULTILINE)
SHAPES = {"a": (3, 4), "b": (3, 4), "c": (2, 3, 4), "v": (4,)}
TYPES = {"bool": "?", "i16": "i2", "i64": "i8", "f32": "f4", "c64": "c8"}

PROGRAM = r"""
#include "assumed.h"
#include <stdlib.h>

int fail(const char *message)
{
    fputs(message, stderr);
    return 1;
}

static void check(ndcl_status status)
{
    if (status) exit(fail(ndcl_last_error()));
}

// One line: the type, the shape and the bytes. For an unset array, an empty one.
static void show(ndcl_array array)
{
    static int64_t elements[64];
    if (array.kind != NDCL_KIND_UNSET) {
        check(ndcl_download(s, ndcl_host(elements, array.type, ndcl_shape_of(array)), array));
        printf("%s ", ndcl_type_name(array.type));
        for (int axis = 0; axis < array.rank; axis++)
            printf("%d ", (int)array.shape[axis]);
        for (size_t i = 0; i < ndcl_count(array) * ndcl_type_size(array.type); i++)
            printf("%02x", ((unsigned char *)elements)[i]);
    }
    puts("");
}

int main(void)
{
    check(ndcl_open(NULL, &device));
    s = ndcl_default_stream(device);
    ROWS
}
"""


def operands():
    dice = np.random.default_rng(3)
    return {
        name: dice.permutation(np.prod(shape)).reshape(shape).astype("f4") * 1.25 - 1
        for name, shape in SHAPES.items()
    }


def is_runnable(numpy):
    return numpy and "cp." not in numpy


def c_of(numpy, ndcl):
    lines = [next(snippets_in(PAGE)).text]
    if not is_runnable(numpy):
        return "{" + "\n".join([*lines, f"if (0) {ndcl};"]) + "}"
    for name, array in operands().items():
        values, shape = (", ".join(map(str, items)) for items in (array.flat, array.shape))
        host = f"ndcl_host((float[]){{{values}}}, NDCL_F32, NDCL_SHAPE({shape}))"
        lines.append(f"check(ndcl_upload(s, ndcl_new(&{name}), {host}));")
    lines.append(f"check({ndcl});" if "(s, " in ndcl else f"r = {ndcl};")
    return "{" + "\n".join([*lines, "show(r); show(a);"]) + "}"


def numpy_outcome(call):
    """Its value, and `a` afterwards."""
    names = {"np": np, **operands()}
    is_statement = re.search(r" \+?= ", call)
    return (exec if is_statement else eval)(call, names), names["a"]


def array_of(line):
    name, *shape, digits = line.split()
    return np.frombuffer(bytes.fromhex(digits), TYPES[name]).reshape([int(n) for n in shape])


def test_each_call_gives_what_numpy_gives():
    assert len(ROWS) == len(re.findall(r"\| `ndcl_\w+\(", PAGE.read_text())) > 0
    lines = run_c(PROGRAM.replace("ROWS", "\n".join(c_of(*row) for row in ROWS))).splitlines()
    outcomes = [
        (call, each) for call, _ in ROWS if is_runnable(call) for each in numpy_outcome(call)
    ]
    for line, (call, expected) in zip(lines, outcomes, strict=True):
        if expected is None:
            assert line == "", call
            continue
        found = array_of(line)
        assert (found.dtype, found.shape) == (expected.dtype, expected.shape), call
        np.testing.assert_allclose(found, expected, rtol=1e-5, err_msg=call)
