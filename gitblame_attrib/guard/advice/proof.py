"""Which edits provably keep a file's meaning."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from gitblame_attrib.guard.advice.editable import EditableText, Rewrite

_CHECKS = 24
"""For each file. What is not proved by then counts as not safe."""


def proven(groups: Iterable[Sequence[Rewrite]]) -> list[Rewrite]:
    """Mechanical rewrites that are safe when all are made. A group may be safe only as a whole."""
    files: dict[EditableText, list[list[Rewrite]]] = defaultdict(list)
    for group in groups:
        own = defaultdict(list)
        for rewrite in group:
            if rewrite.mechanical:
                own[rewrite.document].append(rewrite)
        for document, rewrites in own.items():
            files[document].append(rewrites)
    return [rewrite for document, own in files.items() for rewrite in _proven_in(document, own)]


def _proven_in(document: EditableText, groups: list[list[Rewrite]]) -> list[Rewrite]:
    def holds(rewrites: list[Rewrite]) -> bool:
        return document.keeps_meaning(each for one in rewrites for each in one.replacements)

    every = [rewrite for group in groups for rewrite in group]
    if not document.is_provable:
        return []
    if holds(every):
        return every
    safe: list[Rewrite] = []
    waiting = deque(groups)
    for _ in range(_CHECKS):
        if not waiting:
            break
        rewrites = waiting.popleft()
        if holds(safe + rewrites):
            safe += rewrites
        elif rewrites[0].divisible and (half := len(rewrites) // 2):
            waiting += [rewrites[:half], rewrites[half:]]
    return safe
