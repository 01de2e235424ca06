"""The families of features, and how much each counts."""

from enum import IntEnum

import numpy as np

from gitblame_attrib.vectors import BLOCKS


class Block(IntEnum):
    TOKENS = 0
    CHARACTERS = 1
    SHAPES = 2
    NAMING = 4
    LAYOUT = 5
    SYNTAX = 6
    COMMENT_WORDS = 7
    COMMENT_FORM = 8
    NEW_TOKENS = 9
    """Those that the lines around a hunk do not have, so that its author did not just copy them."""
    NEW_FORM = 10

    PROSE_TOKENS = 16
    PROSE_CHARACTERS = 17
    PROSE_SHAPES = 18
    PROSE_FORM = 19
    SUBJECT = 20
    BODY = 21
    PROSE_LAYOUT = 22
    PROSE_WORDS = 23
    FUNCTION_WORDS = 24
    """How often each is used, which only a text longer than a message can show."""

    INSTRUCTIONS = 25
    CONTROL_FLOW = 26
    CALLS = 27
    CONSTANTS = 28
    UNSURE_CODE = 29
    """The part of a stripped binary that may as well be a library's."""
    STRINGS = 30
    SYMBOLS = 31


_UNUSUAL: dict[int, float] = {
    Block.NAMING: 2,
    Block.SYNTAX: 0.5,
    Block.BODY: 0.5,
    Block.PROSE_LAYOUT: 0.5,
    Block.INSTRUCTIONS: 2,
    Block.CONSTANTS: 0.25,
    Block.UNSURE_CODE: 0.1,
    Block.SYMBOLS: 1.5,
}
WEIGHTS = np.array([_UNUSUAL.get(block, 1.0) for block in range(BLOCKS)], np.float32)
"""Each block's share in the similarity of two documents."""

_UNUSUAL_IN_FILES = _UNUSUAL | {
    Block.NAMING: 0.7,
    Block.SHAPES: 1.5,
    Block.NEW_TOKENS: 0.5,
    Block.NEW_FORM: 1.5,
}
FILE_WEIGHTS = np.array([_UNUSUAL_IN_FILES.get(block, 1.0) for block in range(BLOCKS)], np.float32)
"""For a corpus of whole files, where names tell more of the task than of the author."""
