"""The installed CMake package, as an application's build uses it."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from caches import entries
from conftest import COMMAND

PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(app C)
find_package(ndcl 0.1 REQUIRED)
add_executable(app app.c)
target_link_libraries(app ndcl::ndcl)
ndcl_precompile(built MANIFEST app.manifest DEVICE "${DEVICE}" DESTINATION "my cache")
ndcl_precompile(shipped MANIFEST app.manifest DEVICE "${DEVICE}" DESTINATION share/app INSTALL)
"""

PROGRAM = """
#include <ndcl_cache.h>
int main(void) { return ndcl_count_signatures(NULL); }
"""


@pytest.fixture
def cmake(ndcl):
    # An application of a sanitized library must be sanitized too.
    settings = (COMMAND.parent / "CMakeCache.txt").read_text()
    flags = re.search("^CMAKE_C_FLAGS:.*?=(.*)", settings, re.MULTILINE)[1]
    extra = {"CFLAGS": flags, "CMAKE_GENERATOR": "Ninja", "CMAKE_PREFIX_PATH": str(Path.cwd())}

    def run(*arguments, **variables):
        environment = ndcl.environment | extra | variables
        return subprocess.run(
            ["cmake", *arguments], env=environment, capture_output=True, text=True, check=False
        )

    run("--install", COMMAND.parent, "--prefix", Path.cwd()).check_returncode()
    Path("CMakeLists.txt").write_text(PROJECT)
    Path("app.c").write_text(PROGRAM)
    Path("app.manifest").write_text("ndcl manifest 1\nreverse.w4\n")
    return run


def test_a_manifest_is_precompiled_by_the_build_and_by_the_installation(ndcl, cmake):
    devices = json.loads(ndcl("devices", "--json"))
    index = next(device["index"] for device in devices if device["default"])
    for step in [f"-B out -DDEVICE={index}", "--build out", "--install out --prefix /opt"]:
        done = cmake(*step.split(), DESTDIR=str(Path("stage").resolve()))
        assert done.returncode == 0, done.stdout + done.stderr
    subprocess.run(["out/app"], env=ndcl.environment, check=True)
    for cache in ["out/my cache", "stage/opt/share/app"]:
        ndcl("precompile", "--check", "reverse.w4", "--device", index, "--cache-dir", cache)


def test_the_build_fails_without_its_device(cmake):
    assert "DEVICE is required" in cmake("-B", "out").stderr
    cmake("-B", "out", "-DDEVICE=abacus").check_returncode()
    for step in [["--build", "out"], ["--install", "out", "--prefix", "stage"]]:
        done = cmake(*step)
        assert done.returncode != 0 and "no device matches" in done.stdout + done.stderr
    assert not entries("out/my cache") and not entries("stage/share/app")
