"""The manifests that the first release recorded for NetCDF jobs still cover those jobs."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest
from arrays import save_netcdf

_ = None
FILES = {
    "floats": (np.float32([[1, -9], [4, 4]]), {}),
    "packed": (np.int16([[10, -9], [20, 30]]), {"scale_factor": np.float32(0.5)}),
    "whole": (np.int16([[10, 5], [20, 30]]), {}),
    "gappy": (np.int16([[10, -9], [20, 30]]), {}),
}
DOUBLE = """copy.w4
map.step.b837f2d6dff98210.f32
| declaration: step(out T mapped, in T x)
| body: mapped = (x*2
| body: );
"""
REMAINDER = """copy.w2
map.step.7b2d9e70d86a10f4.i16
| declaration: step(out T mapped, in T x)
| body: mapped = (x%7
| body: );
"""
JOBS = [
    ("floats", "nanmean", 3, "copy.w4\nreduce.nanmean.f32\n"),
    ("floats", "map=x*2", [[2, _], [8, 8]], DOUBLE),
    ("floats", "cast=f64", [[1, _], [4, 4]], "cast.f32.f64\ncopy.w4\ncopy.w8\n"),
    ("floats", "nanmean=0 cast=i16", [2, 4], "cast.f32.i16\ncopy.w2\ncopy.w4\nreduce.nanmean.f32\n"),
    ("packed", "nanmean", 10, "copy.w4\nreduce.nanmean.f32\n"),
    ("whole", "sum", 65, "copy.w2\ncopy.w8\nreduce.sum.i16\n"),
    ("whole", "map=x%7", [[3, 5], [6, 2]], REMAINDER),
    ("gappy", "cast=f32", [[10, _], [20, 30]], "cast.i16.f32\ncopy.w2\ncopy.w4\n"),
    ("gappy", "transpose cast=i32 reverse=1", [[20, 10], [30, _]], "cast.i16.i32\ncopy.w2\ncopy.w4\nreverse.w4\n"),
    ("gappy", "nanmax=0", [20, 30], "copy.w2\nreduce.max.i16\n"),
    ("gappy", "min=0", [10, _], "copy.w2\nreduce.min.i16\n"),
    ("gappy", "find-first=0,gt,15", [1, 1], "copy.w2\ncopy.w8\nreduce.find.i16\n"),
]


def run(ndcl, file, steps, env):
    stored, attributes = FILES[file]
    save_netcdf(stored, "y x", _FillValue=-9, **attributes)
    ndcl("run", "in.nc", *steps.split(), "-o", "out.nc", env=env)
    with netCDF4.Dataset("out.nc") as out:
        return np.ma.asarray(out["v"][...]).tolist()


@pytest.mark.parametrize(("file", "steps", "values", "manifest"), JOBS)
def test_a_job_needs_no_other_programs(ndcl, file, steps, values, manifest):
    assert run(ndcl, file, steps, {"NDCL_RECORD": "new"}) == values
    assert set(Path("new").read_text().splitlines()[1:]) <= set(manifest.splitlines())


def test_an_old_manifest_precompiled_anew_serves_cache_only_mode(ndcl):
    Path("old").write_text("ndcl manifest 1\ncast.i16.f32\ncopy.w2\ncopy.w4\n")
    ndcl("precompile", "--manifest", "old", "--cache-dir", "cache")
    only = {"NDCL_CACHE_ONLY": "1", "NDCL_CACHE_DIR": "cache", "NDCL_CACHE_PATH": ""}
    assert run(ndcl, "gappy", "transpose cast=f32", only) == [[10, 20], [_, 30]]
