"""What the headers promise stays as recorded, and is all that the libraries export."""

import shutil
from pathlib import Path

import pytest
from abi import INCLUDE, read_abi, read_record
from conftest import BUILD, run

ABI = read_abi()


def test_nothing_recorded_is_changed_or_removed():
    assert sorted(read_record() - ABI) == []


def test_every_addition_is_recorded():
    assert sorted(ABI - read_record()) == [], "run tests/package/abi.py, and commit abi.txt"


@pytest.mark.parametrize(("library", "table"), [("libndcl.so.0", "-D"), ("libndcl.a", "-g")])
def test_a_library_exports_the_declared_functions_and_nothing_else(library, table):
    listing = run("nm", table, "--defined-only", BUILD / "lib" / library).splitlines()
    exported = {words[2] for words in map(str.split, listing) if len(words) == 3}
    declared = {line.split()[1].rstrip(":") for line in ABI if line.startswith("function ")}
    assert exported == declared
    assert all(name.startswith("ndcl_") for name in exported)


def edited_headers(old, new):
    header = shutil.copytree(INCLUDE, Path("include")) / "ndcl.h"
    assert old in header.read_text()
    header.write_text(header.read_text().replace(old, new, 1))
    return header.parent


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        ("NDCL_F32 = 11", "NDCL_F32 = 15", "enum NDCL_F32: 11"),
        ("NDCL_FLAG_WEAK 2U", "NDCL_FLAG_WEAK 4U", "constant NDCL_FLAG_WEAK: 2U"),
        ("int64_t offset;", "uint64_t offset;", "field ndcl_array.offset: int64_t at 272"),
        ("} ndcl_axes;", "int32_t more; } ndcl_axes;", "struct ndcl_axes: 72 bytes"),
        ("ndcl_real(double", "ndcl_real(float", "function ndcl_real: ndcl_array(double)"),
    ],
)
def test_each_kind_of_break_loses_a_line(old, new, lost):
    assert ABI - read_abi(edited_headers(old, new)) == {lost}


def test_a_sized_struct_may_grow():
    assert read_abi(edited_headers("} ndcl_counters;", "int64_t more; } ndcl_counters;")) > ABI


def test_a_sized_struct_may_not_end_in_padding():
    with pytest.raises(ValueError, match="ndcl_counters ends in padding"):
        read_abi(edited_headers("} ndcl_counters;", "bool more; } ndcl_counters;"))


@pytest.mark.parametrize("header", sorted(path.name for path in INCLUDE.glob("*.h")))
def test_a_header_stands_alone_in_c_and_cpp_and_needs_no_other_library(header):
    Path("user.c").write_text(f"#include <{header}>\n")
    strict = ["-fsyntax-only", "-pedantic-errors", "-Wall", "-Wextra", "-Werror", f"-I{INCLUDE}"]
    strict += ["-DCL_TARGET_OPENCL_VERSION=120"]
    run("c++", "-xc++", "-std=c++11", *strict, "user.c")
    run("cc", "-std=c11", *strict, "-MD", "-MF", "needs", "user.c")
    needs = Path("needs").read_text()
    assert ("/CL/" in needs) == (header == "ndcl_opencl.h")
    assert "/dlpack/" not in needs and "clblast" not in needs
