"""Reads a class's submissions and their earlier work, and finds the files that are copies."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from gitblame_attrib.attribution.audit.claims import (
    NO_FILES,
    Claim,
    Claims,
    Copy,
    without_own_copies,
)
from gitblame_attrib.attribution.trained import Model
from gitblame_attrib.corpus.files import ARCHIVE
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.corpus.filters.duplicates import passages
from gitblame_attrib.corpus.folders import AuthorFolders
from gitblame_attrib.corpus.gathering import Corpus, gather, identify_everybody
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.identities import matches
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Reader, describe, source_notes
from gitblame_attrib.errors import InputError
from gitblame_attrib.model.work import ELSEWHERE
from gitblame_attrib.snippet import CODE, Sample

_COPIED_SHARE, _FEWEST_PASSAGES = 0.6, 3
"""Of a file's passages that are not in its author's earlier work, this share is in the original."""
_NAMED = 50
_NO_SUBMISSION = (left_out.NOT_SOURCE, left_out.EXCLUDED, left_out.NOT_DRAWN)


def read_submission_claims(
    handed_in: AuthorFolders,
    others: Sequence[Reader],
    globs: Sequence[str],
    saved: Model | None,
    options: Options,
) -> Claims:
    known = Corpus([describe(handed_in)], {}, []) if saved else gather(others, options)
    people = identify_everybody([*others, handed_in])
    known.identities = {each.key: each for each in people.values()} | known.identities
    earlier = set(saved.authors) if saved else {sample.author for sample in known.samples}
    folded = {key.casefold(): key for key in earlier}

    def student(folder: str, key: str) -> str:
        return key if key in earlier else folded.get(folder.casefold(), key)

    students = {f: student(f, people[s].key) for s, f in handed_in.signatures.items()}
    students |= {folder: student(folder, folder) for folder in handed_in.without_work}
    if earlier.isdisjoint(students.values()):
        raise InputError(
            f"Nobody in {handed_in.name} has earlier work; each student's folder needs the same"
            " name there and in the known work, and each week takes a --known of its own."
        )
    samples = [s for folder in handed_in.files for s in handed_in.samples(folder, students[folder])]
    claims = [Claim(sample.id, sample.author, sample, path=sample.id) for sample in samples]
    known.samples = without_own_copies(known.samples, claims)
    copies = _copies(samples, known, handed_in.name)
    claims = [replace(each, copy=copies.get(each.id)) for each in claims]
    reasons = handed_in.left_out.files
    for folder, author in students.items():
        own = [p for p in handed_in.without_work.get(folder, reasons) if _is_below(p, folder)]
        own = [path for path in own if reasons[path] not in _NO_SUBMISSION]
        claims += (Claim(path, author, reason=reasons[path], path=path) for path in own)
        if not own and folder in handed_in.without_work:
            claims.append(Claim(folder, author, reason=NO_FILES, path=folder))
    for glob in globs:
        if not any(_is_named(each.author, glob) for each in claims):
            raise InputError(f"No folder in {handed_in.name} matches {glob!r}; check --author.")
    claims = [c for c in claims if not globs or any(_is_named(c.author, g) for g in globs)]
    folders = (n for n, each in enumerate(known.sources) if not each.revision)
    source = saved.source_of(None) if saved else next(folders, ELSEWHERE)
    notes = source_notes(handed_in) + known.notes
    if not globs and (absent := sorted(earlier.difference(students.values()))):
        notes.append(f"Known, but with nothing handed in: {left_out.some_of(absent, _NAMED)}.")
    return Claims(claims, known, source, describe(handed_in), notes=notes)


def _is_named(author: str, glob: str) -> bool:
    return matches(Signature(*[author] * 4), glob)


def _is_below(path: str, folder: str) -> bool:
    return ARCHIVE.sub("", path.partition("/")[0]) == folder


def _copies(samples: Sequence[Sample], known: Corpus, folder: str) -> dict[str, Copy]:
    """By path. A student's own template is no copy, whoever else has it."""
    files = [(known.sources[each.source].name, each) for each in known.samples]
    files += [(folder, each) for each in samples]
    found = [{n for part in each.channel(CODE) for n in passages(part.text)} for _, each in files]
    holders, written = defaultdict(list), defaultdict[str, set[int]](set)
    for number, ((_, sample), own) in enumerate(zip(files, found, strict=True)):
        for passage in own:
            holders[passage].append(number)
        if number < len(known.samples):
            written[sample.author] |= own
    copies = {}
    for sample, own in zip(samples, found[len(known.samples) :], strict=True):
        new = own - written[sample.author]
        shared = Counter(
            n for each in new for n in holders[each] if files[n][1].author != sample.author
        )
        close = [n for n, count in shared.items() if count >= _COPIED_SHARE * len(new)]
        if close and len(new) >= max(_FEWEST_PASSAGES, len(own) / 4):
            best = min(close, key=lambda n: (n >= len(known.samples), -shared[n], n))
            (source, original), is_earlier = files[best], best < len(known.samples)
            path = PurePath(source, original.id).as_posix()
            copies[sample.id] = Copy(path, original.author, is_earlier)
    return copies
