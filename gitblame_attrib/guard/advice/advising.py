"""Advice on the staged change, on commits, or on a file."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from gitblame_attrib.corpus.filters.content import MAX_FILE_BYTES
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.records import Stamp
from gitblame_attrib.guard.advice.candidates import Departure, find_departures
from gitblame_attrib.guard.advice.editable import EditableChange, Rewrite, by_document, splice
from gitblame_attrib.guard.advice.formatters import find_formatters
from gitblame_attrib.guard.advice.inputs import file_change, path_in, pending_change, stored
from gitblame_attrib.guard.advice.patch import write_patch
from gitblame_attrib.guard.advice.planning import choose_edits
from gitblame_attrib.guard.advice.remainder import most_similar_passages, unusual_habits
from gitblame_attrib.guard.advice.results import SHOWN, Advice, Edit, Message, Outcome, Suggestion
from gitblame_attrib.guard.advice.target_style import TargetStyle, author_style, project_style
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.results import Verdict
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.model.one_author.ranking import FALSE_ALARMS
from gitblame_attrib.text import encode, to_text

MOST_COMMITS = 100
INDEX, WORK_TREE = "index", "work tree"
_NOTHING = "There is no new source code or message to advise on; stage a change, or name a commit."
_NO_USUAL_STYLE = (
    "Others have done too little here to show a usual style, so advice follows convention."
)


def advise(
    targets: str | Path | Sequence[str | Path] = (),
    repo: str | Path | None = None,
    profile: str | Path | None = None,
    message: str | Path | None = None,
    like: str | None = None,
    options: Options | None = None,
) -> Advice:
    """Advise on commits and ranges, or on one file; or on the staged change and `message`."""
    names = [str(each) for each in ([targets] if isinstance(targets, str | Path) else targets)]
    if names and message:
        raise InputError("--message is for the staged change; give it without a commit or a file.")
    context = RepositoryContext.open(repo, profile, options)
    clone = context.clone
    if files := [file for name in names if (file := Path(repo or "", name)).is_file()]:
        if len(names) > 1:
            raise InputError("Advice takes one file at a time; for several, stage them.")
        if path_in(clone, files[0]).startswith("../"):
            raise InputError(f"{files[0]} is outside this clone; run this in the clone it is for.")
        with files[0].open("rb") as stream:
            change = file_change(context, files[0], stream.read(MAX_FILE_BYTES + 1), or_whole=True)
        return advise_on(context, [change], pseudonym(context), WORK_TREE, like)
    if not names:
        staged = context.staged(Path(message) if message else None)
        return advise_on(
            context, [pending_change(clone, staged)], staged.record.author, INDEX, like
        )
    ids = clone.resolve(names)
    if not ids or len(ids) > MOST_COMMITS:
        raise InputError(f"That is {len(ids)} commits; name between 1 and {MOST_COMMITS}.")
    commits = context.commits(ids)
    changes = [pending_change(clone, each) for each in commits]
    newest = clone.git.line("merge-base", "--independent", *ids).split()[0]
    return advise_on(context, changes, commits[0].record.author, newest, like)


def advise_on(
    context: RepositoryContext,
    changes: Sequence[EditableChange],
    author: Stamp | None,
    base: str,
    like: str | None = None,
) -> Advice:
    """`base` is what the patch applies to."""
    mine = context.classifier(author)
    style = author_style(context, like) if like else project_style(context, author)
    changes = [change for change in changes if change.documents]
    departures = find_departures(changes, style, mine.masker)
    chosen, safe = choose_edits(departures, changes, [mine, *filter(None, [style.classifier])])
    every: list[Rewrite] = []
    suggestions = []
    for number, departure in enumerate(chosen):
        every += departure.rewrites
        share = _verdict(mine, changes, every).share if number < SHOWN else None
        suggestions.append(to_suggestion(departure, style, set(safe), share))
    me = _outcome(mine, changes, safe, every)
    is_there = base in (INDEX, WORK_TREE) or all(each.document.commit == base for each in safe)
    return Advice(
        suggestions=suggestions,
        me=me,
        like=style.like,
        like_them=_outcome(style.classifier, changes, safe, every) if style.classifier else None,
        patch=write_patch(safe, None if is_there else partial(stored, context.clone, base)),
        patch_base=base,
        messages=[
            Message(document.commit or None, _shown(splice(document.text, own)))
            for document, own in by_document(safe).items()
            if not document.path
        ],
        notes=[_NOTHING] if not changes else [] if style.rates else [_NO_USUAL_STYLE],
        threshold=FALSE_ALARMS,
        formatters=find_formatters(context.clone, (d for c in changes for d in c.documents)),
        unusual=list(unusual_habits(departures, chosen, style)),
        most_similar=most_similar_passages(changes, every, mine) if me.after_safe.linkable else [],
    )


def to_suggestion(
    departure: Departure, style: TargetStyle, safe: set[Rewrite], share_after: float | None
) -> Suggestion:
    rate = style.share(departure.language, departure.habit, departure.instead)
    rewrites = departure.rewrites
    return Suggestion(
        habit=departure.habit.name,
        topic=departure.habit.topic,
        now=departure.now.words,
        instead=departure.instead.words,
        usual_rate=None if rate is None else round(rate, 4),
        effect=round(departure.effect, 3),
        effect_like=round(departure.effect_like, 3) if style.classifier else None,
        edits=_by_lines([_edit(each, each in safe) for each in rewrites], rewrites),
        share_after=share_after,
    )


def pseudonym(context: RepositoryContext) -> Stamp | None:
    with suppress(InputError):  # advice on a file needs no identity
        return context.clone.stamp("author")
    return None


def _by_lines(edits: Sequence[Edit], rewrites: Sequence[Rewrite]) -> list[Edit]:
    """Rewrites on the same lines are one edit."""
    merged: dict[object, Edit] = {}
    for edit, rewrite in zip(edits, rewrites, strict=True):
        key = rewrite.document, edit.line, edit.before, edit.safe
        if key in merged:
            both = sorted([*merged[key].replacements, *rewrite.replacements])
            edit = _edit(rewrite._replace(replacements=tuple(both)), edit.safe)
        merged[key] = edit
    return list(merged.values())


def _edit(rewrite: Rewrite, safe: bool) -> Edit:
    document, changes = rewrite.document, rewrite.replacements
    line = document.line_at(changes[0].start)
    start, end = document.span(line, document.line_at(changes[-1].end))
    before, after = (
        _shown(document.text[start:end]),
        _shown(splice(document.text, changes, start, end)),
    )
    return Edit(
        document.commit or None, document.path or None, line, before, after, safe, list(changes)
    )


def _outcome(
    classifier: StyleClassifier,
    changes: Sequence[EditableChange],
    safe: list[Rewrite],
    every: list[Rewrite],
) -> Outcome:
    return Outcome(*(_verdict(classifier, changes, made) for made in ((), safe, every)))


def _verdict(
    classifier: StyleClassifier, changes: Sequence[EditableChange], rewrites: Sequence[Rewrite]
) -> Verdict:
    return classifier.verdict([change.edited(rewrites) for change in changes])


def _shown(text: str) -> str:
    return to_text(encode(text))
