import dask.array as da
import ndcl
import ndcl.dask
import pytest
from comparing import FULL, assert_same, counting
from distributed import Client

QUICK = [
    "(a + x).T.rechunk((6, 2))",
    "(x + a).sum(0)",
    "da.einsum('ij,kj', a, a)",
    "da.ones_like(a)",
]
SLOW = [
    "a.max(0) + a.min() + a.argmax()",
    "a.map_overlap(lambda chunk: chunk + 1, 1, boundary=0)",
    "da.tril(a) + da.isin(a, [1, 2])",
    "da.topk(a, 2)",
    "da.cov(a)",
    "(a.__setitem__(a > 7, 0), a.__setitem__((slice(3, 5), 1), 9), a)[-1]",
]


@pytest.mark.parametrize("text", QUICK + SLOW * FULL)
def test_chunks_stay_on_the_device(text):
    def run(x):
        return eval(text, {"a": da.from_array(x, chunks=(4, 3)), "x": x, "da": da}).compute()

    rtol = 1e-6 if "cov" in text else 0
    assert_same(run(ndcl.asarray(counting((8, 6)))), run(counting((8, 6))), rtol)


def test_each_worker_and_its_successor_has_a_device_of_its_own(monkeypatch, tmp_path):
    monkeypatch.setenv("POCL_DEVICES", "pthread pthread")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with Client(n_workers=2, threads_per_worker=1, **options) as client:

        def describe():
            found = client.run(lambda: (ndcl.Device().index, ndcl.Device().memory_stats()["limit"]))
            return sorted(found.values())

        ndcl.dask.assign_devices(client, matching="Portable", memory_limit=1 << 20)
        (first, limit), (second, _) = before = describe()
        assert (second, limit) == (first + 1, 1 << 20)
        client.restart_workers(list(client.nthreads())[:1])
        assert describe() == before
