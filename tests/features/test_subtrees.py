import random

import pytest

from gitblame_attrib.features.subtrees import MAX_CHILDREN, subtrees
from gitblame_attrib.snippet import Snippet


def of(text, language="c"):
    return subtrees([Snippet(text, language)])


def leaves(found, place=-1):
    node_type, children = found[place]
    return [leaf for child in children for leaf in leaves(found, child)] or [node_type]


def test_names_literals_and_layout_are_not_in_the_tree_and_operators_are():
    assert of(b"int a=b+1;") == of(b"int  total =\n\tother + 77 ;") != of(b"int a=b-1;")


def test_a_repeated_subtree_is_listed_once():
    assert len(of(b"x++;")) == len(of(b"x++; y++; z++;"))


@pytest.mark.parametrize("seed", range(5))
def test_long_lists_keep_their_order_and_children_come_first(seed):
    generator = random.Random(seed)
    words = generator.choices(["pass", "break", "continue"], k=generator.randint(1, 300))
    found = of("\n".join(words).encode(), "python")
    assert leaves(found) == words
    for place, (_, children) in enumerate(found):
        assert len(children) <= MAX_CHILDREN and all(child < place for child in children)


def test_a_very_deep_tree_is_read():
    assert len(of(b"int a = " + b"(" * 1_900 + b"1" + b")" * 1_900 + b";")) > 1_900
