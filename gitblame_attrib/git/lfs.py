"""Finds the content that Git LFS sends in place of a pointer file."""

import re
from pathlib import Path

from gitblame_attrib.git.clone import Clone

_POINTER = re.compile(rb"version https://\S+/spec/v1\s+(?:ext-.*\s+)*oid sha256:([0-9a-f]{64})\s")


def lfs_path(clone: Clone, content: bytes) -> Path | None:
    """Where the content is kept if these bytes are a pointer. It need not have been fetched."""
    if not (pointer := _POINTER.match(content)):
        return None
    id_ = pointer[1].decode()
    store = clone.common_dir / (clone.config.get("lfs.storage") or "lfs")
    return store / "objects" / id_[:2] / id_[2:4] / id_
