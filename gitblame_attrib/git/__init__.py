"""Runs git and parses what it prints. Knows nothing of authorship."""
