"""Tells who wrote code from its style, inside git. The Python interface is `api`."""

__version__ = "0.1.0"
