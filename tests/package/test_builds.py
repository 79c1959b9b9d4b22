"""ndcl builds and installs with each generator, compiler and build type, alone and as a part."""

import os
import shutil
from pathlib import Path

import pytest
from conftest import SOURCE, library_path, pkg_config, run

CONSUMER = Path(__file__).with_name("consumer.c")
JOBS = ["--parallel", os.cpu_count()]


@pytest.fixture(autouse=True)
def without_preferences(monkeypatch):
    for name in ["CMAKE_GENERATOR", "CMAKE_BUILD_TYPE", "CC", "CFLAGS"]:
        monkeypatch.delenv(name, raising=False)


def expect_usable(prefix):
    run("cc", CONSUMER, "-o", "shared", *pkg_config(prefix, "--cflags", "--libs"))
    assert run("./shared", LD_LIBRARY_PATH=library_path(prefix)) == "3 2 1\n"
    flags = pkg_config(prefix, "--static", "--cflags", "--libs")
    run("cc", CONSUMER, "-o", "static", "-l:libndcl.a", "-Wl,--as-needed", *flags)
    assert run("./static") == "3 2 1\n"


@pytest.mark.parametrize(
    "options",
    [
        [],
        pytest.param(
            ["-GNinja", "-DCMAKE_C_COMPILER=clang", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS=-Werror"],
            marks=pytest.mark.skipif(
                os.environ.get("NDCL_TEST_FULL") != "1", reason="tools/check-macos runs clang too"
            ),
        ),
    ],
    ids=["as-it-comes", "ninja-clang-debug"],
)
def test_on_its_own(options):
    run("cmake", "-S", SOURCE, "-B", "out dir", *options)
    run("cmake", "--build", "out dir", *JOBS)
    run("cmake", "--install", "out dir", "--prefix", "prefix")
    shutil.rmtree("out dir")
    assert "OpenCL" in run("prefix/bin/ndcl", "devices", "--json")
    expect_usable(Path("prefix").resolve())


@pytest.mark.skipif(os.environ.get("NDCL_TEST_FULL") != "1", reason="test_consumers.py has one such")
@pytest.mark.parametrize(
    ("options", "config", "directory"),
    [
        (["-GUnix Makefiles", "-DCMAKE_C_COMPILER=clang", "-DCMAKE_BUILD_TYPE=Release"], [], "out"),
        (["-GUnix Makefiles", "-DCMAKE_C_COMPILER=gcc"], [], "out"),
        (
            ["-GNinja Multi-Config", "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON"],
            ["--config", "Release"],
            "out/Release",
        ),
    ],
    ids=["make-clang-release", "make-gcc-no-type", "multi-config-lto"],
)
def test_inside_another_project(options, config, directory):
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(app C)
        add_subdirectory("{SOURCE}" ndcl)
        foreach(library ndcl static)
            add_executable(with_${{library}} "{CONSUMER}")
            target_link_libraries(with_${{library}} PRIVATE ndcl::${{library}})
        endforeach()""")
    run("cmake", "-B", "out", *options)
    run("cmake", "--build", "out", *config, *JOBS)
    for library in ["ndcl", "static"]:
        assert run(f"{directory}/with_{library}") == "3 2 1\n"
    run("cmake", "--install", "out", *config, "--prefix", "prefix")
    expect_usable(Path("prefix").resolve())
