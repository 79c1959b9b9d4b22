"""The command and the CMake package for Windows, installed and then run under Wine."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

TESTS = Path(__file__).parents[1]
NO_OPENCL = {"WINEDLLOVERRIDES": "opencl=d"}
NO_DEVICE = 6
VENDORS = r"HKLM\SOFTWARE\Khronos\OpenCL\Vendors"
ADAPTER = r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}\0099"


def call(*command, **variables):
    return subprocess.run(
        list(map(str, command)),
        env=os.environ | {"LC_ALL": "C.UTF-8"} | variables,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def run(*command, **variables):
    done = call(*command, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    installed = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", os.environ["NDCL_BUILD"], "--prefix", installed)
    return installed


@pytest.fixture
def ndcl(prefix, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("in.npy", np.arange(35, dtype="f4").reshape(5, 7))
    return "wine", prefix / "bin/ndcl.exe"


def test_a_file_of_any_name_is_read_and_replaced(ndcl):
    name = "δεδομένα 数据.npy"
    # Its bytes include those that a file in text mode would change or stop at.
    data = np.arange(0x0A0D1A00, 0x0A0D1A00 + 35, dtype="i4").reshape(5, 7)
    np.save(name, data)
    run(*ndcl, "run", name, "transpose", "reverse=1", "-o", name)
    assert np.array_equal(np.load(name), data.T[:, ::-1])
    assert sorted(os.listdir()) == ["in.npy", name]


def test_a_clash_of_names_is_seen_in_any_case(ndcl):
    done = call(*ndcl, "run", "in.npy", "-o", "Out.npy", "--stats", r".\OUT.NPY")
    assert done.returncode == 2 and "--stats" in done.stderr
    assert os.listdir() == ["in.npy"]


def test_workers_share_out_programs_that_a_list_of_caches_then_serves(ndcl):
    wanted = ["precompile", "--jobs", 2, "--cache-dir", "καλό", "reverse.w4", "reverse.w8", "copy.w4"]
    assert re.match(r"(\d) programs for .*: \1 compiled, 0 present, 0 missing", run(*ndcl, *wanted))
    assert re.match(r"(\d) programs for .*: 0 compiled, \1 present", run(*ndcl, *wanted, "--check"))
    shipped = {"NDCL_CACHE_PATH": "absent;καλό", "NDCL_CACHE_DIR": "empty", "NDCL_CACHE_ONLY": "1"}
    run(*ndcl, "run", "in.npy", "reverse=0", "-o", "out.npy", **shipped)
    assert np.array_equal(np.load("out.npy"), np.load("in.npy")[::-1])


def test_many_processes_compile_once(ndcl):
    def compiled(number):
        stats = Path(f"{number}.json")
        run(*ndcl, "run", "in.npy", "reverse=0", "--cache-dir", "cache", "--stats", stats)
        return json.loads(stats.read_text())["compiled"]

    with ThreadPoolExecutor() as pool:
        total = sum(pool.map(compiled, range(4)))
    assert total == len(os.listdir("cache")) > 0


def test_first_calls_are_measured_in_processes_of_their_own(ndcl):
    lines = run(*ndcl, "bench", "--json", "first-call.warm.disk").splitlines()
    assert [json.loads(line)["processes"] for line in lines] == [3]


def test_the_doctor_reads_the_registry(ndcl):
    run("wine", "reg", "add", VENDORS, "/v", r"C:\off.dll", "/t", "REG_DWORD", "/d", 1, "/f")
    run("wine", "reg", "add", ADAPTER, "/v", "DriverDesc", "/d", "Some GPU", "/f")
    run("wine", "reg", "add", ADAPTER, "/v", "OpenCLDriverName", "/d", r"C:\gone.dll", "/f")
    done = call(*ndcl, "doctor", **NO_OPENCL)
    for key in (VENDORS, ADAPTER):
        run("wine", "reg", "delete", key, "/f")
    assert done.returncode == 1 and "there is no OpenCL loader" in done.stdout
    assert r"has C:\off.dll switched off" in done.stdout
    assert r"Some GPU names a driver that does not load: C:\gone.dll" in done.stdout


@pytest.mark.usefixtures("ndcl")
def test_an_application_links_either_library_and_starts_without_opencl(prefix):
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.21)
        project(app C)
        find_package(ndcl REQUIRED COMPONENTS static)
        foreach(library ndcl static)
            add_executable(with_${{library}} "{TESTS}/package/consumer.c")
            target_link_libraries(with_${{library}} PRIVATE ndcl::${{library}})
        endforeach()
        target_link_options(with_static PRIVATE -static)""")
    run("cmake", "-B", "out", "-GNinja", "-DCMAKE_SYSTEM_NAME=Windows", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    for library, path in (("ndcl", {"WINEPATH": str(prefix / "bin")}), ("static", {})):
        assert run("wine", f"out/with_{library}.exe", **path) == "3 2 1\n"
        done = call("wine", f"out/with_{library}.exe", **path, **NO_OPENCL)
        assert done.returncode == NO_DEVICE and "OpenCL is not installed" in done.stdout
