"""ndcl precompile, ndcl cache, and cache-only mode."""

import json
import os
import pty
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pytest
from caches import LOADED, entries, obey_permissions, reverse
from conftest import COMMAND, NO_DRIVERS

ONLY = {"NDCL_CACHE_ONLY": "1"}
HERE = ["--cache-dir", "cache"]
REVERSE = ["--types", "f32", "--ops", "reverse", *HERE]


def test_a_recorded_run_can_be_precompiled_shipped_and_repeated(ndcl):
    data = np.arange(12, dtype="f4").reshape(3, 4)
    steps = ["reverse=0", "sum=1"]
    ndcl.array(data, *steps, env={"NDCL_RECORD": "app.manifest"})
    signatures = "copy.w4\nreduce.sum.f32\nreverse.w4\n"
    assert Path("app.manifest").read_text() == "ndcl manifest 1\n" + signatures

    summary = ndcl("precompile", "--manifest", "app.manifest", "--jobs", 2, *HERE, umask=0o077)
    assert f"{len(entries())} compiled, 0 present, 0 missing" in summary
    assert all(path.stat().st_mode & 0o006 == 0o004 for path in [Path("cache"), *entries()])

    Path("cache").rename("shipped")
    Path("shipped").chmod(0o555)
    shipped = ONLY | {"NDCL_CACHE_DIR": "none", "NDCL_CACHE_PATH": "shipped"}
    ndcl("precompile", "--check", "--manifest", "app.manifest", env=shipped)
    result = ndcl.array(data, "transpose", "reshape=2,6", *steps, env=shipped)
    np.testing.assert_array_equal(result, data.T.reshape(2, 6)[::-1].sum(1))


def test_a_transfer_records_the_copy_that_another_shape_would_need(ndcl):
    for shape in [(1, 6), (0, 6)]:
        ndcl.array(np.zeros(shape, "i2"), "transpose", env=ONLY | {"NDCL_RECORD": "list"})
        assert Path("list").read_text() == "ndcl manifest 1\ncopy.w2\n"
        Path("list").unlink()


def test_a_record_that_could_not_be_extended_is_refused_before_the_run(ndcl):
    np.save("in.npy", np.zeros(3, "f4"))
    Path("locked").mkdir()
    Path("locked/list").write_text("ndcl manifest 1\n")
    Path("locked").chmod(0o555)
    Path("notes").write_text("not a list\n")
    for path, words in [("locked/list", "read-only"), ("notes", "is not a manifest")]:
        options = {"env": {"NDCL_RECORD": path}, "preexec_fn": obey_permissions}
        assert words in ndcl.refusal(1, "run", "in.npy", "reverse", **options)


def test_a_second_run_builds_only_what_is_missing_or_damaged(ndcl):
    ndcl("precompile", *REVERSE)
    assert f"0 compiled, {len(entries())} present" in ndcl("precompile", *REVERSE)
    entries()[0].write_bytes(b"")
    check = ndcl.call("precompile", "--check", *REVERSE)
    assert check.returncode == 1 and "1 missing" in check.stdout and "it is empty" in check.stderr
    assert f"1 compiled, {len(entries()) - 1} present" in ndcl("precompile", *REVERSE)


def test_an_interrupted_run_shows_progress_and_is_resumed(ndcl):
    arguments = ["precompile", "--ops", "reverse", "--types", "u8,f32", "--jobs", "1", *HERE]
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [COMMAND, *arguments], env=ndcl.environment, stderr=terminal, start_new_session=True
    ) as process:
        os.close(terminal)
        shown = b""
        while b"[1/" not in shown:
            shown += os.read(screen, 4096)
        os.killpg(process.pid, 9)
    os.close(screen)
    summary = ndcl(*arguments)
    assert "0 missing" in summary and " 0 present" not in summary


def test_a_miss_in_cache_only_mode_names_the_command_that_mends_it(ndcl):
    np.save("in.npy", np.zeros(3, "f4"))
    settings = ONLY | {"NDCL_CACHE_DIR": "Ann's $cache"}
    error = ndcl.refusal(1, "run", "in.npy", "reverse", env=settings)
    assert "reverse.w4: not in the cache" in error
    ndcl(*shlex.split(error.split("build it with: ndcl")[1]), env=ONLY)
    assert reverse(ndcl, env=settings)[0] == LOADED


def test_precompile_fails_when_the_result_would_not_last(ndcl):
    small = ndcl.call("precompile", *REVERSE, env={"NDCL_CACHE_MAX": "1K"})
    assert small.returncode == 1 and "raise NDCL_CACHE_MAX" in small.stderr
    Path("cache").chmod(0o555)
    locked = ndcl.call("precompile", "reverse.w1", *HERE, preexec_fn=obey_permissions)
    assert locked.returncode == 1 and "is read-only" in locked.stderr


@pytest.mark.parametrize(
    ("status", "arguments", "words"),
    [
        (2, "precompile --types float", "choose from bool"),
        (2, "precompile --ops rev", "choose from reverse turn copy"),
        (2, "precompile --jobs 0", "--jobs"),
        (2, "precompile sum", "not a signature"),
        (1, "precompile --manifest absent", "cannot read absent"),
        (1, "precompile --device abacus", 'no device matches "abacus"'),
        (2, "cache", "name one of"),
        (2, "cache prune --max lots", "not a size"),
        (2, "cache clear --max 1G", "--max is for prune"),
    ],
)
def test_a_wrong_call_gets_one_line(ndcl, status, arguments, words):
    assert words in ndcl.refusal(status, *arguments.split(), *HERE)


def test_the_cache_is_listed_verified_pruned_and_cleared(ndcl):
    assert ndcl("cache", "path", *HERE) == f"{Path('cache').resolve()}\n"
    assert json.loads(ndcl("cache", "list", "--json", *HERE)) == []
    reverse(ndcl, dtype="u1")
    reverse(ndcl, dtype="f4")
    old, new = entries()
    os.utime(old, (1e9, 1e9))
    Path("cache/notes.txt").write_text("mine")

    first, second = json.loads(ndcl("cache", "list", "--json", *HERE))
    assert (first["signature"], first["last_use"]) == ("reverse.w1", 1e9)
    assert (second["signature"], second["size"]) == ("reverse.w4", new.stat().st_size)
    assert f"{first['device']}, driver {first['driver']}" in ndcl("cache", "list", *HERE)
    assert first["device"] == json.loads(Path("stats.json").read_text())["device"]

    assert "2 sound, 0 unusable" in ndcl("cache", "verify", *HERE)
    assert "removed 1 " in ndcl("cache", "prune", "--max", second["size"], *HERE)
    assert entries() == [new]
    new.write_bytes(new.read_bytes()[:-1])
    verdict = ndcl.call("cache", "verify", *HERE)
    assert verdict.returncode == 1 and f"{new.name}: it is truncated" in verdict.stdout
    ndcl("cache", "clear", *HERE)
    assert os.listdir("cache") == ["notes.txt"]


def test_without_a_driver_the_error_says_what_to_install(ndcl):
    assert "PoCL" in ndcl.refusal(1, "precompile", *HERE, env=NO_DRIVERS)
