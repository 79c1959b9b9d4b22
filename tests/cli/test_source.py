import re
from pathlib import Path

import pytest
from conftest import NO_DRIVERS


def test_the_text_is_whole_and_begins_with_the_build_options(ndcl):
    text = ndcl("source", "reverse.w4")
    assert text.startswith("// reverse.w4, built with -cl-std=CL1.2")
    assert "#define WIDTH 4" in text and "KERNEL_OF(" in text and text.endswith("\n")


def test_a_vendors_text_needs_no_device(ndcl):
    texts = {
        vendor: ndcl("source", "--vendor", vendor, "copy.w4.wide", env=NO_DRIVERS)
        for vendor in ["amd", "intel", "nvidia"]
    }
    assert all("copy_tiled" in text and "#define WIDE 1" in text for text in texts.values())
    assert [vendor for vendor, text in texts.items() if "4GB" in text] == ["intel"]
    for setting in ["SPLITS_GRIDS", "PICKS_PARAMETERS"]:
        assert [v for v, text in texts.items() if f"#define {setting} 0" in text] == ["nvidia"]


def test_without_fp64_only_the_programs_that_need_none_have_a_text(ndcl):
    assert "cl_khr_fp64 : enable" in ndcl("source", "--vendor=intel", "map.add.f32")
    assert "cl_khr_fp64 :" not in ndcl("source", "--vendor=intel", "--no-fp64", "map.add.f32")
    assert "needs fp64" in ndcl.refusal(1, "source", "--no-fp64", "reduce.mean.i32")

    listing = ["source", "--list", "--types=f32,f64", "--ops=sum,reverse"]
    every = ndcl(*listing, env=NO_DRIVERS).split()
    assert sorted(every) == ["reduce.sum.f32", "reduce.sum.f64", "reverse.w4", "reverse.w8"]
    assert set(every) - set(ndcl(*listing, "--no-fp64").split()) == {"reduce.sum.f64"}


def test_the_last_signature_of_each_family_has_a_text(ndcl):
    families = {name.split(".")[0]: name for name in ndcl("source", "--list").split()}
    assert {"copy", "map", "matmul", "gemm"} <= set(families)
    for family, name in families.items():
        if family in ("gemm", "gemv", "dot"):
            assert f"void X{family}(" in ndcl("source", f"{family}.f32")
            assert "CLBlast's" in ndcl.refusal(2, "source", "--vendor=amd", name)
        else:
            assert re.search(r"\n\s*(kernel |KERNEL_OF)", ndcl("source", "--vendor=amd", name))


def test_a_users_kernel_comes_from_its_manifest(ndcl):
    name = "map.twice.364d93c41ef129cb.f32"
    lines = ["ndcl manifest 1", name, "| declaration: twice(inout T x)", "| body: x += x;", ""]
    Path("app.manifest").write_text("\n".join(lines))
    assert ndcl("source", "--list", "--manifest", "app.manifest") == name + "\n"
    assert "\nx += x;\n" in ndcl("source", "--manifest", "app.manifest", name)
    assert "not a signature" in ndcl.refusal(2, "source", name)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "give one signature"),
        ("copy.w4 copy.w8", "give one signature"),
        ("copy.w3", '"copy.w3" is not a signature'),
        ("--vendor via copy.w4", '"via" is not amd, intel or nvidia'),
        ("--vendor amd --device 0 copy.w4", "not both"),
        ("--types f32 copy.w4", "go with --list"),
    ],
)
def test_a_wrong_call_names_its_cause(ndcl, arguments, cause):
    assert cause in ndcl.refusal(2, "source", *arguments.split())
