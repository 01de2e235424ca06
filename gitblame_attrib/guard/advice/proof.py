"""Which edits provably keep a file's meaning."""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence

from gitblame_attrib.features.meaning import same_meaning
from gitblame_attrib.guard.advice.drafts import Draft, Move
from gitblame_attrib.snippet import MESSAGE

_CHECKS = 24
"""For each file. What is not proved by then counts as not safe."""


def proven(groups: Iterable[Sequence[Move]]) -> list[Move]:
    """Mechanical moves that are safe when all are made. A group may be safe only as a whole."""
    files: dict[Draft, list[list[Move]]] = defaultdict(list)
    for group in groups:
        own = defaultdict(list)
        for move in group:
            if move.mechanical:
                own[move.draft].append(move)
        for draft, moves in own.items():
            files[draft].append(moves)
    return [move for draft, own in files.items() for move in _proven_in(draft, own)]


def _proven_in(draft: Draft, groups: list[list[Move]]) -> list[Move]:
    def holds(moves: list[Move]) -> bool:
        edited = draft.edited_content(each for move in moves for each in move.replacements)
        return same_meaning(draft.content, edited, draft.language)

    every = [move for group in groups for move in group]
    if draft.language == MESSAGE or holds(every):
        return every
    safe: list[Move] = []
    waiting = deque(groups)
    for _ in range(_CHECKS):
        if not waiting:
            break
        moves = waiting.popleft()
        if holds(safe + moves):
            safe += moves
        elif moves[0].divisible and (half := len(moves) // 2):
            waiting += [moves[:half], moves[half:]]
    return safe
