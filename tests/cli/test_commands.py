import json
import os
import re

import numpy as np
import pytest
from arrays import ramp
from conftest import NO_DRIVERS


def test_help_and_version_need_no_device(ndcl):
    assert re.fullmatch(r"ndcl \d+\.\d+\.\d+\n", ndcl("--version", env=NO_DRIVERS))
    assert "devices" in ndcl("--help", env=NO_DRIVERS)
    assert "rot90=K[,A,B]" in ndcl("run", "--help", env=NO_DRIVERS)


def test_help_mentions_every_step(ndcl):
    steps = ndcl.refusal(2, "run", "in.npy", "spin").split("the steps are")[1].split()
    assert "max" in steps
    assert set(steps) <= set(re.findall(r"[\w-]+", ndcl("run", "--help")))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("walk", 'unknown command "walk"'),
        ("--fast run", "unknown option --fast"),
        ("devices --fast", "unknown option --fast"),
        ("devices extra", '"extra"'),
        ("run", "no input file"),
        ("run in.npy -o", "-o needs a value"),
        ("run in.npy -o out.txt", ".npy or .nc"),
    ],
)
def test_a_wrong_call_names_its_cause(ndcl, arguments, cause):
    assert cause in ndcl.refusal(2, *arguments.split())


def test_devices_are_listed_with_one_default(ndcl):
    devices = json.loads(ndcl("devices", "--json"))
    assert [device["index"] for device in devices] == list(range(len(devices)))
    assert sum(device["default"] for device in devices) == 1
    text = ndcl("devices")
    assert all(f"{device['index']}: {device['name']}" in text for device in devices)


def test_json_is_valid_whatever_bytes_a_name_has(ndcl):
    cache = os.fsdecode(
        b'caf\xe9 \xed\xa0\x80 \xc0\xaf "\\\n' + "é😀".encode() + b"\xe2\x82"
    )
    os.mkdir(cache, 0o700)
    np.save("in.npy", ramp(3))
    ndcl("run", "in.npy", "flip", "--cache-dir", cache)
    entries = json.loads(ndcl("cache", "list", "--json", "--cache-dir", cache))
    assert 'café í\xa0\x80 À¯ "\\\né😀â\x82/' in entries[0]["path"]


def test_options_may_stand_anywhere(ndcl):
    np.save("-in.npy", ramp(3))
    strict = {"POSIXLY_CORRECT": "1"}
    assert (
        ndcl("--device", "0", "run", "./-in.npy", "--raw", "flip", env=strict)
        == "[2. 1. 0.]\n"
    )
    assert ndcl("run", "--device=0", "--", "-in.npy", "flip") == "[2. 1. 0.]\n"


def test_an_unknown_device_is_a_failure(ndcl):
    np.save("in.npy", ramp(3))
    assert "abacus" in ndcl.refusal(1, "run", "in.npy", "--device", "abacus")


def test_an_error_stays_on_one_line(ndcl):
    assert "No such file" in ndcl.refusal(1, "run", "two\nlines.npy")


def test_a_second_process_compiles_nothing_for_another_shape(ndcl, tmp_path):
    np.save("first.npy", ramp(4, 6))
    np.save("second.npy", ramp(300, 517))
    job = ["transpose", "reverse=1", "-o", "out.npy", "--cache-dir", "cache"]
    cold = ndcl.stats("first.npy", *job)
    warm = ndcl.stats(
        "second.npy", *job, env={"POCL_CACHE_DIR": str(tmp_path / "driver")}
    )

    assert cold["compiled"] > 0 and cold["loaded"] == 0
    assert (warm["compiled"], warm["loaded"], warm["launches"]) == (
        0,
        cold["compiled"],
        2,
    )
    assert warm["device"] in ndcl("devices")
    stages = ["open", "read", "upload", "programs", "kernels", "download", "write"]
    assert list(cold["ms"]) == [*stages, "total"]
    assert sum(cold["ms"][stage] for stage in stages) == pytest.approx(
        cold["ms"]["total"], abs=0.1
    )
