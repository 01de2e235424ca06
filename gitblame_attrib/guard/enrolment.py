"""Builds my profile from my public work."""

import difflib
import secrets
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gitblame_attrib.corpus.gathering import identify_everybody
from gitblame_attrib.corpus.history.evidence import Evidence
from gitblame_attrib.corpus.options import Options
from gitblame_attrib.corpus.readers import Reader, open_readers
from gitblame_attrib.errors import InputError
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.git.records import Record, read_records
from gitblame_attrib.guard import places
from gitblame_attrib.guard.leaks.copies import fingerprints
from gitblame_attrib.guard.leaks.identifiers import Identifiers
from gitblame_attrib.guard.profile import Profile, short_id
from gitblame_attrib.guard.results import Enrolment
from gitblame_attrib.guard.style.authors import read_authors
from gitblame_attrib.guard.style.ranking import FEWEST_TO_RANK, rank
from gitblame_attrib.guard.style.reference import ReferenceAuthors, to_handles
from gitblame_attrib.guard.style.scorer import Scores
from gitblame_attrib.guard.style.training import train
from gitblame_attrib.storage.files import require_writable

_FEW_COMMITS = 20
_COPY_COMMITS = 3_000
"""Passages are remembered from this many of my newest commits in each source."""
_ZONE_COMMITS = 200
_USUAL_ZONE = 0.1


def enroll(
    me: str | Sequence[str],
    sources: str | Path | Sequence[str | Path],
    profile: str | Path | None = None,
    options: Options | None = None,
) -> Enrolment:
    """Learn what sets the commits of the addresses `me` apart, and save it as my profile."""
    options = options or Options()
    given = [each.strip().strip("<>").lower() for each in ([me] if isinstance(me, str) else me)]
    path = _prepare(places.profile_path(profile))
    with open_readers([sources] if isinstance(sources, str | Path) else sources, options) as opened:
        names, addresses, notes = _who(opened, given)
        corpus = read_authors(opened, addresses)
        readers = [each for each in opened if isinstance(each, Evidence)]
        mine = [
            [id_ for id_, c in reader.commits.items() if c.signature.address in addresses]
            for reader in readers
        ]
        records, code = [], []
        for reader, ids in zip(readers, mine, strict=True):
            records += read_records(reader.repository.git, ids)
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
    other_samples = [sample for sample in corpus.samples if sample.author not in my_keys]
    scorer, own_scores, other_scores = train(
        own_samples, other_samples, Masker(corpus.names), options.workers
    )
    others = ReferenceAuthors.of(corpus, other_samples, other_scores, here=False)
    others = others.without(to_handles(addresses))
    identifiers = _identifiers(names, addresses, records)
    recognized = _recognized(own_scores, others, 1), _recognized(own_scores, others, 10)
    public = np.unique(np.array([short_id(id_) for ids in mine for id_ in ids], np.uint64))
    id_, passages = secrets.token_hex(16), fingerprints(code)
    Profile(
        path, id_, identifiers, scorer, others, frozenset(roots), public, passages, recognized
    ).save(own_samples)
    if len(own_samples) < _FEW_COMMITS:
        notes.append(f"A profile from under {_FEW_COMMITS} commits misses more; add more work.")
    return Enrolment(
        str(path),
        names,
        addresses,
        len(own_samples),
        len(others.people),
        *recognized,
        list(identifiers.keys),
        list(identifiers.zones),
        notes + corpus.notes,
    )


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
        places.make_private(path.parent)
    require_writable(path)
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


def _recognized(own: Scores, others: ReferenceAuthors, commits: int) -> float | None:
    if len(others.people) < FEWEST_TO_RANK or len(own) < max(commits, 5):
        return None
    starts = range(0, len(own) - commits + 1, max(commits // 2, 1))
    standings = [rank(own[np.arange(start, start + commits)], others) for start in starts]
    return float(np.mean([bool(each and each.linkable) for each in standings]))
