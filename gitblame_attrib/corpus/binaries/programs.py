"""Compiled programs as snippets. A binary is only read, never run."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from gitblame_attrib.corpus.filters.left_out import DAMAGED, FOREIGN, HUGE_BINARY, NO_CODE, PACKED
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.languages import AARCH64, COMPILED, X86_64
from gitblame_attrib.snippet import CODE, Sample, Snippet

MAX_BINARY_BYTES = 64 * 1024 * 1024
REMEDIES = {
    FOREIGN: "give a 64-bit little-endian executable, shared library or object file",
    DAMAGED: "get a whole copy",
    PACKED: "unpack it first",
    NO_CODE: "give the program itself",
    HUGE_BINARY: f"give one of at most {MAX_BINARY_BYTES >> 20} MB, or its object files",
}
SOURCE = "source code"

_ELF = b"\x7fELF"
_HEADER_BYTES = 64
_MACHINES = {b"\x3e\0": X86_64.name, b"\xb7\0": AARCH64.name}
_PROGRAM_TYPES = (b"\1\0", b"\2\0", b"\3\0")
# Windows, Mach-O, Java classes and universal Mach-O, WebAssembly.
_OTHER_FORMATS = (b"MZ", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm")
_PACKED_BITS = 7.5
"""Machine code has about 6 bits of entropy in a byte, and compressed data nearly 8."""


def machine_of(head: bytes) -> str | None:
    """By a file's first bytes: a compiled language, FOREIGN, DAMAGED, or None for no program."""
    if not head.startswith(_ELF):
        is_program = head.startswith(_OTHER_FORMATS) and b"\0" in head[:_HEADER_BYTES]
        return FOREIGN if is_program or head.startswith(b"!<arch>\n") else None
    if len(head) < _HEADER_BYTES:
        return DAMAGED
    if head[4:6] != b"\2\1" or head[16:18] not in _PROGRAM_TYPES:
        return FOREIGN
    return _MACHINES.get(head[18:20], FOREIGN)


def machine_of_file(path: Path) -> str | None:
    if not path.is_file():  # a pipe can be read only once
        return None
    with path.open("rb") as stream:
        return machine_of(stream.read(_HEADER_BYTES))


def read_binary(path: Path, name: str) -> Snippet | str:
    """A program's snippet, or the reason why it has none."""
    with path.open("rb") as stream:
        return binary_snippet(stream.read(min(path.stat().st_size, MAX_BINARY_BYTES + 1)), name)


def binary_snippet(content: bytes, name: str) -> Snippet | str:
    machine = machine_of(content) or FOREIGN
    if machine not in COMPILED:
        return machine
    if len(content) > MAX_BINARY_BYTES:
        return HUGE_BINARY
    try:
        from elftools.common.exceptions import ELFError

        from gitblame_attrib.corpus.binaries.elf import read_program
        from gitblame_attrib.corpus.binaries.listing import listing_of
    except ImportError:
        raise InputError(
            f"{name} is a compiled program; to read it, run `pip install 'capstone<6' pyelftools`."
        ) from None
    try:
        program = read_program(content)
    except (ELFError, ValueError, LookupError, OverflowError):
        return DAMAGED
    if program is None or _is_compressed(b"".join(each.code for each in program.functions)):
        return PACKED
    listing = listing_of(program)
    if not any(listing.own):
        return NO_CODE
    return Snippet(listing.text(), machine, name, whole_file=True)


def kind_of(language: str) -> str:
    """Work of two kinds has no features in common, so it is never compared."""
    return f"{language} binaries" if language in COMPILED else SOURCE


def kinds_of(samples: Iterable[Sample]) -> set[str]:
    return {kind_of(part.language) for sample in samples for part in sample.channel(CODE)}


def commonest_kind(languages: Iterable[str]) -> str:
    """Source code wins a tie, as where each file lies beside what was built from it."""
    counts = Counter(map(kind_of, languages))
    return max(sorted(counts), key=lambda kind: (counts[kind], kind == SOURCE), default=SOURCE)


def require_one_kind(samples: Iterable[Sample]) -> None:
    if len(kinds := kinds_of(samples)) > 1:
        raise InputError(f"Cannot compare {' with '.join(sorted(kinds))}; give work of one kind.")


def require_source(samples: Iterable[Sample], feature: str) -> None:
    if kinds_of(samples) - {SOURCE}:
        raise InputError(f"{feature} is for source code, and not for binaries; give the source.")


def _is_compressed(code: bytes) -> bool:
    counts = Counter(code[:65_536]).values()
    total = sum(counts)
    return -sum(count / total * math.log2(count / total) for count in counts) > _PACKED_BITS
