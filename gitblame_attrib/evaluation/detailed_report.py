"""A report with all that its page shows, which includes a test of the model behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.attribution import reporting
from gitblame_attrib.attribution.accounts import Inquiry
from gitblame_attrib.attribution.explanations.details import Details
from gitblame_attrib.attribution.results import Report
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source
from gitblame_attrib.evaluation.metrics import Evaluation, summarize


@dataclass(frozen=True)
class EvaluatedDetails(Details):
    evaluation: Evaluation | None = None
    """None for a saved model, and where nobody has enough work to hold some out."""


def report(
    source: Source = ".",
    accounts: Sequence[str] = (),
    *,
    known: Sequence[Source] = (),
    model: Model | str | Path | None = None,
    prior: float | None = None,
    threshold: float | None = None,
    explain: bool = False,
    details: bool = False,
    options: Options | None = None,
) -> Report:
    """Attribute the accounts that the globs select, or else screen every account.

    `explain` names the habits behind the answers for selected accounts, or for the best leads.
    `details` adds what `write_html` shows.
    """
    return reporting.report(
        source,
        accounts,
        known=known,
        model=model,
        prior=prior,
        threshold=threshold,
        explain=explain,
        describe=_details if details else None,
        options=options,
    )


def _details(inquiry: Inquiry) -> EvaluatedDetails:
    from gitblame_attrib.attribution.explanations.account_details import details_of  # slow
    from gitblame_attrib.evaluation.trials import held_out_trials

    trials = list(held_out_trials(inquiry))
    split = "time" if inquiry.corpus.has_commits else "commit"
    return EvaluatedDetails(details_of(inquiry), summarize(trials, split) if trials else None)
