"""What any hook that runs does for the others. It needs no model, and so imports none."""

import os
from pathlib import Path

from gitblame_attrib.git.clone import Clone
from gitblame_attrib.guard.hooks.installation import SETTING, Hooks
from gitblame_attrib.guard.places import profile_path

_GUARDED = "BLAME_ATTRIB_GUARDED"
"""Set by our script: to `self` for the guard, and to its stage and folder for an earlier hook."""


def is_under_framework() -> bool:
    return "PRE_COMMIT" in os.environ and os.environ.get(_GUARDED) != "self"


def is_run_twice(stage: str) -> bool:
    """Whether a hook manager calls us from inside our own script, which checks by itself."""
    return os.environ.get(_GUARDED) == f"{stage} {Path.cwd()}"


def keep_hooks_alive(clone: Clone) -> list[str]:
    """Put back hooks that were displaced, and return what to tell the user."""
    hooks = Hooks(clone)
    if is_under_framework() and SETTING not in clone.config and profile_path().is_file():
        hooks.install()
        return [
            "The guard has installed its own hooks too, since pre-commit runs none for a push of a"
            " tag alone. To remove the guard, take it out of pre-commit's configuration and run"
            " `blame-attrib hook uninstall`."
        ]
    if hooks.repair():
        return ["The guard's hooks were out of place, and are installed again. Others still run."]
    return []
