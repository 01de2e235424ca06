"""The Python interface, described in docs/api.md. Everything else in the package may change."""

from gitblame_attrib.analysis.authorship import blame, who
from gitblame_attrib.analysis.evaluation import evaluate
from gitblame_attrib.analysis.linking import Linking, link
from gitblame_attrib.analysis.metrics import Evaluation
from gitblame_attrib.analysis.reporting import report
from gitblame_attrib.analysis.results import Blame, Report, Who
from gitblame_attrib.analysis.table import Snippets, snippets
from gitblame_attrib.analysis.trained import Model
from gitblame_attrib.analysis.training import train
from gitblame_attrib.analysis.verification import Verification, verify
from gitblame_attrib.errors import InputError
from gitblame_attrib.guard.advice.advising import advise
from gitblame_attrib.guard.advice.results import Advice
from gitblame_attrib.guard.checking import check
from gitblame_attrib.guard.enrolment import enroll
from gitblame_attrib.guard.results import Check, Enrolment
from gitblame_attrib.report.page import write_html
from gitblame_attrib.sources.options import Options
from gitblame_attrib.sources.targets import Text

__all__ = [
    "Advice",
    "Blame",
    "Check",
    "Enrolment",
    "Evaluation",
    "InputError",
    "Linking",
    "Model",
    "Options",
    "Report",
    "Snippets",
    "Text",
    "Verification",
    "Who",
    "advise",
    "blame",
    "check",
    "enroll",
    "evaluate",
    "link",
    "report",
    "snippets",
    "train",
    "verify",
    "who",
    "write_html",
]
