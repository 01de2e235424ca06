"""The mark for tests that build and run programs."""

import shutil

import pytest

needs_sandbox = pytest.mark.skipif(
    not all(map(shutil.which, ["bwrap", "g++"])), reason="needs bubblewrap and g++"
)
