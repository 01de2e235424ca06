"""My profile set in one clone: where a check or advice gets its judge, its crowd and its change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gitblame_attrib import __version__
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Stamp, read_records
from gitblame_attrib.git.repository import resolve_commit
from gitblame_attrib.guard.leaks.giveaways import Giveaways
from gitblame_attrib.guard.pending import PendingChange, committed_changes, staged_change
from gitblame_attrib.guard.places import profile_path
from gitblame_attrib.guard.profile import Profile
from gitblame_attrib.guard.style.account import Account
from gitblame_attrib.guard.style.judge import Judge
from gitblame_attrib.guard.style.project import Project, load_project, others_samples, read_project
from gitblame_attrib.guard.style.reference import ENOUGH_AUTHORS, ReferenceAuthors, to_handles
from gitblame_attrib.snippet import Sample
from gitblame_attrib.storage.cache import Cache


@dataclass(frozen=True)
class RepositoryContext:
    clone: Clone
    profile: Profile
    project: Project
    options: Options
    cache: Cache

    @classmethod
    def open(
        cls,
        repository: str | Path | None = None,
        profile: str | Path | None = None,
        options: Options | None = None,
    ) -> "RepositoryContext":
        """With no repository, the one that git would use here. Reads the crowd if it is stale."""
        options = options or Options()
        clone = Clone.open(Path(repository) if repository else None)
        loaded = Profile.load(profile_path(profile))
        cut_off = " ".join(sorted(clone.shallow))
        key = (__version__, loaded.id, str(clone.common_dir), repr(options.paths), cut_off)
        cache = Cache(key, options.cache)
        revision = next(iter(clone.tips), None)
        if options.rev:
            revision = resolve_commit(clone.git, options.rev) or options.rev
        project = load_project(clone, revision, loaded, options, cache)
        return cls(clone, loaded, project, options, cache)

    def staged(self, message: Path | None = None) -> PendingChange:
        return staged_change(self.clone, self.options.paths, message)

    def commits(self, revisions: Sequence[str]) -> list[PendingChange]:
        records = read_records(self.clone.git, self.clone.resolve(revisions))
        return list(committed_changes(self.clone, self.options.paths, records))

    def judge(self, author: Stamp | None = None) -> Judge:
        """A judge whose crowd has neither me nor the author being checked."""
        ignored = self._ignored(author)
        here, enrolled = (
            self.project.reference.without(ignored),
            self.profile.others.without(ignored),
        )
        reference, spare = here, enrolled.without(here.handles)
        if self.project.enrolled:  # the model was trained on their commits: use held-out scores
            shared = enrolled.where(lambda person: person not in spare.people)
            reference = here.without(shared.handles)
            reference += ReferenceAuthors(
                tuple(replace(each, here=True) for each in shared.people), shared.scores
            )
        regulars = sorted(spare.people, key=lambda person: -person.commits)
        extra = set(regulars[: max(ENOUGH_AUTHORS - reference.coders, 0)])
        reference += spare.where(extra.__contains__)
        scorer = self.project.adapted(self.profile.scorer, ignored)
        masker = Masker([*self.project.names, *self.profile.identifiers.names])
        return Judge(replace(self.profile, scorer=scorer), reference, masker)

    def reference_samples(self, author: Stamp | None = None) -> list[Sample]:
        """The text of this project's other authors. Read anew, which takes seconds."""
        if not self.project.revision:
            return []
        corpus, _, _ = read_project(self.clone, self.project.revision, self.options)
        return others_samples(corpus, self._ignored(author))

    def account(self, author: Stamp, judge: Judge) -> Account:
        basis = self.project.revision if self.project.discounts else None
        return Account(self.clone, author, judge, self.options.paths, self.cache, basis)

    def giveaways(self) -> Giveaways:
        return Giveaways.of(self.clone, self.profile)

    def _ignored(self, author: Stamp | None) -> frozenset[str]:
        identifiers = self.profile.identifiers
        return to_handles(
            [*identifiers.addresses, *identifiers.names, *(author[:2] if author else ())]
        )
