"""Runs provers on a list of claims, and says exactly what was proved."""

__version__ = "0.2.0"
