"""Puts the audit together."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from gitblame_attrib.attribution.audit import takeover
from gitblame_attrib.attribution.audit.baseline import Baseline
from gitblame_attrib.attribution.audit.claims import SEEN, Claim, Claims
from gitblame_attrib.attribution.audit.commits import read_commit_claims
from gitblame_attrib.attribution.audit.judging import judge, not_judged
from gitblame_attrib.attribution.audit.results import Audit, AuditedAuthor
from gitblame_attrib.attribution.audit.scoring import ClaimedAuthor
from gitblame_attrib.attribution.audit.selection import select
from gitblame_attrib.attribution.audit.submissions import read_submission_claims
from gitblame_attrib.attribution.extraction import Extraction
from gitblame_attrib.attribution.questions import Comparer, Question
from gitblame_attrib.attribution.reporting import known_sources
from gitblame_attrib.attribution.results import Revision
from gitblame_attrib.attribution.trained import Model, as_model
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.binaries.programs import require_source
from gitblame_attrib.corpus.files import is_archive
from gitblame_attrib.corpus.folders import AuthorFolders
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Source, open_readers
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.command import Git
from gitblame_attrib.git.repository import open_repository, resolve_commit
from gitblame_attrib.snippet import CODE, text_channels

FALSE_ALARMS = 0.02
_ORDER = ("unusual", "too-little", "consistent")


def audit(
    *targets: str | Path,
    repo: str | Path = ".",
    since: str | None = None,
    authors: Sequence[str] = (),
    known: Sequence[Source] = (),
    model: Model | str | Path | None = None,
    false_alarms: float | None = None,
    options: Options | None = None,
) -> Audit:
    """Judge changes against the earlier work of the people whose names are on them.

    The targets are commits and ranges of `repo`, or one folder of author folders. `since` and the
    `authors` globs search the history for accounts whose style changed.
    """
    options = options or Options()
    false_alarms = FALSE_ALARMS if false_alarms is None else false_alarms
    if not 0 < false_alarms < 1:
        raise InputError(f"{false_alarms} is no false-alarm rate; give one between 0 and 1.")
    globs = [authors] if isinstance(authors, str) else authors
    known = known_sources(known, model)
    saved = None if model is None else as_model(model, options)
    folder = _submissions(targets, Path(repo), bool(known or saved), since)
    with ExitStack() as stack:
        others = (
            stack.enter_context(open_readers(known, replace(options, rev=None))) if known else []
        )
        if folder:
            options = replace(options, channels=[CODE])
            handed_in = AuthorFolders(folder, replace(options, authors=None, files=None))
            claims = read_submission_claims(handed_in, others, globs, saved, options)
        else:
            repository = stack.enter_context(open_repository(repo, options.rev))
            scope = select(repository, list(map(str, targets)), since, globs, options.workers)
            claims = read_commit_claims(repository, scope, others, saved, options)
    require_source([each.sample for each in claims.changes if each.sample], "`audit`")
    return audit_claims(claims, saved, false_alarms, options)


def _submissions(
    targets: Sequence[str | Path], repo: Path, has_known: bool, since: str | None
) -> Path | None:
    """The target, where it is a folder of author folders. A branch of the same name comes first."""
    folders = [
        repo / each
        for each in targets
        if ((repo / each).is_dir() or is_archive(repo / each))
        and (isinstance(each, Path) or not resolve_commit(Git(repo.absolute()), each))
    ]
    if not folders:
        return None
    if (folders[0] / ".git").exists() or (folders[0] / "objects/pack").is_dir():
        raise InputError(f"{folders[0]} is a repository; run this in it, and name commits.")
    if len(targets) > 1 or since is not None:
        raise InputError("A folder of submissions is audited alone; name one, without --since.")
    if not has_known:
        raise InputError(f"Name the earlier work of the people in {folders[0]} with --known.")
    return folders[0]


def audit_claims(
    claims: Claims, saved: Model | None, false_alarms: float, options: Options
) -> Audit:
    comparer = comparer_for(claims, saved, options)
    by_author: dict[str, list[Claim]] = defaultdict(list)
    for claim in claims.changes:
        is_seen = saved and claim.sample and saved.has_seen(claim.sample)
        by_author[claim.author].append(replace(claim, reason=SEEN) if is_seen else claim)
    rows: list[AuditedAuthor] = []
    cases: list[tuple[ClaimedAuthor, list[Claim]]] = []
    for key, own in by_author.items():
        if not comparer or key not in comparer.numbers:
            rows.append(not_judged(key, own))
            continue
        author = ClaimedAuthor(comparer, comparer.numbers[key], claims.source)
        own = list(map(author.comparable, own))
        if any(each.sample for each in own):
            cases.append((author, own))
        else:
            rows.append(not_judged(key, own, author.known))
    threshold = takeover.scan_threshold(false_alarms, len(cases)) if claims.scan else None
    questions = [Question([c.sample for c in own if c.sample], claims.source) for _, own in cases]
    for case, work in zip(
        cases, comparer.sample_scores(questions) if comparer else (), strict=True
    ):
        rows.append(judge(*case, work, false_alarms, threshold))
    rows.sort(key=lambda row: (_ORDER.index(row.verdict), row.p_value or 0, row.author))
    model, origin = comparer.model if comparer else None, claims.origin
    others = (each for each in (model or claims.known).sources if each.name != origin.name)
    return Audit(
        false_alarms=false_alarms,
        threshold=threshold or false_alarms,
        scan=claims.scan,
        unit="commit" if origin.revision else "file",
        channels=[c for c in options.channels if not model or c in model.channels],
        sources=[Revision(each.name, each.revision) for each in (origin, *others)],
        genuine_changes=max((len(author.genuine) for author, _ in cases), default=0),
        authors=rows,
        left_out=claims.known.left_out.counts(),
        notes=list(claims.notes),
    )


def comparer_for(claims: Claims, saved: Model | None, options: Options) -> Comparer | None:
    """None where there is nothing to score."""
    if not any(each.sample for each in claims.changes):
        return None
    names = sorted({*claims.known.names, *(saved.names if saved else ())})
    extraction = Extraction(names, options)
    if saved:
        return Comparer(saved, extraction, options.channels)
    fitted = fit(claims.known, options, extraction=extraction)
    baseline = Baseline.of(fitted.classifier, fitted.work, [text_channels(options.channels)])
    return Comparer(replace(fitted.model, baseline=baseline), extraction, options.channels)
