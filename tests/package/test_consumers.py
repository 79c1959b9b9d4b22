"""A C and a C++ application, built in each way that the manual gives, and run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, SOURCE, library_path, pkg_config, run

CONSUMER = Path(__file__).with_name("consumer.c")
NO_DEVICE = 6


def expect_working(program, is_static, **variables):
    assert run(Path(program).resolve(), **variables) == "3 2 1\n"
    assert ("[libndcl.so.0]" in run("readelf", "--dynamic", program)) != is_static


def build_with_cmake(getting_ndcl, languages, *options, libraries=("ndcl", "static")):
    """The output of the build."""
    lines = ["cmake_minimum_required(VERSION 3.21)", f"project(app {' '.join(languages)})"]
    lines.append(getting_ndcl)
    programs = {}
    for language in languages:
        source = shutil.copy(CONSUMER, {"C": "app.c", "CXX": "app.cpp"}[language])
        for library in libraries:
            name = f"{language}_{library}"
            lines.append(f"add_executable({name} {source})")
            lines.append(f"target_link_libraries({name} PRIVATE ndcl::{library})")
            programs[f"out/{name}"] = library == "static"
    Path("CMakeLists.txt").write_text("\n".join(lines))

    run("cmake", "-G", "Ninja", "-B", "out", *options)
    output = run("cmake", "--build", "out")
    for program, is_static in programs.items():
        expect_working(program, is_static)
    return output


@pytest.mark.parametrize("language", ["C", "CXX"])
def test_find_package_gives_both_libraries(prefix, language):
    finding = "find_package(ndcl 0.1 REQUIRED COMPONENTS static)"
    build_with_cmake(finding, [language], f"-DCMAKE_PREFIX_PATH={prefix}")


def test_only_the_static_library_needs_other_packages(prefix):
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON"]
    build_with_cmake("find_package(ndcl REQUIRED)", ["C"], *options, libraries=["ndcl"])
    with pytest.raises(AssertionError, match='"static" is missing'):
        build_with_cmake("find_package(ndcl REQUIRED COMPONENTS static)", ["C"], *options)


@pytest.mark.parametrize("compiler", [["cc"], ["c++", "-xc++"]], ids=["C", "CXX"])
def test_pkg_config_gives_both_libraries(prefix, compiler):
    run(*compiler, CONSUMER, "-o", "shared", *pkg_config(prefix, "--cflags", "--libs"))
    expect_working("shared", False, LD_LIBRARY_PATH=library_path(prefix))

    flags = pkg_config(prefix, "--static", "--cflags", "--libs")
    run(*compiler, CONSUMER, "-o", "static", "-l:libndcl.a", "-Wl,--as-needed", *flags)
    expect_working("static", True)


def test_fetch_content_and_add_subdirectory_build_the_library_and_no_more():
    origin = Path("origin").resolve()
    shutil.copytree(SOURCE, origin, ignore=shutil.ignore_patterns(".*", "build", "out"))
    git = ["git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in ["init --initial-branch=main", "add .", "commit --message=ndcl"]:
        run(*git, *command.split(), GIT_CONFIG_GLOBAL="/dev/null")

    fetching = f"""
        include(FetchContent)
        FetchContent_Declare(ndcl GIT_REPOSITORY {origin.as_uri()} GIT_TAG main)
        FetchContent_MakeAvailable(ndcl)"""
    output = build_with_cmake(fetching, ["C", "CXX"])
    assert "ndcl_command" not in output and not Path("out/CPackConfig.cmake").exists()

    # The fetched tree serves as a vendored one, so that its objects need not be compiled again.
    origin.rename("gone")
    build_with_cmake("add_subdirectory(out/_deps/ndcl-src _deps/ndcl-build)", ["CXX"])
    build_with_cmake("add_subdirectory(out/_deps/ndcl-src _deps/ndcl-build)", ["C"])


def files_under(root):
    return {path.relative_to(root) for path in root.rglob("*") if not path.is_dir()}


def test_the_deb_and_the_tarball_hold_a_working_installation(prefix):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path.cwd())
    (deb,), (tarball,) = Path().glob("ndcl_*.deb"), Path().glob("ndcl-*.tar.gz")
    assert "libxxhash" in run("dpkg-deb", "--field", deb, "Depends")
    assert run("dpkg-deb", "--info", deb, "shlibs").startswith("libndcl 0 ndcl (>= ")
    run("dpkg-deb", "--extract", deb, "deb")
    shutil.unpack_archive(tarball, "tarball")

    for root in [Path("deb/usr").resolve(), next(Path("tarball").resolve().iterdir())]:
        assert files_under(root) == files_under(prefix)
        assert "OpenCL" in run(root / "bin/ndcl", "devices", "--json")
        shutil.rmtree("out", ignore_errors=True)
        finding = "find_package(ndcl REQUIRED COMPONENTS static)"
        build_with_cmake(finding, ["C", "CXX"], f"-DCMAKE_PREFIX_PATH={root}")


def test_an_application_starts_without_opencl(prefix):
    finding = "find_package(ndcl REQUIRED COMPONENTS static)"
    build_with_cmake(finding, ["C"], f"-DCMAKE_PREFIX_PATH={prefix}")
    Path("libOpenCL.so.1").touch()  # It hides the real one, and does not load.
    hidden = os.environ | {"LD_LIBRARY_PATH": f"{Path.cwd()}:{library_path(prefix)}"}
    for program in ["out/C_ndcl", "out/C_static"]:
        done = subprocess.run(program, env=hidden, capture_output=True, text=True, check=False)
        assert done.returncode == NO_DEVICE and "OpenCL is not installed" in done.stdout
