"""Tells a programmer's symbols from those of the compiler and its libraries, and reads them."""

import re
from functools import lru_cache

_START_UP = re.compile(
    r"(de)?register_tm_clones|frame_dummy|call_weak_fn|completed\.\d+|data_start|atexit"
    r"|_(start|init|fini|edata|end)|DW\.ref\..*|_(_|[A-Y]|dl_).*"
)
_STANDARD = re.compile(
    r"_Z(T[VISTC]|GV)?Z?N?[KRO]*(S[tabsiod]|9__gnu_cxx|10__cxxabiv1|n[wa]|d[la]|\d+__)"
)
_LENGTH = re.compile(r"[STA][\dA-Z]{0,2}_|A\d+_|[CD]\d(?=[EIB])|L[a-z]n?\d+E|([1-9]\d{0,3})")
"""The length before a name, in group 1, or one of the other things that have digits in them."""


def is_library(name: str) -> bool:
    """This covers `_GLOBAL__sub_I_*` and the like, which are named after the source file."""
    return bool(_START_UP.fullmatch(name) or _STANDARD.match(name))


def identifiers(name: str) -> list[str]:
    """The names in a symbol as the programmer wrote them, less a compiler's suffixes."""
    name = name.partition(".")[0]
    if not name.startswith("_Z"):
        return [name]
    found, at = [], 0
    while length := _LENGTH.search(name, at):
        at = length.end()
        if length[1]:
            found.append(name[at : at + int(length[1])])
            at += int(length[1])
    return [each for each in found if each.isidentifier() and not each.startswith("_GLOBAL_")]


@lru_cache(maxsize=1 << 16)
def mentioned(name: str) -> str:
    """A library's symbol without most of its template arguments, which tell of the problem."""
    if name.startswith("_GLOBAL_"):
        return "own"
    words = identifiers(name)
    short = name if len(name) < 24 or not words else ".".join(dict.fromkeys((words[0], words[-1])))
    return re.sub(r"[^\w.]", "_", short, flags=re.ASCII)
