"""Warns a pseudonymous contributor of what ties a change to their public work."""
