"""A repository's files as whole samples, each under the person who wrote most of its lines."""

import random
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from gitblame_attrib.corpus.filters.paths import reasons_to_leave_out
from gitblame_attrib.corpus.history.commits import Signature
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.identities import Identity
from gitblame_attrib.git.blame import blame_files
from gitblame_attrib.snippet import Sample, Snippet

MOST_FILES = 500
MAIN_SHARE = 2 / 3
_LARGEST_BYTES = 100_000


def files_by_main_author(
    reader: Evidence, people: Mapping[Signature, Identity], languages: Collection[str], source: int
) -> Iterator[Sample]:
    """A draw of the files in these languages. One with no main author is its own author."""
    repository, paths = reader.repository, reader.paths
    blobs = {p: repository.files[p] for p, own in reader.languages.items() if own in languages}
    left_out, sizes = (
        reasons_to_leave_out(repository, blobs, paths),
        repository.sizes(blobs.values()),
    )
    usable = [p for p in blobs if p not in left_out and 0 < sizes.get(blobs[p], 0) < _LARGEST_BYTES]
    drawn = sorted(random.Random(0).sample(usable, min(len(usable), MOST_FILES)))
    for path, file in blame_files(repository, drawn, reader.ignored, reader.workers).items():
        if not file or not (text := b"\n".join(file.lines)).strip():
            continue
        commits = Counter(commit for commit, _, _ in file.origins)
        lines: Counter[str] = Counter()
        for id_, count in commits.items():
            if not reader.why_not_own(commit := reader.commits[id_]) and commit.signature in people:
                lines[people[commit.signature].key] += count
        main = (key for key, count in lines.items() if count >= MAIN_SHARE * len(file.lines))
        snippet = Snippet(text, reader.languages[path], path, whole_file=True)
        chief = reader.commits[commits.most_common(1)[0][0]]
        author = next(main, f"{source}/{path}")
        yield Sample(path, author, (snippet,), chief.time, source, tuple(chief.signature))
