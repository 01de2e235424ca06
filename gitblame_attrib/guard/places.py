"""Where the guard keeps its files: in the user's own folders, never in a repository."""

import os
from hashlib import sha256
from pathlib import Path

import platformdirs

PROFILE_VARIABLE = "BLAME_ATTRIB_PROFILE"
_APPLICATION = "blame-attrib"


def profile_path(given: str | Path | None = None) -> Path:
    chosen = given or os.environ.get(PROFILE_VARIABLE)
    return Path(chosen).expanduser() if chosen else data_folder() / "profile"


def data_folder() -> Path:
    return platformdirs.user_data_path(_APPLICATION)


def digest(*parts: str) -> str:
    return sha256(ascii(parts).encode()).hexdigest()
