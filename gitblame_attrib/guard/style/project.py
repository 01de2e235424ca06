"""What a check needs to know of the project that I commit to. Slow to read, and so cached."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.command import GitError
from gitblame_attrib.guard.profile import Profile
from gitblame_attrib.guard.style.reference import (
    ENOUGH_AUTHORS,
    ReferenceAuthors,
    WorkByAuthor,
    to_handles,
    work_by_author,
)
from gitblame_attrib.guard.style.scoring import NO_SAMPLES, measure
from gitblame_attrib.model.one_author.adaptation import Adaptation, adapt
from gitblame_attrib.model.one_author.author import LinearModel
from gitblame_attrib.storage.archive import Archive
from gitblame_attrib.storage.cache import Cache
from gitblame_attrib.workers import Workers

if TYPE_CHECKING:
    from gitblame_attrib.corpus.gathering import Corpus

_NAME = ("project",)
_STALE_COMMITS = 300
_STALE_SHARE = 0.2


@dataclass(frozen=True)
class Project:
    revision: str | None = None
    commits: int = 0
    spellings: list[str] = field(default_factory=list)
    """Of its authors' names, which are masked."""
    enrolled: bool = False
    """Whether I enrolled from this project or a fork of it."""
    reference: ReferenceAuthors = field(default=ReferenceAuthors((), NO_SAMPLES))
    """Its regular authors, scored by my profile."""
    adaptations: dict[str, Adaptation] = field(default_factory=dict)
    """For each channel, and already applied to the reference authors. None with too few of them."""

    def masker(self, profile: Profile) -> Masker:
        return Masker(profile.identifiers.names).with_spellings(self.spellings)

    def with_authors(self, work: WorkByAuthor, profile: Profile, workers: Workers) -> "Project":
        masker = self.masker(profile)
        vectors, scored = measure([each for own in work.values() for each in own], masker, workers)
        reference, adaptations = ReferenceAuthors.of(work, scored, here=True), {}
        me = to_handles([*profile.identifiers.addresses, *profile.identifiers.names])
        counted = np.array([me.isdisjoint(handles) for handles in work], bool)[reference.owners]
        # The scores of authors seen at enrolment are not adapted, and can't be mixed with these.
        adapts = not self.enrolled and reference.without(me).coders > ENOUGH_AUTHORS
        for number, (channel, model) in enumerate(profile.author.channels.items()):
            if adapts:
                adapted = adapt(model, vectors[number], reference.owners, counted)
                adaptations[channel], scored.scores[:, number] = adapted
            else:
                scored.scores[:, number] = model.predict(vectors[number], (1, 0))
        return replace(self, reference=reference, adaptations=adaptations)


def load_project(
    clone: Clone, revision: str | None, profile: Profile, options: Options, cache: Cache
) -> Project:
    if revision is None:
        return Project()
    kept = cache.read(_NAME, _parse)
    if kept and not _is_stale(kept, clone, revision):
        return kept
    corpus, roots, commits = read_project(clone, revision, options)
    spellings = Masker(corpus.names).spellings
    project = Project(revision, commits, spellings, not profile.roots.isdisjoint(roots))
    project = project.with_authors(work_by_author(corpus), profile, options.workers)
    factors, arrays = {}, {"reference": project.reference.samples.table}
    for channel, adaptation in project.adaptations.items():
        factors[channel] = adaptation.bayes_factor
        arrays |= adaptation.common.arrays(channel)
    document = {"reference": project.reference.document(), "adaptations": factors}
    cache.write(_NAME, vars(project) | document, arrays)
    return project


def read_project(clone: Clone, revision: str, options: Options) -> tuple["Corpus", list[str], int]:
    """The work of its regular authors, its first commits, and the length of its history."""
    # A check with a fresh cache never gets here, and has no time for these imports.
    from gitblame_attrib.corpus.readers import open_sources
    from gitblame_attrib.guard.style.authors import read_authors

    with open_sources([clone.common_dir], replace(options, rev=revision)) as (reader,):
        roots = [id_ for id_, commit in reader.commits.items() if not commit.parents]
        return read_authors([reader]), roots, len(reader.commits)


def _parse(archive: Archive) -> Project:
    kept, reference = archive.document, ReferenceAuthors.read(archive)
    adaptations = {
        channel: Adaptation(factor, LinearModel.load(archive, channel, len(reference.people) + 1))
        for channel, factor in kept["adaptations"].items()
    }
    names, enrolled = list(map(str, kept["spellings"])), bool(kept["enrolled"])
    return Project(kept["revision"], int(kept["commits"]), names, enrolled, reference, adaptations)


def _is_stale(project: Project, clone: Clone, revision: str) -> bool:
    """Whether history has grown or changed enough to have other regular authors."""
    if project.revision == revision:
        return False
    limit = int(min(_STALE_COMMITS, _STALE_SHARE * project.commits))
    try:
        moved = clone.git.line(
            "rev-list", "--count", f"--max-count={limit + 1}", f"{project.revision}...{revision}"
        )
    except GitError:  # the revision that was read is gone
        return True
    return int(moved) > limit
