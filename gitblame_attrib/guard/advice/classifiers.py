"""A classifier for the author whom --like steers toward."""

import difflib
from dataclasses import replace

from gitblame_attrib.corpus.gathering import count_signatures
from gitblame_attrib.corpus.identities import identify
from gitblame_attrib.corpus.readers import open_sources
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.style.authors import read_authors
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.guard.style.reference import ReferenceAuthors, to_handles, work_by_author
from gitblame_attrib.guard.style.training import train
from gitblame_attrib.snippet import Sample

_FEWEST_COMMITS = 3


def train_on_author(
    context: RepositoryContext, like: str
) -> tuple[str, list[Sample], StyleClassifier]:
    """One of the project's authors: their address, their commits, and a classifier for them."""
    if not context.project.revision:
        raise InputError(f"There is no commit here by {like} or anybody else; leave out --like.")
    options = replace(context.options, rev=context.project.revision)
    with open_sources([context.clone.common_dir], options) as readers:
        people = sorted(set(identify(count_signatures(readers)).values()), key=lambda p: p.key)
        known = {h: who for who in people for h in to_handles([*who.addresses, *who.names])}
        if not (who := known.get(like.strip().strip("<>").lower())):
            close = difflib.get_close_matches(like.lower(), known, 3)
            hint = f"did you mean {' or '.join(close)}?" if close else "see `git shortlog -se`."
            raise InputError(f"No commit here is by {like}; {hint}")
        corpus = read_authors(readers, who.addresses)
    own = [sample for sample in corpus.samples if sample.author == who.key]
    others = {k: each for k, each in work_by_author(corpus).items() if each[0].author != who.key}
    if len(own) < _FEWEST_COMMITS:
        raise InputError(f"Too few commits by {like} show a style; choose a more regular author.")
    masker = Masker([*corpus.names, *context.profile.identifiers.names])
    author, _, theirs = train(own, list(others.values()), masker, options.workers)
    reference = ReferenceAuthors.of(others, theirs, here=True)
    return who.key, own, StyleClassifier(author, reference, masker)
