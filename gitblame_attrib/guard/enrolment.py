"""Builds my profile from my public work."""

import difflib
import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from gitblame_attrib.corpus.gathering import identify_everybody
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Reader, open_readers
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.extract import FEATURES_VERSION
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.records import Record, read_records, short_id
from gitblame_attrib.guard import places
from gitblame_attrib.guard.leaks.copies import fingerprints
from gitblame_attrib.guard.leaks.identifiers import Identifiers
from gitblame_attrib.guard.profile import Profile
from gitblame_attrib.guard.results import Enrolment
from gitblame_attrib.guard.style.authors import AUTHORS, read_authors
from gitblame_attrib.guard.style.classifier import FEWEST_TO_RANK, StyleClassifier
from gitblame_attrib.guard.style.reference import (
    ENOUGH_AUTHORS,
    ReferenceAuthors,
    WorkByAuthor,
    to_handles,
    work_by_author,
)
from gitblame_attrib.guard.style.training import train
from gitblame_attrib.model.one_author.author import KnownAuthor
from gitblame_attrib.model.one_author.samples import ScoredSamples
from gitblame_attrib.snippet import Sample
from gitblame_attrib.storage import outputs
from gitblame_attrib.storage.files import make_private

_FEW_COMMITS = 20
_EARLIER_COMMITS = 600
_COPY_COMMITS = 3_000
"""Passages are remembered from this many of my newest commits in each source."""
_ZONE_COMMITS = 200
_USUAL_ZONE = 0.1


def enroll(
    me: str | Sequence[str],
    sources: str | Path | Sequence[str | Path],
    profile: str | Path | None = None,
    options: Options | None = None,
    *,
    fresh: bool = False,
) -> Enrolment:
    """Learn what sets the commits of the addresses `me` apart, and add it to my profile.

    With `fresh`, what the profile held before is forgotten.
    """
    options = options or Options()
    given = [each.strip().strip("<>").lower() for each in ([me] if isinstance(me, str) else me)]
    path = _prepare(places.profile_path(profile))
    earlier = None if fresh else _earlier(path)
    with open_readers([sources] if isinstance(sources, str | Path) else sources, options) as opened:
        names, addresses, notes = _who(opened, given)
        addresses = sorted({*addresses, *(earlier.identifiers.addresses if earlier else ())})
        corpus = read_authors(opened, addresses)
        readers = [each for each in opened if isinstance(each, Evidence)]
        mine = [
            [id_ for id_, c in reader.commits.items() if c.signature.address in addresses]
            for reader in readers
        ]
        records, code = [], []
        for reader, ids in zip(readers, mine, strict=True):
            # The real objects, since `git replace` would hide a commit's signature.
            records += read_records(Clone.open(reader.repository.git.folder).git, ids)
            own = [id_ for id_ in ids if not reader.why_not_own(reader.commits[id_])]
            code += [s for each in reader.hunks(own[-_COPY_COMMITS:]).values() for s in each]
        roots = {id_ for each in readers for id_, c in each.commits.items() if not c.parents}

    my_keys = {k for k, who in corpus.identities.items() if set(who.addresses) & set(addresses)}
    own_samples = sorted(
        (sample for sample in corpus.samples if sample.author in my_keys), key=lambda s: s.time or 0
    )
    if not own_samples:
        raise InputError(
            f"No commit by {', '.join(given)} shows a style (merges, reverts and the oldest commits"
            " of a shallow clone do not); add a repository with more of your work."
        )
    code += [each.snippets[0] for each in own_samples if each.time is None]
    others = {
        who: own for who, own in work_by_author(corpus).items() if own[0].author not in my_keys
    }
    identifiers, passages = _identifiers(names, addresses, records), fingerprints(code)
    public = np.unique(np.array([short_id(id_) for ids in mine for id_ in ids], np.uint64))
    masked = list(corpus.names)
    if earlier:
        identifiers = _united(earlier.identifiers, identifiers)
        passages = np.union1d(earlier.passages, passages)
        public, roots = np.union1d(earlier.public_commits, public), roots | earlier.roots
        own_samples = _with_earlier_own(earlier, own_samples)
        others = _with_earlier_others(earlier, others, to_handles(addresses))
        masked += [*identifiers.names, *(h for h in earlier.others.handles if "@" not in h)]
        notes.append("This adds to your earlier enrolment; `enroll --fresh` starts afresh.")
    if earlier and _is_better_trained(earlier, len(others)):
        author, recognized, others = earlier.author, earlier.recognized, {}
        reference = earlier.others.without(to_handles(addresses))
        notes.append(
            "Your style is not learned anew, as these sources have few other authors and the"
            " profile lacks the text of the earlier ones; enroll again with all your sources."
        )
    else:
        author, reference, recognized = _learn(own_samples, others, Masker(masked), options)
        reference = reference.without(to_handles(addresses))
    id_ = secrets.token_hex(16)
    Profile(
        path, id_, identifiers, author, reference, frozenset(roots), public, passages, recognized
    ).save(own_samples, others)
    if len(own_samples) < _FEW_COMMITS:
        notes.append(f"A profile from under {_FEW_COMMITS} commits misses more; add more work.")
    return Enrolment(
        str(path),
        list(identifiers.names),
        addresses,
        len(own_samples),
        len(reference.people),
        *recognized,
        list(identifiers.keys),
        list(identifiers.zones),
        notes + corpus.notes,
    )


def _learn(
    own: list[Sample], others: WorkByAuthor, masker: Masker, options: Options
) -> tuple[KnownAuthor, ReferenceAuthors, tuple[float | None, float | None]]:
    author, held_out, theirs = train(own, list(others.values()), masker, options.workers)
    reference = ReferenceAuthors.of(others, theirs, here=False)
    classifier = StyleClassifier(author, reference, masker)
    one, ten = (_recognized(held_out, classifier, commits) for commits in (1, 10))
    return author, reference, (one, ten)


def _earlier(path: Path) -> Profile | None:
    if not path.is_file() or not path.stat().st_size:
        return None
    try:
        return Profile.load(path, to_retrain=True)
    except InputError as error:
        cause = str(error).partition(";")[0]
        raise InputError(f"{cause}, so nothing can be added; replace it with --fresh.") from None


def _united(first: Identifiers, second: Identifiers) -> Identifiers:
    added = asdict(second)
    return Identifiers(**{k: tuple(sorted({*v, *added[k]})) for k, v in asdict(first).items()})


def _with_earlier_own(earlier: Profile, own: list[Sample]) -> list[Sample]:
    """Past the limit, the earlier commits are thinned evenly, so that each source keeps some."""
    seen = {(each.id, each.snippets[0].text) for each in own}
    kept = [each for each in earlier.own_samples() if (each.id, each.snippets[0].text) not in seen]
    rows = np.linspace(0, len(kept), min(len(kept), _EARLIER_COMMITS), endpoint=False, dtype=int)
    return [*(kept[row] for row in rows), *own]


def _with_earlier_others(
    earlier: Profile, others: WorkByAuthor, me: frozenset[str]
) -> WorkByAuthor:
    taken = me.union(*others)
    kept = [each for each in earlier.other_samples().items() if taken.isdisjoint(each[0])]
    return others | dict(sorted(kept, key=lambda each: -len(each[1]))[:AUTHORS])


def _is_better_trained(earlier: Profile, other_authors: int) -> bool:
    """Whether training again would leave too few of its other authors to compare with."""
    would_shrink = other_authors < min(len(earlier.others.people), ENOUGH_AUTHORS)
    return would_shrink and earlier.features == FEATURES_VERSION and not earlier.other_samples()


def _prepare(path: Path) -> Path:
    """Refuse a place in a repository, from where the profile could be committed or copied."""
    is_default = path.parent == places.data_folder()
    for folder in path.resolve().parents:
        is_git_dir = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        keeps_dotfiles = is_default and folder == Path.home().resolve()
        if (is_git_dir or (folder / ".git").exists()) and not keeps_dotfiles:
            raise InputError(
                f"The profile names you, and {path} is inside the repository {folder};"
                " give --profile a place outside every repository."
            )
    if is_default:
        make_private(path.parent)
    outputs.require_output(path, outputs.PROFILE)
    return path


def _who(readers: Sequence[Reader], given: list[str]) -> tuple[list[str], list[str], list[str]]:
    """All my names and addresses, and notes. An address with no commit is still watched for."""
    people = set(identify_everybody(readers).values())
    known = {address for person in people for address in person.addresses}
    notes = []
    for address in sorted(set(given) - known):
        by_name = [p.key for p in people if address in to_handles(p.names)]
        close = [*by_name, *difflib.get_close_matches(address, sorted(known), 3, 0.6)]
        hint = f"did you mean {' or '.join(close)}?" if close else "`git shortlog -se` lists all."
        if known.isdisjoint(given):
            raise InputError(f"No commit there is by {address}; {hint}")
        notes.append(f"No commit there is by {address}, so it is only watched for; {hint}")
    if not given:
        raise InputError("No address was given; name the one that your public commits carry.")
    me = [person for person in people if set(person.addresses) & set(given)]
    names = sorted({name for person in me for name in person.names})
    return names, sorted({*given, *(each for person in me for each in person.addresses)}), notes


def _identifiers(names: list[str], addresses: list[str], records: list[Record]) -> Identifiers:
    # A forge signs what it merges with its own key, and is then the committer.
    committed = (r for r in records if r.stamps.get("committer", r.author).address in addresses)
    keys = {record.key for record in committed if record.key}
    newest = sorted(records, key=lambda record: record.author.time)[-_ZONE_COMMITS:]
    zones = Counter(record.author.zone for record in newest)
    usual = {zone for zone, count in zones.items() if count >= _USUAL_ZONE * len(newest)}
    return Identifiers(
        tuple(names),
        tuple(addresses),
        keys=tuple(sorted(keys)),
        zones=tuple(sorted(usual - {"+0000", "-0000", ""})),
    ).with_this_machine()


def _recognized(own: ScoredSamples, classifier: StyleClassifier, commits: int) -> float | None:
    """By style alone, since my activity was learned from these very commits."""
    if len(classifier.reference.people) < FEWEST_TO_RANK or len(own) < max(2 * commits, 5):
        return None
    own = replace(own, times=np.zeros(len(own)))
    starts = range(0, len(own) - commits + 1, max(commits // 2, 1))
    ranks = [classifier.ranker.rank(own[start : start + commits]) for start in starts]
    return float(np.mean([bool(each and each.stands_out) for each in ranks]))
