"""What a check needs to know of the project that I commit to. Slow to read, and so cached."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from gitblame_attrib.corpus.options import Options
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.command import GitError
from gitblame_attrib.git.records import read_records
from gitblame_attrib.guard.profile import Profile
from gitblame_attrib.guard.style.discount import Discount
from gitblame_attrib.guard.style.reference import ENOUGH_AUTHORS, ReferenceAuthors, to_handles
from gitblame_attrib.guard.style.scorer import Scorer, Scores, sizes_of
from gitblame_attrib.snippet import CHANNELS, Sample
from gitblame_attrib.storage.archive import Archive
from gitblame_attrib.storage.cache import Cache
from gitblame_attrib.vectors import Vectors

if TYPE_CHECKING:
    from gitblame_attrib.corpus.gathering import Corpus

_NAME = ("project",)
_STALE_COMMITS = 300
_STALE_SHARE = 0.2
_RARE_ZONE = 0.1


@dataclass(frozen=True)
class Project:
    revision: str | None
    commits: int
    reference: ReferenceAuthors
    """Its regular authors, scored by my profile."""
    names: list[str]
    zones: dict[str, list[int]]
    """The people of the crowd who use each time zone."""
    enrolled: bool
    """Whether I enrolled from this project or a fork of it."""
    discounts: dict[str, Discount] = field(default_factory=dict)
    """For each channel, and already taken off the crowd's scores. None with too few authors."""
    shares: dict[str, float] = field(default_factory=dict)
    """The blend of the scorer that the crowd was scored with."""

    def adapted(self, scorer: Scorer, ignored: frozenset[str]) -> Scorer:
        """The scorer for the commits of an author with these names and addresses."""
        people = [n for n, each in enumerate(self.reference.people) if each.handles & ignored]
        discounts = {channel: each.without(people) for channel, each in self.discounts.items()}
        return replace(scorer.blended(self.shares), discounts=discounts)

    def common_zones(self, ignored: frozenset[str]) -> set[str]:
        others = {
            n for n, each in enumerate(self.reference.people) if each.handles.isdisjoint(ignored)
        }
        users = Counter({zone: len(others.intersection(who)) for zone, who in self.zones.items()})
        return {zone for zone, count in users.items() if count > _RARE_ZONE * len(others)}


def load_project(
    clone: Clone, revision: str | None, profile: Profile, options: Options, cache: Cache
) -> Project:
    if revision is None:
        return Project(None, 0, ReferenceAuthors((), Scores.of_table([])), [], {}, False)
    kept = cache.read(_NAME, _parse)
    if kept and not _is_stale(kept, clone, revision):
        return kept
    project = _read(clone, revision, profile, options)
    document = {**vars(project), "reference": None, "crowd": project.reference.document()}
    document["discounts"] = list(project.discounts)
    arrays = {k: a for c, each in project.discounts.items() for k, a in each.arrays(c).items()}
    cache.write(_NAME, document, {**arrays, "crowd": project.reference.scores.table})
    return project


def read_project(clone: Clone, revision: str, options: Options) -> tuple["Corpus", list[str], int]:
    """The work of its regular authors, its first commits, and the length of its history."""
    # A check with a fresh cache never gets here, and has no time for these imports.
    from gitblame_attrib.corpus.readers import open_sources
    from gitblame_attrib.guard.style.authors import read_authors

    with open_sources([clone.common_dir], replace(options, rev=revision)) as (reader,):
        roots = [id_ for id_, commit in reader.commits.items() if not commit.parents]
        return read_authors([reader]), roots, len(reader.commits)


def others_samples(corpus: "Corpus", ignored: frozenset[str]) -> list[Sample]:
    identities = corpus.identities.items()
    left = {key for key, who in identities if to_handles([*who.addresses, *who.names]) & ignored}
    return [sample for sample in corpus.samples if sample.author not in left]


def _read(clone: Clone, revision: str, profile: Profile, options: Options) -> Project:
    corpus, roots, commits = read_project(clone, revision, options)
    samples = corpus.samples
    masker = Masker([*corpus.names, *profile.identifiers.names])
    vectors = [extract(samples, channel, masker, options.workers) for channel in CHANNELS]
    scores = Scores(profile.scorer.values(vectors), sizes_of(samples, masker))
    reference = ReferenceAuthors.of(corpus, samples, scores, True)
    zones: dict[str, set[int]] = {}
    records = read_records(clone.git, [sample.id for sample in samples])
    for record, owner in zip(records, reference.owners.tolist(), strict=True):
        zones.setdefault(record.author.zone, set()).add(owner)
    by_zone = {zone: sorted(people) for zone, people in zones.items()}
    enrolled = not profile.roots.isdisjoint(roots)
    return adapt(
        Project(revision, commits, reference, corpus.names, by_zone, enrolled), profile, vectors
    )


def adapt(project: Project, profile: Profile, vectors: Sequence[Vectors]) -> Project:
    """With the blend and the discounts that its crowd, whose vectors these are, calls for."""
    from gitblame_attrib.guard.style.discounting import learn_discounts

    reference = project.reference
    me = to_handles([*profile.identifiers.addresses, *profile.identifiers.names])
    # The scores of authors seen at enrolment are plain, and must not be mixed with adapted ones.
    if project.enrolled or reference.without(me).coders <= ENOUGH_AUTHORS:
        return project
    counted = np.array([person.handles.isdisjoint(me) for person in reference.people])[
        reference.owners
    ]
    shares = profile.scorer.even_shares(vectors)
    scores = replace(reference.scores, values=profile.scorer.blended(shares).values(vectors))
    discounts, scores = learn_discounts(vectors, scores, reference.owners, counted)
    by_channel = dict(zip(CHANNELS, discounts, strict=True))
    return replace(
        project, reference=replace(reference, scores=scores), discounts=by_channel, shares=shares
    )


def _parse(archive: Archive) -> Project:
    kept = archive.document
    zones = {zone: list(map(int, people)) for zone, people in kept["zones"].items()}
    names = list(map(str, kept["names"]))
    reference = ReferenceAuthors.read(archive)
    channels = CHANNELS if kept["discounts"] else ()
    discounts = {each: Discount.read(archive, each, len(reference.people)) for each in channels}
    revision, commits = str(kept["revision"]), int(kept["commits"])
    shares = {channel: float(share) for channel, share in kept["shares"].items()}
    return Project(revision, commits, reference, names, zones, kept["enrolled"], discounts, shares)


def _is_stale(project: Project, clone: Clone, revision: str) -> bool:
    """Whether history has grown or changed enough to have another crowd."""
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
