"""A compiled program as text: its own code, its strings and its symbols, and no path."""

import re
from dataclasses import replace
from itertools import pairwise

from gitblame_attrib.corpus.binaries.disassembly import Disassembler
from gitblame_attrib.corpus.binaries.elf import Function, Program
from gitblame_attrib.corpus.binaries.symbols import identifiers, is_library, mentioned
from gitblame_attrib.features.languages import language_of
from gitblame_attrib.listing import Listing

MAX_CODE_BYTES = 400_000
"""Of the functions that are listed. More tells no more, and costs time."""
_PATH = re.compile(r"[\w.~:][/\\]+[\w.]|(?<!\S)/\w|\w/(?!\S)")
_INITIALIZER = re.compile(r"^_GLOBAL__sub_I|__static_initialization_|^__cxx_global_var_init")
_FILE_NAME = re.compile(r"\w\.[\w+]+")


def listing_of(program: Program) -> Listing:
    disassembler = Disassembler(program)
    own, unsure = _whose(program, _main(program, disassembler))
    own_lines = _listed(own, disassembler)
    used = set(disassembler.used)
    variables = {name: size for name, size in program.variables.items() if not is_library(name)}
    strings = program.strings
    if program.is_static:  # most are then the C library's
        named = {program.names.get(address) for address in used}
        variables = {name: size for name, size in variables.items() if name in named}
        strings = {address: text for address, text in strings.items() if address in used}
    zeroed = sorted(address for address in used if address in program.zeroed)
    gaps = [after - before for before, after in pairwise([*zeroed, program.zeroed.stop])]
    symbols = [
        f"function {' '.join(identifiers(f.name))}"
        for f in own
        if f.name and not is_library(f.name)
    ]
    symbols += [f"variable {' '.join(identifiers(name))}" for name in variables]
    defined = set(program.names.values())
    libraries = {mentioned(name) for name in program.relocations.values() if name not in defined}
    libraries |= {mentioned(f.name) for f in program.functions if is_library(f.name)}
    return Listing(
        own=own_lines,
        unsure=[] if program.is_static else _listed(unsure, disassembler),
        strings=[_without_paths(each, program.source_files) for each in strings.values()],
        symbols=symbols,
        sizes=sorted(variables.values()) or gaps,
        libraries=sorted(libraries),
    )


def _listed(functions: list[Function], disassembler: Disassembler) -> list[list[str]]:
    listings, room = [], MAX_CODE_BYTES
    for function in functions:
        listings.append(disassembler.listing(replace(function, code=function.code[:room])))
        if (room := room - len(function.code)) <= 0:
            break
    return listings


def _whose(program: Program, main: int | None) -> tuple[list[Function], list[Function]]:
    """The functions that are the programmer's, and those that may be a library's.

    Without names, order tells: a linker puts start-up code first, then a source file's own
    functions, of which `main` tends to be the last, then templates and libraries.
    """
    functions = program.functions
    has_names = sum(bool(function.name) for function in functions) > len(functions) / 2
    if has_names and not program.is_static:
        named = [f for f in functions if f.name and not is_library(f.name)]
        return named + [f for f in functions if _INITIALIZER.search(f.name)], []
    functions = [
        f for f in functions if f.address not in program.start_up and not is_library(f.name)
    ]
    if main is None:
        return functions, []
    own = {f.address: f for f in functions if f.address == main or program.entry < f.address < main}
    return list(own.values()), [f for f in functions if f.address not in own]


def _main(program: Program, disassembler: Disassembler) -> int | None:
    """By its name, or as the function that the entry point hands to the C library."""
    starts = {function.address: function for function in program.functions}
    if named := [address for address, function in starts.items() if function.name == "main"]:
        return named[0]
    if program.entry in starts:
        for (*_, name, text), target in disassembler.references(starts[program.entry]):
            if name == "b" and (target := int(text[1:], 0)) in starts:  # AArch64's __wrap_main
                return target
            if text.startswith(("rdi, 0x", "edi, 0x")):
                target = int(text[5:], 0)
            if text.startswith(("rdi", "edi", "x0")) and target in starts:
                return target
    return None


def _without_paths(string: str, source_files: list[str]) -> str:
    names_a_source = any(language_of(name) for name in _FILE_NAME.findall(string))
    if names_a_source or _PATH.search(string) or string in source_files:
        return "<path>"
    return string
