"""The manual is tested against an installation, as the package is."""

from package.conftest import in_scratch, prefix

__all__ = ["in_scratch", "prefix"]
