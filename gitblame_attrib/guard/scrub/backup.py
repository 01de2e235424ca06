"""The state before each scrub: where the refs were, and a pack of what they reached.

It lies outside git's refs and objects, so that no push sends it, not even one with --mirror, and
no garbage collection takes it.
"""

import json
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from gitblame_attrib.errors import InputError
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.repository import as_lines
from gitblame_attrib.guard.scrub.objects import move_refs
from gitblame_attrib.storage.files import replacing

Moves = Mapping[str, tuple[str, str]]
"""Each ref's id before and after."""


@dataclass(frozen=True)
class Backups:
    clone: Clone

    def save(self, moves: Moves, published: Iterable[str]) -> None:
        revisions = [*(old for old, _ in moves.values()), *(f"^{each}" for each in published)]
        command = "pack-objects", "-q", "--revs", "--stdout", "--missing=allow-promisor"
        pack = self.clone.git.run(*command, stdin=as_lines(revisions))
        self._folder.mkdir(0o700, parents=True, exist_ok=True)
        path = self._folder / f"{len(self._saved()):06}.json"
        with replacing(path.with_suffix(".pack"), private=True) as stream:
            stream.write(pack)
        with replacing(path, private=True) as stream:
            stream.write(json.dumps(moves).encode())

    def restore(self) -> Moves:
        """Take back the last scrub. A deleted ref stays so, as do HEADs and notes that moved."""
        if not (saved := self._saved()):
            raise InputError("No scrub is kept in this clone, so there is nothing to undo.")
        git, path = self.clone.git, saved[-1]
        git.run("unpack-objects", "-q", stdin=path.with_suffix(".pack").read_bytes())
        moves = {}
        for ref, (old, new) in json.loads(path.read_bytes()).items():
            now = git.optional("rev-parse", "-q", "--verify", ref)
            if now == new:
                moves[ref] = new, old
            elif now and now != old and ref.startswith(("refs/heads/", "refs/tags/")):
                raise InputError(
                    f"{ref} has moved since the scrub, and an undo would lose that work; put it"
                    f" back at {new[:10]}, or get its old state by `git branch NAME {old[:10]}`."
                )
        move_refs(git, moves, "blame-attrib scrub --undo")
        path.unlink()
        path.with_suffix(".pack").unlink()
        return moves

    def drop(self) -> int:
        """Returns how many scrubs were kept."""
        count = len(self._saved())
        if self._folder.exists():
            shutil.rmtree(self._folder)
        return count

    @property
    def _folder(self) -> Path:
        return self.clone.common_dir / "blame-attrib" / "before-scrub"

    def _saved(self) -> list[Path]:
        return sorted(self._folder.glob("*.json"))
