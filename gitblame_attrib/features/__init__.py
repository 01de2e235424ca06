"""Snippets as sparse vectors. Knows nothing of git or of who wrote what."""
