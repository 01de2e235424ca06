"""The Python interface, described in docs/api.md. Everything else in the package may change."""

import inspect
from typing import TYPE_CHECKING

from gitblame_attrib.arguments import checked
from gitblame_attrib.attribution.audit.auditing import audit
from gitblame_attrib.attribution.audit.results import Audit
from gitblame_attrib.attribution.authorship import blame, who
from gitblame_attrib.attribution.learning import train
from gitblame_attrib.attribution.linking import Linking, link
from gitblame_attrib.attribution.results import Blame, Report, Who
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.attribution.verification import Verification, verify
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.targets import Text
from gitblame_attrib.errors import InputError
from gitblame_attrib.evaluation.detailed_report import report
from gitblame_attrib.evaluation.evaluating import evaluate
from gitblame_attrib.evaluation.metrics import Evaluation
from gitblame_attrib.evaluation.table import Snippets, snippets
from gitblame_attrib.guard.advice.advising import advise
from gitblame_attrib.guard.advice.results import Advice
from gitblame_attrib.guard.checking import check
from gitblame_attrib.guard.enrolment import enroll
from gitblame_attrib.guard.hooks.installation import HookStatus, hook_status
from gitblame_attrib.guard.results import Check, Enrolment
from gitblame_attrib.guard.scrub.results import Scrub
from gitblame_attrib.guard.scrub.scrubbing import scrub
from gitblame_attrib.output.page import write_html
from gitblame_attrib.output.sarif import write_sarif

if TYPE_CHECKING:
    from gitblame_attrib.attribution.estimators import AuthorClassifier, StyleVectorizer

__all__ = [
    "Advice",
    "Audit",
    "AuthorClassifier",
    "Blame",
    "Check",
    "Enrolment",
    "Evaluation",
    "HookStatus",
    "InputError",
    "Linking",
    "Model",
    "Options",
    "Report",
    "Scrub",
    "Snippets",
    "StyleVectorizer",
    "Text",
    "Verification",
    "Who",
    "advise",
    "audit",
    "blame",
    "check",
    "enroll",
    "evaluate",
    "hook_status",
    "link",
    "report",
    "scrub",
    "snippets",
    "train",
    "verify",
    "who",
    "write_html",
    "write_sarif",
]


def __getattr__(name: str) -> object:
    """The estimators are imported on first use, since scikit-learn takes seconds to load."""
    if name not in ("AuthorClassifier", "StyleVectorizer"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gitblame_attrib.attribution import estimators

    return getattr(estimators, name)


for _name in __all__:
    if inspect.isfunction(_function := globals().get(_name)):
        globals()[_name] = _function = checked(_function)
        _function.__module__ = __name__  # where pickle looks for it
