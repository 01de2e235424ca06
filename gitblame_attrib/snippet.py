"""What every source yields: snippets, grouped into the samples that vote."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

CODE = "code"
MESSAGE = "message"
ACTIVITY = "activity"
CHANNELS = (CODE, MESSAGE)
"""Those that have text, and so style."""
ALL_CHANNELS = (*CHANNELS, ACTIVITY)
LINES_PER_COMMIT = 250


@dataclass(frozen=True, slots=True)
class Snippet:
    """A run of lines by one author in one commit. A commit message is a snippet too."""

    text: bytes
    """The lines, joined by LF, with no final line end."""
    language: str
    """A name from the table of languages, or MESSAGE."""
    path: str = ""
    line: int = 1
    commit: str = ""
    context: bytes = b""
    """The lines that it replaced and those around it, where the source knows them."""
    whole_file: bool = False
    """A file of a corpus of files, which is a sample by itself."""
    uncut: bytes = b""
    """The whole file, where starter code was cut out of the text. Only for building it."""

    @property
    def channel(self) -> str:
        return MESSAGE if self.language == MESSAGE else CODE

    @property
    def line_count(self) -> int:
        return self.text.count(b"\n") + 1

    @property
    def last_line(self) -> int:
        return self.line + self.line_count - 1

    def head(self, lines: int) -> "Snippet":
        if lines >= self.line_count:
            return self
        return replace(self, text=b"\n".join(self.text.split(b"\n", lines)[:lines]))


@dataclass(frozen=True, slots=True)
class Sample:
    """One vote: the snippets of one commit, or of one file that stands alone."""

    id: str
    author: str
    snippets: tuple[Snippet, ...]
    time: int | None = None
    """Orders one author's own samples, and is never compared between authors."""
    source: int = 0
    """Which of the corpus's sources it comes from."""
    own_names: tuple[str, ...] = ()
    """The author's names and addresses, which are masked in the text."""
    utc_offset: int | None = None
    """In minutes, as the commit gives it. None for a sample that is no commit."""

    def channel(self, channel: str) -> tuple[Snippet, ...]:
        return tuple([snippet for snippet in self.snippets if snippet.channel == channel])

    def only(self, channels: Iterable[str]) -> "Sample":
        snippets = sum(map(self.channel, channels), ())
        return self if snippets == self.snippets else replace(self, snippets=snippets)

    @property
    def code_lines(self) -> int:
        return sum(snippet.line_count for snippet in self.channel(CODE))


def text_channels(channels: Iterable[str]) -> tuple[str, ...]:
    return tuple(channel for channel in channels if channel in CHANNELS)


def by_author(samples: Iterable[Sample]) -> dict[str, list[Sample]]:
    groups: dict[str, list[Sample]] = {}
    for sample in samples:
        groups.setdefault(sample.author, []).append(sample)
    return groups


def sample_order(sample: Sample) -> tuple[str, int, int]:
    return sample.author, sample.source, sample.time or 0


def cap_lines(snippets: Sequence[Snippet], cap: int = LINES_PER_COMMIT) -> tuple[Snippet, ...]:
    """At most `cap` lines of code, taken from the longest snippets, and the message."""
    code = [snippet for snippet in snippets if snippet.channel == CODE][:cap]
    lengths = sorted(snippet.line_count for snippet in code)
    room = longest = cap
    for shorter, length in enumerate(lengths):
        if length > (share := room // (len(lengths) - shorter)):
            longest = share
            break
        room -= length
    messages = [snippet.head(cap) for snippet in snippets if snippet.channel == MESSAGE]
    return (*(snippet.head(longest) for snippet in code), *messages)


def squeeze(text: bytes) -> bytes:
    """The text without its white space."""
    return text.translate(None, b" \t\n\r\f\v")
