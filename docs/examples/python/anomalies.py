"""Monthly anomalies of a NetCDF variable, and their mean over the globe, through xarray.

python anomalies.py FILE VARIABLE

The variable's axes must be time, latitude and longitude.
"""

import sys

import ndcl
import numpy as np
import xarray as xr


def global_anomalies(field: xr.DataArray) -> xr.DataArray:
    time, latitude, longitude = field.dims
    by_month = field.groupby(f"{time}.month")
    anomalies = by_month - by_month.mean()
    areas = np.cos(field[latitude] * np.pi / 180)
    return anomalies.weighted(xr.DataArray(areas)).mean((latitude, longitude))


def main(file: str, variable: str) -> None:
    on_host = xr.open_dataset(file)[variable].load()
    result = global_anomalies(on_host.copy(data=ndcl.asarray(on_host.values)))
    assert isinstance(result.data, ndcl.ndarray)
    error = np.abs(result.values - global_anomalies(on_host).values).max()
    print(f"{result.size} months on {result.data.device.name}")
    print(
        f"largest anomaly {float(abs(result).max()):.4f}, largest difference from NumPy {error:.1e}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
