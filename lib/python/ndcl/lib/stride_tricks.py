"""Views whose elements overlap."""

from .._shapes import sliding_window_view

__all__ = ["sliding_window_view"]
