"""A commit or a range that the user names, as samples."""

from collections import Counter

from gitblame_attrib.corpus.filters.left_out import SHALLOW, LeftOut
from gitblame_attrib.corpus.filters.paths import reasons_to_leave_out
from gitblame_attrib.corpus.gathering import COMMITS_PER_AUTHOR, make_sample
from gitblame_attrib.corpus.history.commits import message_snippet, read_commits
from gitblame_attrib.corpus.history.credit import Credit
from gitblame_attrib.corpus.history.hunks import read_changes
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.refusals import nothing_left
from gitblame_attrib.errors import InputError
from gitblame_attrib.git.repository import Repository, resolve_commit, resolve_range
from gitblame_attrib.snippet import Sample


def read_revisions(
    repository: Repository, name: str, options: Options
) -> tuple[list[Sample], list[str], list[str]]:
    """The samples of the newest commits, the ids of all, and notes on what was skipped."""
    ids = resolve_revisions(repository, name)
    commits = read_commits(repository, options.workers, ids[:COMMITS_PER_AUTHOR])
    if cut_off := repository.shallow.intersection(ids):
        commits = [commit for commit in commits if commit.id not in cut_off]
        if not commits:  # it would seem to have written every file
            raise nothing_left(repository.name, LeftOut(Counter({SHALLOW: len(cut_off)})))
    paths, workers = options.paths, options.workers
    changes = read_changes(repository, commits, paths, workers)
    blobs = {path: blob for read in changes.values() for path, blob in read.blobs.items()}
    left_out = reasons_to_leave_out(repository, blobs, paths)
    samples = []
    for commit in commits:
        if len(commit.parents) < 2:
            code = [s for s in changes[commit.id].change.snippets if s.path not in left_out]
            message = message_snippet(commit.message, commit.id)
            samples.append(make_sample(commit, "", code + [message] * bool(message.text)))
    if not samples:
        raise InputError(f"{name} has nothing but merges; name the commits that were merged.")
    skipped = {path: why for read in changes.values() for path, why in read.change.skipped.items()}
    notes = LeftOut(files=skipped | left_out).notes(name)
    if cut_off:
        notes.append(
            f"The oldest commits of {name} are a shallow clone's boundary, and not judged."
        )
    credit = Credit(repository, commits)
    reasons = Counter(credit.why_not_alone(each) for each in commits if len(each.parents) < 2)
    notes += (
        f"In {name}, {count} of {len(samples)} commits may show nobody's own style ({reason})."
        for reason, count in reasons.items()
        if reason
    )
    return samples, ids, notes


def resolve_revisions(repository: Repository, name: str) -> list[str]:
    ids = resolve_range(repository.origin, name) if ".." in name else None
    if ".." not in name and (commit := resolve_commit(repository.origin, name)):
        ids = [commit]
    if ids == []:
        raise InputError(f"The range {name} has no commits; write it as OLDER..NEWER.")
    if ids is None:
        deepen = ", or run `git fetch --unshallow`, as the clone is shallow" * bool(
            repository.shallow
        )
        raise InputError(
            f"{name} is neither a file nor a commit; check the path or the revision{deepen}."
        )
    return ids
