"""Experts, forest, voting, calibration and storage. Knows arrays, not code."""
