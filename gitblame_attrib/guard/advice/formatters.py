"""The formatters that a project is set up for. They are named, and never run."""

import os
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from gitblame_attrib.git.clone import Clone
from gitblame_attrib.guard.advice.editable import EditableText
from gitblame_attrib.guard.advice.inputs import stored
from gitblame_attrib.guard.advice.target_style import family


class FormatterSetting(NamedTuple):
    language: str
    command: str
    file_name: str
    content: str = ""
    """Both are patterns. With no content, it is enough that the file exists."""


_PRE_COMMIT = r"\.pre-commit-config\.ya?ml"
_HOOK = r"^[ -]*id: *['\"]?%s\b"
_SETTINGS = [
    FormatterSetting(*row)
    for row in (  # for each language, the first that is found
        ("python", "ruff format", _PRE_COMMIT, _HOOK % "ruff-format"),
        ("python", "black .", _PRE_COMMIT, _HOOK % "black"),
        ("python", "ruff format", r"pyproject\.toml", r"^\[tool\.ruff\.format\]"),
        ("python", "ruff format", r"\.?ruff\.toml", r"^\[format\]"),
        ("python", "black .", r"pyproject\.toml", r"^\[tool\.black\]"),
        ("python", "yapf -ir .", r"\.style\.yapf"),
        ("python", "yapf -ir .", r"setup\.cfg|pyproject\.toml", r"^\[(tool\.)?yapf\]"),
        ("c", "git clang-format", r"[._]clang-format"),
        ("rust", "cargo fmt", r"\.?rustfmt\.toml|Cargo\.toml"),
        ("go", "go fmt ./...", r"go\.mod"),
        ("javascript", "biome format --write", r"biome\.jsonc?"),
        ("javascript", "prettier --write .", r"\.prettierrc.*|prettier\.config\..*"),
        ("javascript", "prettier --write .", r"package\.json", r'"prettier" *:'),
        ("javascript", "prettier --write .", _PRE_COMMIT, _HOOK % "prettier"),
        ("javascript", "standard --fix", r"package\.json", r'"standard" *:'),
        ("javascript", "eslint --fix", r"package\.json", r'"(neostandard|@stylistic/[\w-]+)" *:'),
        ("ruby", "rubocop -x", r"\.rubocop\.yml"),
    )
]  # fmt: skip


def find_formatters(clone: Clone, documents: Iterable[EditableText]) -> list[str]:
    """The command for each language, by HEAD's settings in the folders above its changed files."""
    folders: dict[str, set[str]] = {}
    for document in documents:
        if document.path and clone.head:
            above = (f"{folder}/" for folder in PurePosixPath(document.path).parents)
            folders.setdefault(family(document.language), set()).update(above)
    commands = (_formatter(clone, language, own) for language, own in folders.items())
    return sorted(filter(None, commands))


def _formatter(clone: Clone, language: str, folders: set[str]) -> str | None:
    listing = "ls-tree", "-z", "--full-tree", "--name-only", "HEAD", "--"
    paths = [os.fsdecode(each) for each in clone.git.fields(*listing, *sorted(folders))]
    for setting in (each for each in _SETTINGS if each.language == language):
        for path in paths:
            if re.fullmatch(setting.file_name, PurePosixPath(path).name):
                content = (stored(clone, "HEAD", path) or b"").decode("utf-8-sig", "replace")
                if re.search(setting.content, content, re.MULTILINE):
                    return setting.command
    return None
