"""What NumPy keeps under numpy.lib, where libraries such as xarray look for it."""

from . import stride_tricks

__all__ = ["stride_tricks"]
