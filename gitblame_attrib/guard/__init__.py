"""Warns a pseudonymous contributor of what ties a change to their public work."""

import importlib
from typing import TYPE_CHECKING, Any

from gitblame_attrib.guard.results import Check, Enrolment, Leak, Place, Unread, Verdict

if TYPE_CHECKING:
    from gitblame_attrib.guard.checking import check
    from gitblame_attrib.guard.enrolment import enroll

__all__ = ["Check", "Enrolment", "Leak", "Place", "Unread", "Verdict", "check", "enroll"]
_MODULES = {"check": "checking", "enroll": "enrolment"}


def __getattr__(name: str) -> Any:
    """Imports on first use, since a check has no time for what enrolment needs."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
