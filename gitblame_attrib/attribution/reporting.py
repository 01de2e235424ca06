"""Puts the report on accounts together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gitblame_attrib.attribution import error_rates, verdicts
from gitblame_attrib.attribution.accounts import Case, Inquiry, inquire
from gitblame_attrib.attribution.explanations.details import Details
from gitblame_attrib.attribution.explanations.top_evidence import top_evidence
from gitblame_attrib.attribution.linking import links_among_selected, ranked_pairs
from gitblame_attrib.attribution.many_sources import read_sources
from gitblame_attrib.attribution.results import Calibration, ErrorRate, Merged, Report, Revision
from gitblame_attrib.attribution.trained import Model, as_model
from gitblame_attrib.corpus.binaries.programs import require_source
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source
from gitblame_attrib.errors import InputError
from gitblame_attrib.snippet import text_channels

FEWEST_FEATURED = 3
"""So that a screening without a match still shows the grounds of its best leads."""


@dataclass(frozen=True)
class TrainingSummary:
    authors: int
    samples: int
    error_rate: ErrorRate | None
    """How often a known author's held-out work was put down to another; None if untested."""


def summary_of(model: Model) -> TrainingSummary:
    trials = model.classifier.calibrator(text_channels(model.channels), away=False).validation
    rate = error_rates.of_first_choices(trials) if trials else None
    return TrainingSummary(len(model.authors), int(model.classifier.counts.sum()), rate)


def report(
    source: Source = ".",
    accounts: Sequence[str] = (),
    *,
    known: Sequence[Source] = (),
    model: Model | str | Path | None = None,
    prior: float | None = None,
    threshold: float | None = None,
    explain: bool = False,
    describe: Callable[[Inquiry], Details] | None = None,
    options: Options | None = None,
) -> Report:
    """Attribute the accounts that the globs select, or else screen every account.

    `describe` makes the report's details while the sources are open.
    """
    options = options or Options()
    verdicts.Odds.of(prior, threshold)
    known = known_sources(known, model)
    saved = None if model is None else as_model(model, options)
    globs = [accounts] if isinstance(accounts, str) else accounts
    checkpoint, habits = saved is None and options.history, explain or describe is not None
    with read_sources(
        [source], known, options, globs, checkpoint=checkpoint, habits=habits
    ) as read:
        require_source(read.corpus.samples, "`report`")
        inquiry = inquire(
            read.corpus, read.repositories, read.own, options, saved, prior, threshold, read.batches
        )
        inquiry = replace(inquiry, cases=_reconciled(inquiry.cases))
        inquiry = replace(inquiry, cases=_with_evidence(inquiry, explain=explain))
        result = _report(inquiry, prior_estimated=inquiry.screening and prior is None)
        return replace(result, details=describe(inquiry)) if describe else result


def known_sources(known: Sequence[Source], model: object) -> Sequence[Source]:
    if model is not None and known:
        raise InputError("A saved model takes no more candidates; leave out --known or --model.")
    return [known] if isinstance(known, str | Path) else known


def _report(inquiry: Inquiry, *, prior_estimated: bool) -> Report:
    corpus, model, rows = inquiry.corpus, inquiry.model, [case.account for case in inquiry.cases]
    leads = ranked_pairs(inquiry) if inquiry.screening else []
    matches = [lead for lead in leads if lead.probability >= inquiry.odds.threshold]
    selected = sum(case.question.column is not None for case in inquiry.cases)
    return Report(
        **vars(inquiry.odds),
        prior_estimated=prior_estimated,
        screening=inquiry.screening,
        channels=[each for each in model.channels if each in inquiry.options.channels],
        sources=[Revision(each.name, each.revision) for each in corpus.sources],
        candidates=len(model.authors) - (0 if inquiry.screening else selected),
        accounts=rows,
        links=matches if inquiry.screening else links_among_selected(inquiry),
        leads=leads,
        calibration=_calibration(inquiry),
        merged=[
            Merged(key, list(identity.names), list(identity.addresses))
            for key, identity in sorted(corpus.identities.items())
            if len(identity.addresses) > 1 or len(identity.names) > 1
        ],
        left_out=corpus.left_out.counts(),
        skipped_files=corpus.left_out.unreadable(),
        notes=corpus.notes + verdicts.caveat_notes(row.caveat for row in rows),
    )


def _reconciled(cases: Sequence[Case]) -> list[Case]:
    """An account that another one matches is not called unknown, whatever its own answer."""
    matched = {c.account.candidates[0].author for c in cases if c.account.verdict == "match"}
    return [
        replace(case, account=replace(case.account, verdict="unsure", error_rate=None))
        if case.account.verdict == "unknown" and case.account.account in matched
        else case
        for case in cases
    ]


def featured(inquiry: Inquiry) -> list[Case]:
    """The accounts whose grounds are shown: those selected, or the matches and best leads."""
    if not inquiry.screening:
        return [case for case in inquiry.cases if case.account.candidates]
    leads = [case for case in inquiry.cases if case.account.lead]
    return leads[: max(sum(case.account.verdict == "match" for case in leads), FEWEST_FEATURED)]


def _with_evidence(inquiry: Inquiry, *, explain: bool) -> list[Case]:
    """Selected and matched accounts get their top evidence; with `explain`, all featured ones."""
    shown = [
        case
        for case in featured(inquiry)
        if explain or not inquiry.screening or case.account.verdict == "match"
    ]
    by_key = {case.account.account: case for case in inquiry.cases}
    for case, places in zip(shown, top_evidence(inquiry, shown), strict=True):
        account = replace(case.account, telling=places)
        if explain:
            from gitblame_attrib.attribution.explanations.explanation import explain_account

            account = replace(account, explanation=explain_account(inquiry, case))
        by_key[account.account] = replace(case, account=account)
    return list(by_key.values())


def _calibration(inquiry: Inquiry) -> Calibration | None:
    """That of the likeliest answer which has held-out trials behind it."""
    for case in inquiry.cases:
        if case.account.coefficients == "corpus":
            found = verdicts.validation_for(
                inquiry.comparer, case.question, case.posterior.ranking[0]
            )
            return verdicts.validated_calibration(found, inquiry.odds.prior) if found else None
    return None
