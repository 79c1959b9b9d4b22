import os

import ndcl
import numpy as np
import pytest
from comparing import python

PROGRAM = """
import ndcl
twice = ndcl.MapKernel("twice(out T z, in T x)", "z = 2 * x;")
x = ndcl.asarray([1, 2], "f4")
print(ndcl.fuse(lambda x: twice(x) + x)(x))
"""


def test_a_recorded_manifest_precompiles_a_cache_that_covers_the_program(tmp_path, monkeypatch):
    manifest = tmp_path / "naïve.manifest"
    assert python(PROGRAM, env=os.environ | {"NDCL_RECORD": str(manifest)}) == "[3. 6.]\n"
    wanted = ndcl.cache.read_manifest(manifest)
    twice = ndcl.MapKernel("twice(out T z, in T x)", "z = 2 * x;")
    assert {twice.signature(np.float32), "map.add.f32"} < set(wanted)

    ndcl.Device()  # It keeps the cache that it opens with.
    monkeypatch.setenv("NDCL_CACHE_DIR", str(tmp_path / "cache"))
    assert (ndcl.cache.directory(), ndcl.cache.entries()) == (tmp_path / "cache", [])
    python(f"""
from ndcl.cache import precompile, read_manifest
wanted = read_manifest({str(manifest)!r})
assert set(precompile(wanted)) >= set(wanted) and precompile(wanted) == []
""")
    entries = ndcl.cache.entries()
    assert {entry.signature for entry in entries if not entry.problem} >= set(wanted)
    assert all(entry.size == entry.path.stat().st_size for entry in entries)
    assert python(PROGRAM, env=os.environ | {"NDCL_CACHE_ONLY": "1"}) == "[3. 6.]\n"
    assert (ndcl.cache.prune(), ndcl.cache.prune(0), ndcl.cache.entries()) == (0, len(entries), [])


@pytest.mark.parametrize("wait", [True, False])
def test_a_prepared_call_loads_and_compiles_nothing(wait):
    python(f"""
import ndcl
x = ndcl.asarray([1, 2], "f4")
ndcl.cache.prepare(ndcl.cache.builtins("add", "f4"), wait={wait})
ndcl.cache.wait_prepared()
count = lambda: sum(x.device.counters()[key] for key in ("loaded", "compiled"))
before = count()
x + x
assert count() == before > 0
""")


def test_what_is_not_known_is_named(tmp_path):
    with pytest.raises(ValueError, match="no.such"):
        ndcl.cache.prepare(["no.such"])
    with pytest.raises(ValueError, match="summ"):
        ndcl.cache.builtins(["summ"], [np.float32])
    with pytest.raises(FileNotFoundError, match="absent"):
        ndcl.cache.read_manifest(tmp_path / "absent")
    with pytest.raises(ValueError, match="lots"):
        ndcl.cache.prune("lots")
