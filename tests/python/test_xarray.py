import ndcl
import ndcl.dask
import numpy as np
import pytest
import xarray as xr
from comparing import FULL, assert_same

QUICK = [
    "a - a.mean('time')",
    "a.groupby('time.month') - a.groupby('time.month').mean()",
    "a.isel(time=[1, 3]).sum('lon', skipna=False)",
]
SLOW = [
    "a.weighted(np.cos(np.deg2rad(a.lat))).mean(('lat', 'lon'))",
    "a.rolling(time=3, min_periods=2).mean()",
    "a.std('time') + a.median('time') + a.max('time')",
    "a.where(a > 0.5).sum('lon')",
    "a.argmax('lon')",
    "np.deg2rad(a).differentiate('lat')",
    "a.chunk(time=6).rolling(time=3).max().compute()",
    "a.chunk(time=6).sum('time', min_count=1).compute()",
    "a.cumsum('time') + a.prod('lon')",
    "a.quantile([0.1, 0.5], 'time')",
]


@pytest.mark.parametrize("text", QUICK + SLOW * FULL)
def test_a_data_array_stays_on_the_device_and_agrees_with_numpys(text):
    host = np.random.default_rng(0).random((24, 3, 4), np.float32)
    host[3, 1, 1] = np.nan
    coordinates = {"time": xr.date_range("2000", periods=24, freq="MS"), "lat": [10.0, 40, 70]}

    def run(data):
        a = xr.DataArray(data, coordinates, ("time", "lat", "lon"))
        return eval(text, {"a": a, "np": np}).data

    assert_same(run(ndcl.asarray(host)), run(host), rtol=1e-5)
