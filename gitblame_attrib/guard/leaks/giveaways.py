"""Finds what names me outright, each with its fix."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from gitblame_attrib.git.records import Record, Stamp
from gitblame_attrib.guard.leaks.additions import Additions
from gitblame_attrib.guard.leaks.copies import Prints, copied_passages
from gitblame_attrib.guard.leaks.identifiers import EMAIL, HOME_PATH, HOST, NAME, Identifiers
from gitblame_attrib.guard.places import digest
from gitblame_attrib.guard.results import Leak
from gitblame_attrib.snippet import Snippet, to_text

SIGNING_KEY, TIME_ZONE, COPIED = "signing-key", "time-zone", "copied-code"

_ROLES = ("author", "committer", "tagger")
_FIX_BY_PLACE = {
    **dict.fromkeys(
        _ROLES,
        "Set user.name and user.email to your pseudonym's in this clone, and unset any"
        " GIT_AUTHOR_* and GIT_COMMITTER_* variables.",
    ),
    "message": "Take it out of the message.",
    "trailer": "Remove the trailer, or give it your pseudonym.",
    "path": "Rename the file with `git mv`.",
    "ref": "Push it under another name: `git push REMOTE LOCAL:OTHER`.",
}
_FIX_BY_KIND = {
    EMAIL: "Remove the address, or use your pseudonym's.",
    NAME: "Remove the name, or use your pseudonym.",
    HOME_PATH: "Use a relative path, or ~.",
    HOST: "Use localhost or a made-up host name.",
    SIGNING_KEY: "Set commit.gpgSign and tag.gpgSign to false in this clone, or set"
    " user.signingKey to a key of the pseudonym's own.",
    TIME_ZONE: "Commit with TZ=UTC in the environment.",
    COPIED: "Write this passage anew; a search for it finds your public code.",
}
_REWRITE_COMMIT = (
    " Then rewrite that commit, as a later one does not hide it: `git commit --amend"
    " --reset-author`, under `git rebase -i` if it is not the last."
)
_REWRITE_TAG = " Then make the tag again with `git tag -f`."


@dataclass(frozen=True)
class Giveaways:
    identifiers: Identifiers
    passages: Prints
    common_zones: Collection[str]
    clone: str
    """What sets this clone apart, so that an identity accepted here is not accepted elsewhere."""

    def in_record(self, record: Record) -> Iterator[Leak]:
        """In who made a commit or a tag, in its signature and in its message."""
        for role, stamp in record.stamps.items():
            for kind, mark in self.in_stamp(stamp):
                yield self._leak(kind, role, mark, record)
        zones = {stamp.zone: role for role, stamp in reversed(record.stamps.items())}
        for zone, role in zones.items():
            if zone in self.identifiers.zones and zone not in self.common_zones:
                yield self._leak(TIME_ZONE, role, zone, record)
        if record.key and any(key.endswith(record.key) for key in self.identifiers.keys):
            yield self._leak(SIGNING_KEY, "signature", record.key, record)
        lines = to_text(record.message).split("\n")
        for kind, mark, index in self.identifiers.find("\n".join(lines)):
            label, colon, _ = lines[index].partition(":")
            is_trailer = index and colon and "-" in label and " " not in label
            where = "trailer" if is_trailer else "message"
            yield self._leak(kind, where, mark, record, line=index + 1)
        yield from self.in_ref(record.tag_name)

    def in_stamp(self, stamp: Stamp) -> list[tuple[str, str]]:
        found = [match[:2] for match in self.identifiers.find(f"{stamp.name}\n{stamp.address}")]
        if self.identifiers.is_my_name(stamp.name) and all(kind != NAME for kind, _ in found):
            found.append((NAME, stamp.name))
        return found

    def in_additions(self, record: Record, additions: Additions) -> Iterator[Leak]:
        for path in additions.new_paths:
            for kind, mark, _ in self.identifiers.find(path):
                yield self._leak(kind, "path", mark, record, path)
        texts = {path: [(1, target)] for path, target in additions.links.items()}
        for file in additions.files:
            runs = (run for hunk in file.hunks for run in hunk.added)
            texts[file.path] = [row for start, lines in runs for row in enumerate(lines, start)]
        for path, rows in texts.items():
            # Without its zero bytes, UTF-16 reads like any other text.
            text = to_text(b"\n".join(line for _, line in rows).replace(b"\0", b""))
            for kind, mark, index in self.identifiers.find(text):
                yield self._leak(kind, "file", mark, record, path, rows[index % len(rows)][0])

    def in_code(self, record: Record, snippets: Iterable[Snippet]) -> Iterator[Leak]:
        for snippet in snippets:
            for first, last, text in copied_passages(snippet, self.passages):
                found = f"{last - first + 1} lines"
                yield self._leak(COPIED, "file", found, record, snippet.path, first, to_text(text))

    def in_ref(self, name: str) -> Iterator[Leak]:
        found = {match[:2] for match in self.identifiers.find(name)}
        folders = name.split("/")[2:-1]  # as in refs/heads/NAME/topic
        found.update((NAME, part) for part in folders if self.identifiers.is_my_name(part))
        for kind, mark in sorted(found):
            yield self._leak(kind, "ref", mark, path=name)

    def _leak(
        self,
        kind: str,
        where: str,
        found: str,
        record: Record | None = None,
        path: str | None = None,
        line: int | None = None,
        content: str = "",
    ) -> Leak:
        fix = _FIX_BY_KIND[kind] if kind == TIME_ZONE else _FIX_BY_PLACE.get(where)
        fix = fix or _FIX_BY_KIND[kind]
        if record and record.id:
            fix += _REWRITE_TAG if record.tagged else _REWRITE_COMMIT
        id_ = digest(self.clone, kind, where, content or found, path or "")[:10]
        commit = record.id or None if record else None
        return Leak(kind, where, found, fix, id_, kind != TIME_ZONE, commit, path, line)
