"""The map step, and its way through a manifest."""

from pathlib import Path

import numpy as np
import pytest
import xarray
from arrays import assert_same, ramp, save_netcdf

# It has all that a step, a manifest or a comment could take for its own.
AWKWARD = "x >= 2 && x != 4 ? fmax(x, 3.5f) :\t('#' | '\\'') /* \"größe\" */\n\n// a|b # c"


def awkward(a):
    return np.where((a >= 2) & (a != 4), np.maximum(a, 3.5), ord("#") | ord("'")).astype(a.dtype)


def test_an_expression_is_taken_as_it_is_typed(ndcl):
    a = ramp(2, 3)
    assert_same(ndcl.array(a, "transpose", f"map={AWKWARD}", "flip=0"), awkward(a.T)[::-1])


def test_the_result_keeps_its_type_but_not_the_units_which_may_have_changed(ndcl):
    save_netcdf(np.int16([3, -5]), units="K", comment="Kept.", valid_range=np.int16([-5, 3]))
    ndcl("run", "in.nc", "map=x * 2.5f", "-o", "out.nc")
    result = xarray.load_dataset("out.nc").v
    assert_same(result.values, np.int16([7, -12]))
    assert result.attrs == {"comment": "Kept."}


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("2 * y", "use of undeclared identifier 'y'"),
        ("(x", "expected ')'"),
        ("x +", "expected expression"),
    ],
)
def test_a_bad_expression_is_shown_and_nothing_is_written(ndcl, expression, words):
    np.save("in.npy", ramp(3))
    message = ndcl.refusal(2, "run", "in.npy", f"map={expression}", "-o", "out.npy")
    assert message == f"ndcl run: map={expression}: not an OpenCL C expression in x: {words}\n"
    assert not Path("out.npy").exists()


def test_an_expression_is_required(ndcl):
    assert "expected map=EXPRESSION" in ndcl.refusal(2, "run", "in.npy", "map=")


def test_a_manifest_keeps_the_text_whatever_its_line_ends_and_refuses_an_edit(ndcl):
    a, step = ramp(5), f"map={AWKWARD}"
    np.save("in.npy", a)
    empty = {"NDCL_CACHE_ONLY": "1", "NDCL_CACHE_DIR": "empty", "NDCL_RECORD": "app.manifest"}
    assert "--manifest FILE" in ndcl.refusal(1, "run", "in.npy", step, env=empty)

    text = Path("app.manifest").read_bytes()
    Path("windows.manifest").write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    assert " 0 missing" in ndcl("precompile", "--manifest", "windows.manifest")
    assert_same(ndcl.array(a, step, env={"NDCL_CACHE_ONLY": "1"}), awkward(a))

    Path("edited.manifest").write_bytes(text.replace(b"3.5f", b"4.5f"))
    message = ndcl.refusal(1, "precompile", "--manifest", "edited.manifest")
    assert "edited.manifest:3: the text under map.step." in message and "was changed" in message
