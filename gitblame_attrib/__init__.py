"""Tells who wrote code from its style, inside git. See docs/api.md."""

__version__ = "0.1.0"
