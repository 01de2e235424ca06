"""What is new in each changed file: the hits of its content, less those that it had before."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.git.clone import Clone
from gitblame_attrib.git.lfs import lfs_path
from gitblame_attrib.git.repository import read_objects
from gitblame_attrib.guard.leaks.additions import ChangedFile, batches, present_sizes
from gitblame_attrib.guard.leaks.containers import MAX_BYTES, TOO_LARGE
from gitblame_attrib.guard.leaks.contents import Hit, search_content
from gitblame_attrib.guard.leaks.identifiers import Identifiers
from gitblame_attrib.guard.results import UNREAD

NOT_FETCHED = "its Git LFS content is not in this clone"


@dataclass
class FileSearch:
    clone: Clone
    identifiers: Identifiers
    _hits: dict[str, list[Hit]] = field(default_factory=dict)
    """By blob. Each is read once, however many commits have it."""

    def read(self, files: Iterable[ChangedFile]) -> None:
        """Search these files now, with few calls to git."""
        self._read({each.blob: each.size for each in files if each.needs_search})

    def new_hits(self, file: ChangedFile) -> Iterator[Hit]:
        self.read([file])
        if not file.needs_search or not (hits := self._hits[file.blob]):
            return
        if unseen := [blob for blob in file.before if blob not in self._hits]:
            sizes = present_sizes(self.clone.git, unseen)
            self._read({blob: sizes.get(blob) for blob in unseen})
        old = Counter(hit._replace(line=None) for blob in file.before for hit in self._hits[blob])
        for hit in hits:
            old[key := hit._replace(line=None)] -= 1
            if old[key] < 0:
                yield hit

    def _read(self, sizes: dict[str, int | None]) -> None:
        wanted = []
        for blob, size in sizes.items():
            if size is None or size > MAX_BYTES:
                self._hits[blob] = [Hit(UNREAD, TOO_LARGE if size else left_out.MISSING, blob)]
            elif blob not in self._hits:
                wanted.append(blob)
        for batch in batches(wanted, lambda blob: sizes[blob] or 0):
            for blob, content in self._contents(batch).items():
                self._hits[blob] = self._search(blob, content)

    def _contents(self, blobs: Sequence[str]) -> dict[str, bytes]:
        if len(blobs) == 1:  # it may be large, and this way is not copied once more
            return {blobs[0]: self.clone.git.run("cat-file", "blob", blobs[0])}
        return read_objects(self.clone.git, blobs)

    def _search(self, blob: str, content: bytes) -> list[Hit]:
        hits = search_content(self.identifiers, content)
        if not (stored := lfs_path(self.clone, content)):
            return hits
        if not stored.is_file():
            return [*hits, Hit(UNREAD, NOT_FETCHED, blob)]
        if stored.stat().st_size > MAX_BYTES:
            return [*hits, Hit(UNREAD, TOO_LARGE, blob)]
        return hits + search_content(self.identifiers, stored.read_bytes())
