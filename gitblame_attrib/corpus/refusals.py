"""Refusals for too little evidence. Each names what removed the evidence, and the remedy."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.content import REMEDIES
from gitblame_attrib.corpus.filters.left_out import LeftOut
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import LANGUAGES
from gitblame_attrib.text import source_in_words

if TYPE_CHECKING:
    from gitblame_attrib.corpus.gathering import Corpus

_MORE_PEOPLE = "add other people's work with --known"
_OWN_WORK = "add a source with code that people wrote by themselves"
_REMEDIES = REMEDIES | {
    left_out.EXCLUDED: "check --include and --exclude",
    left_out.NOT_DRAWN: "raise --authors or --files",
    left_out.VENDORED: "unset `linguist-vendored` in .gitattributes for code that is your own",
    left_out.GENERATED: "unset `linguist-generated` in .gitattributes for code that is your own",
    left_out.LFS_POINTER: "check the files out with Git LFS, and give them as author folders",
    left_out.MIXED: "say in .mailmap whose commits those are",
    left_out.NO_AUTHOR: "put each author's files in a folder of their own",
    left_out.NOT_SOURCE: "name other kinds of file with --include",
}


def too_little(corpus: "Corpus", authors: int, problem: str = "") -> InputError:
    """The error for a corpus that leaves only so many authors with enough work.

    `problem` takes the place of "has only one author to compare with".
    """
    problem = problem or f"has {'only one' if authors else 'no'} author to compare with"
    start = f"{corpus.source_names} {problem}"
    if incomplete := incomplete_clone(corpus.left_out):
        return InputError(f"{start}, as it {incomplete}.")
    with_work = {sample.author for sample in corpus.samples}
    selected = {key for key in with_work if corpus.identities[key].selected}
    if selected and len(with_work - selected) <= authors:
        return InputError(f"{start}, as --account takes the rest; narrow it, or {_MORE_PEOPLE}.")
    lost = _reasons(corpus.left_out)
    if not corpus.without_work:  # so lines and files cost nobody their place
        whole = {*corpus.left_out.commits, left_out.NOT_DRAWN, left_out.EXCLUDED}
        lost = [reason for reason in lost if reason in whole]
    if lost:
        remedy = _remedy(lost, _MORE_PEOPLE)
        return InputError(f"{start}, as other work is left out ({', '.join(lost)}); {remedy}.")
    return InputError(f"{start}; {_MORE_PEOPLE}.")


def nothing_left(name: str, skipped: LeftOut) -> InputError:
    """The error for a source or a target that has no code to read."""
    name = source_in_words(name)
    if incomplete := incomplete_clone(skipped):
        return InputError(f"{name} {incomplete}.")
    if lost := [reason for reason in _reasons(skipped) if reason != left_out.NOT_SOURCE]:
        remedy = _remedy(lost, _OWN_WORK)
        return InputError(f"All source code in {name} is left out ({', '.join(lost)}); {remedy}.")
    known = ", ".join(language.name for language in LANGUAGES.values() if language.grammar)
    return InputError(f"{name} has no source code ({known}); name other files with --include.")


def incomplete_clone(skipped: LeftOut) -> str:
    """What is wrong with a clone that lacks evidence, and the remedy. It outranks other causes."""
    causes = []
    if skipped.commits[left_out.SHALLOW] or skipped.lines[left_out.SHALLOW]:
        causes.append(
            "is too shallow a clone; run `git fetch --unshallow` in it"
            " (in CI, check out with `fetch-depth: 0`)"
        )
    if left_out.MISSING in skipped.files.values():
        causes.append("lacks the content of its files; clone it without --filter")
    return ". It also ".join(causes)


def _reasons(skipped: LeftOut) -> list[str]:
    """Those of whole commits first, then of files, then of lines; the most frequent first."""
    units = skipped.commits, Counter(skipped.files.values()), skipped.lines
    found = dict.fromkeys(reason for unit in units for reason, _ in (+unit).most_common())
    return [reason for reason in found if reason != left_out.OVER_CAP]


def _remedy(reasons: Iterable[str], otherwise: str) -> str:
    return ", or ".join(list(dict.fromkeys(_REMEDIES.get(each, otherwise) for each in reasons))[:3])
