"""Vectors to likelihood ratios. Knows arrays, not code."""
