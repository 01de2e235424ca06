"""Installs the git hooks, and decides what each one stops."""
