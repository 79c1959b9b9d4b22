"""The whole command. tests/doctor has the broken set-ups and the wrong results."""

import json
import re
from pathlib import Path

from conftest import NO_DRIVERS


def test_the_report_describes_the_device_and_passes_every_kernel(ndcl):
    done = ndcl.call("doctor", env={"NDCL_CACHE_MAX": "2G", "SECRET_TOKEN": "hush"})
    setup, kernels = done.stdout.split("Kernels, against the host")
    assert done.returncode == ("PROBLEM" in setup), done.stdout
    assert "PROBLEM" not in kernels and "matrix product by CLBlast" in kernels

    assert setup.startswith(ndcl("--version").strip())
    assert "NDCL_CACHE_MAX=2G" in setup and "hush" not in setup
    for device in json.loads(ndcl("devices", "--json")):
        assert device["name"] in setup and device["driver"] in setup


def test_a_missing_clblast_is_noted_and_is_no_problem(ndcl):
    Path("libclblast.so.1").touch()
    done = ndcl.call("doctor", env={"LD_LIBRARY_PATH": str(Path.cwd())})
    kernels = done.stdout.split("Kernels, against the host")[1]
    assert "PROBLEM" not in kernels and "own kernels take its place" in kernels
    assert "libclblast.so.1" in kernels


def test_without_a_driver_it_says_what_to_install(ndcl):
    done = ndcl.call("doctor", env=NO_DRIVERS)
    assert done.returncode == 1
    assert "has no ICD file" in done.stdout and "pocl-opencl-icd" in done.stdout
    assert re.search(r"\d problems found\.\n$", done.stdout)


def test_it_still_speaks_when_the_loader_does_not_load(ndcl):
    Path("libOpenCL.so.1").touch()
    broken = {"LD_LIBRARY_PATH": str(Path.cwd()), **NO_DRIVERS}
    done = ndcl.call("doctor", env=broken)
    assert done.returncode == 1
    assert "no OpenCL loader" in done.stdout and "ocl-icd-libopencl1" in done.stdout
    assert re.search("libOpenCL.so.1.*ndcl doctor", ndcl.refusal(1, "devices", env=broken))


def test_a_device_that_cannot_be_opened_is_a_problem(ndcl):
    done = ndcl.call("doctor", "--device", "abacus")
    assert done.returncode == 1 and 'no device matches "abacus"' in done.stdout
