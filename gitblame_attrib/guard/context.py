"""My profile set in one clone: where a check or advice gets its classifier and its change."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from gitblame_attrib import __version__
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Stamp, read_records
from gitblame_attrib.git.repository import resolve_commit
from gitblame_attrib.guard.leaks.giveaways import Giveaways
from gitblame_attrib.guard.pending import PendingChange, committed_changes, staged_change
from gitblame_attrib.guard.places import profile_path
from gitblame_attrib.guard.profile import Profile
from gitblame_attrib.guard.style.account import AccountHistory
from gitblame_attrib.guard.style.classifier import StyleClassifier
from gitblame_attrib.guard.style.project import Project, load_project
from gitblame_attrib.guard.style.reference import (
    ENOUGH_AUTHORS,
    ReferenceAuthors,
    to_handles,
)
from gitblame_attrib.storage.cache import Cache


@dataclass(frozen=True)
class RepositoryContext:
    clone: Clone
    profile: Profile
    project: Project
    options: Options
    cache: Cache
    _classifiers: dict[frozenset[str], StyleClassifier] = field(default_factory=dict, init=False)
    _staged: dict[Path | None, PendingChange] = field(default_factory=dict, init=False)

    @classmethod
    def open(
        cls,
        repository: str | Path | None = None,
        profile: str | Path | None = None,
        options: Options | None = None,
        *,
        judges_style: bool = True,
    ) -> "RepositoryContext":
        """With no repository, the one that git would use here. Style needs its authors read."""
        options = options or Options()
        clone = Clone.open(Path(repository) if repository else None)
        loaded = Profile.load(profile_path(profile))
        cut_off = " ".join(sorted(clone.shallow))
        key = (__version__, loaded.id, str(clone.common_dir), repr(options.paths), cut_off)
        cache = Cache(key, options.cache)
        revision = next(iter(clone.tips), None)
        if options.rev:
            revision = resolve_commit(clone.git, options.rev) or options.rev
        project = (
            load_project(clone, revision, loaded, options, cache) if judges_style else Project()
        )
        return cls(clone, loaded, project, options, cache)

    def staged(self, message: Path | None = None) -> PendingChange:
        """As it was when this was first called, so that a hook's check and advice read it once."""
        if message not in self._staged:
            self._staged[message] = staged_change(self.clone, self.options.paths, message)
        return self._staged[message]

    def commits(self, revisions: Sequence[str]) -> list[PendingChange]:
        records = read_records(self.clone.git, self.clone.resolve(revisions))
        return list(committed_changes(self.clone, self.options.paths, records))

    def classifier(self, author: Stamp | None = None) -> StyleClassifier:
        """One whose reference authors include neither me nor the author being checked."""
        if (ignored := self.ignored(author)) not in self._classifiers:
            self._classifiers[ignored] = self._classifier(ignored)
        return self._classifiers[ignored]

    def _classifier(self, ignored: frozenset[str]) -> StyleClassifier:
        here, enrolled = (
            self.project.reference.without(ignored),
            self.profile.others.without(ignored),
        )
        reference, spare = here, enrolled.without(here.handles)
        if self.project.enrolled:  # the model was trained on their commits: use held-out scores
            shared = enrolled.where(lambda person: person not in spare.people)
            reference = here.without(shared.handles)
            reference += ReferenceAuthors(
                tuple(replace(each, here=True) for each in shared.people), shared.samples
            )
        regulars = sorted(spare.people, key=lambda person: -person.commits)
        extra = set(regulars[: max(ENOUGH_AUTHORS - reference.coders, 0)])
        reference += spare.where(extra.__contains__)
        people = enumerate(self.project.reference.people)
        return StyleClassifier(
            self.profile.author,
            reference,
            self.project.masker(self.profile),
            away=not self.project.enrolled,
            recognized=self.profile.recognized,
            adaptations=self.project.adaptations,
            held_out=[number for number, person in people if person.handles & ignored],
        )

    def account(self, author: Stamp, classifier: StyleClassifier) -> AccountHistory:
        basis = self.project.revision if self.project.adaptations else None
        return AccountHistory(self.clone, author, classifier, self.options.paths, self.cache, basis)

    def giveaways(self) -> Giveaways:
        return Giveaways.of(self.clone, self.profile)

    def ignored(self, author: Stamp | None) -> frozenset[str]:
        """My handles and the author's: those who are not among the other authors."""
        identifiers = self.profile.identifiers
        return to_handles(
            [*identifiers.addresses, *identifiers.names, *(author[:2] if author else ())]
        )
