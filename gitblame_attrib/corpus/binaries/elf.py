"""What an ELF file holds: its functions, the names of its addresses, and its strings."""

import io
import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from gitblame_attrib.text import to_text

# pyelftools parses these tables an entry at a time, which would be most of the cost of a file.
_SYMBOL = np.dtype("<u4, u1, u1, <u2, <u8, <u8")
_RELOCATION = np.dtype("<u8, <u4, <u4, <i8")
_OBJECT, _FUNCTION, _FILE = 1, 2, 4
_STRING = re.compile(rb"(?<![^\0])[\t\n\r -~]{1,400}(?=\0)")
_START_UP_BYTES = 1024
_SECTION_BITS = 32


@dataclass(frozen=True)
class Function:
    address: int
    code: bytes
    name: str
    """Empty in a stripped file."""


@dataclass
class Program:
    """An object file has no addresses yet, so there each section is given a range of its own."""

    is_x86: bool
    entry: int
    is_object: bool
    is_static: bool
    functions: list[Function] = field(default_factory=list)
    stubs: list[Function] = field(default_factory=list)
    """The sections through which imported functions are called."""
    names: dict[int, str] = field(default_factory=dict)
    variables: dict[str, int] = field(default_factory=dict)
    """The size of each."""
    relocations: dict[int, str] = field(default_factory=dict)
    """The symbol, if it has a name, whose address is yet to be filled in at each place."""
    start_up: range = range(0)
    """From the entry point to the compiler's own initializer, which ends its start-up code."""
    loaded: range = range(0)
    zeroed: range = range(0)
    strings: dict[int, str] = field(default_factory=dict)
    source_files: list[str] = field(default_factory=list)


def read_program(content: bytes) -> Program | None:
    """None for a file without sections, as a packer leaves it."""
    elf: Any = ELFFile(io.BytesIO(content))
    if not (sections := [section.header for section in elf.iter_sections()]):
        return None
    is_object = elf["e_type"] == "ET_REL"
    bases = [n << _SECTION_BITS if is_object else s.sh_addr for n, s in enumerate(sections)]

    def data(number: int) -> bytes:
        start, size = sections[number].sh_offset, sections[number].sh_size
        if start + size > len(content):
            raise ValueError("a section ends after the file")
        return content[start : start + size]

    titles = [_text(data(elf.get_shstrndx()), section.sh_name) for section in sections]
    is_static = not is_object and ".interp" not in titles and ".gnu.version_r" not in titles
    program = Program(elf["e_machine"] == "EM_X86_64", elf["e_entry"], is_object, is_static)
    symbols, sizes = {}, {}
    for number, section in enumerate(sections):
        if section.sh_type in ("SHT_SYMTAB", "SHT_DYNSYM"):
            texts, rows = data(section.sh_link), np.frombuffer(data(number), _SYMBOL).tolist()
            symbols[number] = [_text(texts, row[0]).partition("@")[0] for row in rows]
            for name, (_, info, _, home, value, size) in zip(symbols[number], rows, strict=True):
                if (kind := info & 15) == _FILE:
                    program.source_files.append(name)
                elif kind in (_OBJECT, _FUNCTION) and 0 < home < len(sections):
                    address = value + bases[home] * is_object
                    program.names.setdefault(address, name)
                    if kind == _FUNCTION:
                        sizes[address] = size
                    else:
                        program.variables[name] = size
    starts = set(sizes) | {program.entry}
    if ".eh_frame" in titles and not is_object:
        number = titles.index(".eh_frame")
        starts.update(_frame_starts(data(number), bases[number]))
    if ".init_array" in titles and not is_object:
        first = int.from_bytes(data(titles.index(".init_array"))[:8], "little")
        if 0 < first - program.entry < _START_UP_BYTES:
            program.start_up = range(program.entry, first + 1)
    for number, (section, title, base) in enumerate(zip(sections, titles, bases, strict=True)):
        if section.sh_type == "SHT_RELA" and section.sh_link in symbols:
            offset = bases[section.sh_info] * is_object
            for place, _, symbol, _ in np.frombuffer(data(number), _RELOCATION).tolist():
                program.relocations[offset + place] = symbols[section.sh_link][symbol]
        elif title.startswith(".plt"):
            program.stubs.append(Function(base, data(number), title))
        elif title.startswith(".text"):
            program.functions += _cut(base, data(number), sorted(starts), sizes, program.names)
        elif title.startswith(".rodata") and not title.startswith(".rodata.cst"):
            found = _STRING.finditer(data(number))
            program.strings |= {base + each.start(): each[0].decode() for each in found}
        elif title == ".bss":
            program.zeroed = range(base, base + section.sh_size)
    if elf["e_type"] == "ET_EXEC":  # only there is an address written as a plain number
        spans = [(s.sh_addr, s.sh_size) for s in sections if s.sh_flags & SH_FLAGS.SHF_ALLOC]
        program.loaded = range(min(spans)[0], sum(max(spans)) + 1)
    return program


def _text(table: bytes, start: int) -> str:
    return to_text(table[start : table.index(b"\0", start)])


def _frame_starts(frames: bytes, base: int) -> Iterator[int]:
    """Where functions start, by the unwinding tables, which stripping leaves."""
    at = 0
    while at + 12 <= len(frames):
        length, parent, offset = struct.unpack_from("<IIi", frames, at)
        if parent:
            yield base + at + 8 + offset
        at += 4 + length


def _cut(
    base: int, code: bytes, starts: list[int], sizes: dict[int, int], names: dict[int, str]
) -> list[Function]:
    inside = starts[bisect_right(starts, base) : bisect_right(starts, base + len(code) - 1)]
    return [
        Function(
            start, code[start - base : end - base][: sizes.get(start) or None], names.get(start, "")
        )
        for start, end in zip([base, *inside], [*inside, base + len(code)], strict=True)
        if end > start
    ]
