"""Compiled programs as listings. A binary is only read, never run."""
