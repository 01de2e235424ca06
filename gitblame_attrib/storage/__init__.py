"""Whole-file writes, the cache, and the stored formats with their migrations."""
