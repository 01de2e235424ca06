"""A compiled program as a snippet holds it."""

import json
import re
from dataclasses import dataclass

LANDING = ":"
"""The line of a listing that comes before the target of a branch."""


@dataclass(frozen=True)
class Listing:
    """What a binary's snippet holds in place of text."""

    own: list[list[str]]
    """The instructions of each function that the programmer wrote."""
    unsure: list[list[str]]
    """Those of the functions that may as well be a library's."""
    strings: list[str]
    symbols: list[str]
    sizes: list[int]
    """Of the global variables."""
    libraries: list[str]

    def text(self) -> bytes:
        """One line, so that what looks for copied passages takes a program as a whole."""
        # A space keeps the letter of an escape off the next word, which may be a name.
        spaced = [re.sub(r"([\t\n\r])(?=\w)", r"\1 ", string) for string in self.strings]
        return json.dumps(vars(self) | {"strings": spaced}).encode()

    @classmethod
    def of(cls, text: bytes) -> "Listing":
        return cls(**json.loads(text))
