"""A function's instructions, with every address replaced by what it points to."""

import re
from collections.abc import Iterator

import capstone

from gitblame_attrib.corpus.binaries.elf import Function, Program
from gitblame_attrib.corpus.binaries.symbols import is_library, mentioned
from gitblame_attrib.listing import LANDING

_NUMBER = r"(?:0x[0-9a-f]+|\d+)"
_RELATIVE = re.compile(rf"\[rip(?: ([+-]) ({_NUMBER}))?\]")
_LAST_NUMBER = re.compile(rf"(?:^|(?<=[ #]))#?({_NUMBER})$")
_IN_PAGE = re.compile(rf"[^,]+, \[?(x\d+)(?:, #({_NUMBER}))?\]?")
_LONG_NUMBER = re.compile(r"0x[0-9a-f]{5,}")
_BRANCH = re.compile(r"j\w+|call|bl?|b\.\w+|[ct]bn?z|adr")
_PADDING = ("nop", "int3", "endbr64", "bti", "udf")
_CALLS = ("call", "bl")

Instruction = tuple[int, int, str, str]
"""Its address, size, mnemonic and operands."""


class Disassembler:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._is_x86 = program.is_x86
        self._engine = (
            capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
            if self._is_x86
            else capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
        )
        self._engine.skipdata = True
        self._names = program.relocations | program.names
        self.used: set[int] = set()
        """The addresses of the data that the functions listed so far refer to."""
        for stub in program.stubs:
            for (address, *_), slot in self.references(stub):
                if name := program.relocations.get(slot or 0):
                    # One instruction may come before that which reads the slot.
                    self._names[address] = self._names[address - 4] = name

    def references(self, function: Function) -> Iterator[tuple[Instruction, int | None]]:
        """Each instruction, with the address of data in it replaced by "@", and that address."""
        pages: dict[str, int] = {}
        for address, size, name, text in self._engine.disasm_lite(function.code, function.address):
            target = None
            if self._is_x86:
                if "rip" in text and (found := _RELATIVE.search(text)):
                    target = address + size + int((found[1] or "") + (found[2] or "0"), 0)
                    text = text.replace(found[0], "[@]")
            elif name == "adrp":
                register, _, page = text.partition(", #")
                pages[register], text = int(page, 0), f"{register}, page"
            elif pages:
                if (found := _IN_PAGE.fullmatch(text)) and found[1] in pages:
                    target = pages[found[1]] + int(found[2] or "0", 0)
                    text = text[: found.start(1)].rstrip("[") + "[@]"
                if not name.startswith(("st", "cmp")):
                    pages.pop("x" + text.partition(",")[0][1:], None)
            yield (address, size, name, text), target

    def listing(self, function: Function) -> list[str]:
        """A line for each instruction, and a mark where a branch lands."""
        lines, landings = {}, set()
        inside = range(function.address, function.address + len(function.code))
        for (address, size, name, text), target in self.references(function):
            if name in _PADDING:
                lines[address] = ""
                continue
            pending = self._pending(address, size)
            if _BRANCH.fullmatch(name) and (found := _LAST_NUMBER.search(text)):
                target, text = int(found[1], 0), text[: found.start()]
                if pending is None and target in inside and name not in _CALLS:
                    landings.add(target)
                    text += "back" if target <= address else "ahead"
                else:
                    callee = self._name(target, pending)
                    text += "<self>" if pending is None and target == inside.start else callee
            elif target is not None:
                self.used.add(target)
                text = text.replace("@", self._name(target, pending))
            elif "0x" in text:
                text = _LONG_NUMBER.sub(self._constant, text)
            lines[address] = f"{name} {text}"
        marked = ((LANDING, line) if at in landings else (line,) for at, line in lines.items())
        return [line for each in marked for line in each if line]

    def _pending(self, address: int, size: int) -> str | None:
        """In an object file, the symbol that the linker will put into this instruction."""
        if not self._program.is_object:
            return None
        places = range(address, address + size)
        return next(
            (n for at in places if (n := self._program.relocations.get(at)) is not None), None
        )

    def _name(self, target: int, pending: str | None) -> str:
        name = self._names.get(target, "") if pending is None else pending
        is_own = name in self._program.variables or self._program.names.get(target) == name
        if not name or name.startswith(".") or (is_own and not is_library(name)):
            return "<data>" if target in self._program.zeroed else "<own>"
        return f"<{mentioned(name)}>"

    def _constant(self, found: re.Match[str]) -> str:
        """An optimizer writes short strings as numbers, and those may be pieces of a path."""
        value = int(found[0], 0)
        if value in self._program.loaded:
            return self._name(value, None)
        raw = value.to_bytes((value.bit_length() + 7) // 8)
        is_text = len(set(raw)) > 2 and all(32 <= byte < 127 for byte in raw)
        return "<text>" if is_text else found[0]
