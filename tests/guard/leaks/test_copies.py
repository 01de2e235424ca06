"""Copied passages are found whole, wherever they start."""

import pytest

from gitblame_attrib.guard.leaks.copies import MIN_LINES, copied_passages, fingerprints
from gitblame_attrib.snippet import Snippet


def lines(name, count):
    return [f"{name}_number_{n} = compute_the_value_of({n}, 'again')" for n in range(count)]


def snippet(rows):
    return Snippet("\n".join(rows).encode(), "python", "a.py", 1)


@pytest.mark.parametrize("before", range(5))
@pytest.mark.parametrize("length", [MIN_LINES - 1, MIN_LINES, 7, 8, 9, 20])
def test_a_passage_is_found_from_its_first_line_to_its_last(before, length):
    mine = fingerprints([snippet(lines("mine", 30))])
    for after in (0, 3):
        rows = lines("new", before) + lines("mine", length) + lines("other", after)
        found = [each[:2] for each in copied_passages(snippet(rows), mine)]
        assert found == ([(before + 1, before + length)] if length >= MIN_LINES else [])


def test_short_lines_alone_are_no_passage():
    assert not list(copied_passages(snippet(["}"] * 9), fingerprints([snippet(lines("a", 9))])))
