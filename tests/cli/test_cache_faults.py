"""Whatever befalls the cache, the answer is right."""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from caches import COMPILED, LOADED, entries, obey_permissions, reverse
from conftest import COMMAND


def test_a_second_process_compiles_nothing_and_neither_does_its_driver(ndcl):
    # Without this, a launch never has more to compile.
    ndcl.environment["POCL_WORK_GROUP_SPECIALIZATION"] = "1"
    assert reverse(ndcl, env={"POCL_CACHE_DIR": "first"})[0] == COMPILED
    for shape in [(3, 1001), (2000, 4096)]:
        assert reverse(ndcl, shape, env={"POCL_CACHE_DIR": "second"})[0] == LOADED
    # PoCL keeps each kernel's machine code as a library. All of it must have come from our entry.
    libraries = list(Path("second").rglob("*.so"))
    assert bool(libraries) == any(Path("first").rglob("*.so"))
    assert all(library.read_bytes() in entries()[0].read_bytes() for library in libraries)


DAMAGE = {
    "it is truncated": lambda data: data[: len(data) // 2],
    "its checksum is wrong": lambda data: data[:-99] + bytes([data[-99] ^ 16]) + data[-98:],
    "it is empty": lambda data: b"",
    "it has format 2": lambda data: data[:8] + b"\2" + data[9:],
}


@pytest.mark.parametrize("reason", DAMAGE)
def test_a_damaged_entry_is_replaced(ndcl, reason):
    reverse(ndcl)
    (entry,) = entries()
    entry.write_bytes(DAMAGE[reason](entry.read_bytes()))
    counts, log = reverse(ndcl)
    assert counts == COMPILED and reason in log
    assert reverse(ndcl)[0] == LOADED


def test_a_damaged_read_only_layer_is_passed_over_and_left_alone(ndcl):
    reverse(ndcl)
    Path("cache").rename("layer")
    layers = {"NDCL_CACHE_PATH": "missing::layer:"}
    assert reverse(ndcl, env=layers)[0] == LOADED and not Path("cache").exists()
    entries("layer")[0].write_bytes(b"damaged")
    assert reverse(ndcl, env=layers)[0] == COMPILED
    assert reverse(ndcl, env=layers)[0] == LOADED
    assert entries("layer")[0].read_bytes() == b"damaged"


def test_a_read_only_directory_serves_what_it_has(ndcl):
    reverse(ndcl)
    Path("cache").chmod(0o555)
    assert reverse(ndcl, preexec_fn=obey_permissions)[0] == LOADED
    counts, log = reverse(ndcl, dtype="u1", preexec_fn=obey_permissions)
    assert counts == COMPILED and "read-only" in log and len(entries()) == 1


def test_a_missing_directory_is_made_if_it_can_be(ndcl):
    assert reverse(ndcl, env={"NDCL_CACHE_DIR": "a/b/c"})[0] == COMPILED and entries("a/b/c")
    counts, log = reverse(ndcl, env={"NDCL_CACHE_DIR": "in.npy/cache"})
    assert counts == COMPILED and "cannot create" in log


def test_without_a_home_nothing_is_saved(ndcl):
    for name in ["HOME", "XDG_CACHE_HOME"]:
        ndcl.environment.pop(name, None)
    counts, log = reverse(ndcl, env={"NDCL_CACHE_DIR": ""})
    assert counts == COMPILED and "HOME" in log
    assert not any(Path().rglob("*.ndcl"))


def test_the_least_recently_used_entry_makes_room(ndcl):
    for dtype in ["f4", "u1", "u2"]:
        reverse(ndcl, dtype=dtype)
    limit = sum(entry.stat().st_size for entry in entries()) * 9 // 10
    entries()[1].unlink()
    reverse(ndcl, dtype="f4")
    reverse(ndcl, dtype="u2", env={"NDCL_CACHE_MAX": str(limit)})
    assert [entry.name.split("-")[0] for entry in entries()] == ["reverse.w2", "reverse.w4"]


def start_reverse(ndcl, number):
    return subprocess.Popen(
        [COMMAND, "run", "in.npy", "reverse", "-o", f"{number}.npy", "--stats", f"{number}.json"],
        env=ndcl.environment | {"NDCL_CACHE_DIR": "cache", "POCL_CACHE_DIR": "driver"},
    )


def test_32_processes_compile_about_once_though_the_first_compiler_was_killed(ndcl):
    np.save("in.npy", np.arange(9, dtype="f4"))
    victim = start_reverse(ndcl, "victim")
    while not any(Path("cache").glob("*.claim")):
        assert victim.poll() is None
        time.sleep(0.002)
    victim.kill()
    victim.wait()

    crowd = [start_reverse(ndcl, number) for number in range(32)]
    assert [process.wait(300) for process in crowd] == [0] * 32
    assert all(np.load(f"{number}.npy").tolist() == [*range(8, -1, -1)] for number in range(32))
    assert sum(json.loads(Path(f"{n}.json").read_text())["compiled"] for n in range(32)) <= 2
    assert len(entries()) == 1
