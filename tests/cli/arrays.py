"""Makes and compares the tests' arrays and files."""

import math

import netCDF4
import numpy as np


def ramp(*shape, dtype="f4"):
    return np.arange(math.prod(shape)).reshape(shape).astype(dtype)


def assert_same(actual, expected):
    expected = np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(actual, expected)


def add_variable(group, name, dimensions, values, options=None, **attributes):
    """Stores the values and attributes as they are, and makes the dimensions that are missing."""
    values = np.asarray(values)
    dimensions = dimensions.split()
    for dimension, length in zip(dimensions, values.shape):
        if dimension not in group.dimensions and not (
            group.parent and dimension in group.parent.dimensions
        ):
            group.createDimension(dimension, length)
    variable = group.createVariable(
        name,
        str if values.dtype == object else values.dtype,
        dimensions,
        fill_value=attributes.pop("_FillValue", None),
        **(options or {}),
    )
    variable.set_auto_maskandscale(False)
    variable[...] = values
    variable.setncatts(attributes)
    return variable


def save_netcdf(values, dimensions="x", file_format="NETCDF4", **attributes):
    """Writes in.nc, with the one variable v."""
    with netCDF4.Dataset("in.nc", "w", format=file_format) as file:
        add_variable(file, "v", dimensions, values, **attributes)
    return "in.nc"
