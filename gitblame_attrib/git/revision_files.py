"""Has git apply a revision's .mailmap and .gitattributes, which it would look for on disk."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence

from gitblame_attrib.git.command import unparsed
from gitblame_attrib.git.repository import Repository
from gitblame_attrib.text import split_lines, to_text, without_bom


def apply_mailmap(repository: Repository, contacts: Sequence[bytes]) -> list[tuple[str, str]]:
    """The name and the lower-case address for each line that starts `Name <address>`.

    The work tree's .mailmap counts after the revision's.
    """
    settings = repository.settings
    content = [settings.read(".mailmap")]
    local = settings.work_tree and settings.work_tree / ".mailmap"
    if local and local.is_file() and not local.is_symlink():
        content.append(local.read_bytes())
    mailmap = repository.git.folder / "mailmap"
    mailmap.write_bytes(b"".join(line + b"\n" for each in content for line in split_lines(each)))
    answer = repository.git.run(
        *("check-mailmap", "--stdin"),
        # Git takes the first address of a line, and gives up at a line with none.
        stdin=b"".join(b"%b <>\n" % each.partition(b"\n")[0] for each in contacts),
        env={
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": "mailmap.file",
            "GIT_CONFIG_VALUE_0": str(mailmap),
        },
    )
    rows = [row.removesuffix(">").partition("<") for row in to_text(answer).split("\n")[:-1]]
    if len(rows) != len(contacts):
        raise unparsed("check-mailmap")
    return [(name.removesuffix(" "), address.lower()) for name, _, address in rows]


def attribute_files(repository: Repository) -> dict[str, bytes]:
    files = repository.settings.files
    blobs = {p: b for p, b in files.items() if f"/{p}".endswith("/.gitattributes")}
    contents = repository.contents(blobs.values()) if blobs else {}
    return {path: contents[blob] for path, blob in blobs.items() if blob in contents}


def check_attributes(
    repository: Repository, files: Mapping[str, bytes], names: Iterable[str], paths: Iterable[str]
) -> Iterator[tuple[str, str, bool]]:
    """Each path and attribute that these `attribute_files` specify, and whether it is true."""
    git, entries = repository.git, []
    git.run("read-tree", "--empty")
    for path, content in files.items():  # git skips a byte-order mark on disk, but not in the index
        blob = git.run("hash-object", "-w", "--stdin", stdin=without_bom(content)).strip()
        entries.append(b"100644 %b\t%b\0" % (blob, os.fsencode(path)))
    git.run("update-index", "-z", "--index-info", stdin=b"".join(entries))
    asked = b"".join(os.fsencode(path) + b"\0" for path in paths)
    answer = git.fields("check-attr", "--cached", "-z", "--stdin", *names, stdin=asked)
    fields = map(os.fsdecode, answer)
    for path, attribute, value in zip(fields, fields, fields, strict=True):
        if value != "unspecified":
            yield path, attribute, value not in ("unset", "false")
