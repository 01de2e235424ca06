"""Finds where a hunk's lines are in today's files."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from gitblame_attrib.corpus.filters.paths import why_not_loaded
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.snippet import Snippet
from gitblame_attrib.text import split_lines


def places_today(
    repository: Repository, snippets: Sequence[Snippet]
) -> list[tuple[str, int] | None]:
    """The path and first line of each snippet that stands unchanged, in a file of the same name."""
    namesakes = defaultdict(list)
    for path in repository.files:
        namesakes[posixpath.basename(path)].append(path)
    choices = [
        [each.path] if each.path in repository.files else namesakes[posixpath.basename(each.path)]
        for each in snippets
    ]
    sizes = repository.sizes({repository.files[path] for paths in choices for path in paths})
    contents = repository.contents(blob for blob in sizes if not why_not_loaded(sizes[blob]))
    texts = {blob: b"\n%b\n" % b"\n".join(split_lines(raw)) for blob, raw in contents.items()}

    def place(snippet: Snippet, paths: list[str]) -> tuple[str, int] | None:
        for path in paths:
            text, wanted = texts.get(repository.files[path], b""), b"\n%b\n" % snippet.text
            if text.count(wanted) == 1:
                return path, text.count(b"\n", 0, text.index(wanted)) + 1
        return None

    return list(map(place, snippets, choices))
