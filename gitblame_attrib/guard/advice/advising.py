"""Advice on the staged change, on commits, or on a file."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from gitblame_attrib.corpus.filters.content import MAX_FILE_BYTES
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.habits.reading import encode
from gitblame_attrib.git.records import Stamp
from gitblame_attrib.guard.advice.drafts import Move, Piece, by_draft, splice
from gitblame_attrib.guard.advice.norms import Norm, author_norm, project_norm
from gitblame_attrib.guard.advice.patch import write_patch
from gitblame_attrib.guard.advice.pieces import file_piece, path_in, proposed_piece, stored
from gitblame_attrib.guard.advice.planning import Step, plan
from gitblame_attrib.guard.advice.proof import proven
from gitblame_attrib.guard.advice.results import Advice, Edit, Message, Outcome, Suggestion
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.style.judge import Judge
from gitblame_attrib.snippet import to_text

MOST_COMMITS = 100
INDEX, WORK_TREE = "index", "work tree"
_NOTHING = "There is no new source code or message to advise on; stage a change, or name a commit."
_NO_NORM = "This project has too little work by others to show a usual style, so custom stands in."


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
            piece = file_piece(context, files[0], stream.read(MAX_FILE_BYTES + 1), or_whole=True)
        return advise_on(context, [piece], pseudonym(context), WORK_TREE, like)
    if not names:
        staged = context.staged(Path(message) if message else None)
        return advise_on(
            context, [proposed_piece(clone, staged)], staged.record.author, INDEX, like
        )
    ids = clone.resolve(names)
    if not ids or len(ids) > MOST_COMMITS:
        raise InputError(f"That is {len(ids)} commits; name between 1 and {MOST_COMMITS}.")
    changes = context.commits(ids)
    pieces = [proposed_piece(clone, each) for each in changes]
    newest = clone.git.line("merge-base", "--independent", *ids).split()[0]
    return advise_on(context, pieces, changes[0].record.author, newest, like)


def advise_on(
    context: RepositoryContext,
    pieces: Sequence[Piece],
    author: Stamp | None,
    base: str,
    like: str | None = None,
) -> Advice:
    """`base` is what the patch applies to."""
    judge = context.judge(author)
    norm = author_norm(context, like) if like else project_norm(context, author)
    pieces = [piece for piece in pieces if piece.drafts]
    steps = plan(pieces, judge, norm)
    every = [move for step in steps for move in step.moves]
    safe = proven(step.moves for step in steps)
    is_there = base in (INDEX, WORK_TREE) or all(move.draft.commit == base for move in safe)
    return Advice(
        suggestions=[suggestion(step, norm, set(safe)) for step in steps],
        me=_outcome(judge, pieces, safe, every),
        like=norm.like,
        like_them=_outcome(norm.judge, pieces, safe, every) if norm.judge else None,
        patch=write_patch(safe, None if is_there else partial(stored, context.clone, base)),
        patch_base=base,
        messages=[
            Message(draft.commit or None, _shown(splice(draft.text, own)))
            for draft, own in by_draft(safe).items()
            if not draft.path
        ],
        notes=[_NOTHING] if not pieces else [] if norm.rates.votes.any() else [_NO_NORM],
    )


def suggestion(step: Step, norm: Norm, safe: set[Move]) -> Suggestion:
    share = norm.share(step.habit, step.instead)
    return Suggestion(
        habit=step.habit.name,
        topic=step.habit.topic,
        now=step.now.words,
        instead=step.instead.words,
        usual_rate=None if share is None else round(share, 4),
        effect=round(step.effect, 3),
        effect_like=round(step.effect_like, 3) if norm.judge else None,
        edits=_by_lines([_edit(move, move in safe) for move in step.moves], step.moves),
    )


def pseudonym(context: RepositoryContext) -> Stamp | None:
    with suppress(InputError):  # advice on a file needs no identity
        return context.clone.stamp("author")
    return None


def _by_lines(edits: Sequence[Edit], moves: Sequence[Move]) -> list[Edit]:
    """Moves on the same lines are one edit."""
    merged: dict[object, Edit] = {}
    for edit, move in zip(edits, moves, strict=True):
        key = move.draft, edit.line, edit.before, edit.safe
        if key in merged:
            both = sorted([*merged[key].replacements, *move.replacements])
            edit = _edit(move._replace(replacements=tuple(both)), edit.safe)
        merged[key] = edit
    return list(merged.values())


def _edit(move: Move, safe: bool) -> Edit:
    draft, changes = move.draft, move.replacements
    line = draft.line_at(changes[0].start)
    start, end = draft.span(line, draft.line_at(changes[-1].end))
    before, after = _shown(draft.text[start:end]), _shown(splice(draft.text, changes, start, end))
    return Edit(draft.commit or None, draft.path or None, line, before, after, safe, list(changes))


def _outcome(judge: Judge, pieces: Sequence[Piece], safe: list[Move], every: list[Move]) -> Outcome:
    states: list[list[Move]] = [[], safe, every]
    return Outcome(*(judge.verdict([piece.edited(moves) for piece in pieces]) for moves in states))


def _shown(text: str) -> str:
    return to_text(encode(text))
