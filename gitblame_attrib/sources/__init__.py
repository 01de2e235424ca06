"""Repositories and folders, read into snippets and samples."""
