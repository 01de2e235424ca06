"""Puts the report on accounts together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.accounts import Case, Inquiry, caveat_notes, merged_identities
from gitblame_attrib.attribution.explanations.top_evidence import telling_places
from gitblame_attrib.attribution.linking import links_among_selected
from gitblame_attrib.attribution.results import Account, Calibration, Link, Report, Revision
from gitblame_attrib.attribution.trained import Model, as_model
from gitblame_attrib.corpus.binaries.programs import require_source
from gitblame_attrib.corpus.gathering import gather
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source, open_readers
from gitblame_attrib.errors import InputError
from gitblame_attrib.snippet import CODE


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

    `explain` names the habits behind each selected or matched account's answer.
    `details` adds what `write_html` shows.
    """
    options = options or Options()
    verdicts.Odds.of(prior, threshold)
    if model is not None and known:
        raise InputError("A saved model takes no more candidates; leave out --known or --model.")
    saved = None if model is None else as_model(model)
    known = [known] if isinstance(known, str | Path) else known
    with open_readers([source, *known], options) as readers:
        globs = [accounts] if isinstance(accounts, str) else accounts
        corpus = gather(readers, options, globs, checkpoint=saved is None and options.history)
        require_source(corpus.samples, "`report`")
        if not corpus.has_commits:
            options = replace(options, channels=[CODE])
        repositories = [reader.repository for reader in readers]
        inquiry = Inquiry.of(corpus, repositories, options, saved, prior, threshold)
        cases = sorted(inquiry.cases(len(readers) - len(known)), key=_likeliest_first)
        cases = _with_grounds(inquiry, list(_reconciled(cases)), explain=explain)
        result = _report(inquiry, cases)
        if not details:
            return result
        from gitblame_attrib.attribution.explanations.account_details import details_of

        return replace(result, details=details_of(inquiry, cases))


def _report(inquiry: Inquiry, cases: Sequence[Case]) -> Report:
    corpus, model, rows = inquiry.corpus, inquiry.model, [case.account for case in cases]
    return Report(
        prior=inquiry.odds.prior,
        threshold=inquiry.odds.threshold,
        screening=inquiry.screening,
        channels=[model.channels[number] for number in inquiry.channels],
        sources=[Revision(each.name, each.revision) for each in corpus.sources],
        candidates=len(model.authors),
        accounts=rows,
        links=_links(rows) if inquiry.screening else links_among_selected(inquiry),
        calibration=_calibration(inquiry) if any(map(_has_probability, rows)) else None,
        merged=merged_identities(corpus),
        left_out=corpus.left_out.counts(),
        skipped_files=corpus.left_out.unreadable(),
        notes=corpus.notes + caveat_notes({row.caveat for row in rows}),
    )


def _reconciled(cases: Sequence[Case]) -> Iterator[Case]:
    """An account that another one matches is not called unknown, whatever its own answer."""
    linked = {key for link in _links([case.account for case in cases]) for key in link.accounts}
    for case in cases:
        doubted = case.account.verdict == "unknown" and case.identity.key in linked
        yield replace(case, account=replace(case.account, verdict="unsure")) if doubted else case


def _with_grounds(inquiry: Inquiry, cases: Sequence[Case], *, explain: bool) -> list[Case]:
    """Selected and matched accounts get their telling snippets, and an explanation if wanted."""
    told = [
        case
        for case in cases
        if case.answer.ranking and (not inquiry.screening or case.account.verdict == "match")
    ]
    by_key = {case.identity.key: case for case in cases}
    for case, telling in zip(told, telling_places(inquiry, told), strict=True):
        explanation = inquiry.explain(case) if explain else None
        account = replace(case.account, telling=telling, explanation=explanation)
        by_key[case.identity.key] = replace(case, account=account)
    return list(by_key.values())


def _has_probability(account: Account) -> bool:
    return any(each.probability is not None for each in account.candidates)


def _calibration(inquiry: Inquiry) -> Calibration | None:
    at_home = inquiry.fitted or inquiry.home is not None
    judge = (inquiry.judge(away=False) if at_home else None) or inquiry.judge(away=True)
    return verdicts.rehearsed_calibration(judge, inquiry.odds.prior) if judge else None


def _likeliest_first(case: Case) -> tuple[float, int, str]:
    row = case.account
    probability = row.candidates[0].probability if row.candidates else None
    return 1 if probability is None else -probability, -row.evidence.commits, row.account


def _links(rows: Sequence[Account]) -> list[Link]:
    """Each matched pair once, with the higher of its probabilities."""
    links: dict[frozenset[str], Link] = {}
    for row in rows:
        if row.verdict == "match":
            pair = row.account, row.candidates[0].author
            links.setdefault(frozenset(pair), Link(pair, row.candidates[0].probability or 0.0))
    return list(links.values())
