"""What to do about each finding, with the one command that mends it."""

from dataclasses import replace

from gitblame_attrib.git.records import Record
from gitblame_attrib.guard.leaks.identifiers import EMAIL, HOME_PATH, HOST, NAME, USER
from gitblame_attrib.guard.results import COPIED, UNREAD, Leak

_SCRUB = "Run `blame-attrib scrub`."
_NOT_SCRUBBED = ("message", "file", "path", "submodule", "ref")
_SET_IDENTITY = (
    "Give this clone your pseudonym: `git config user.name NAME`, `git config user.email ADDRESS`."
    " Unset any GIT_AUTHOR_* and GIT_COMMITTER_* variables."
)
_BY_PLACE = {
    "author": _SET_IDENTITY,
    "committer": _SET_IDENTITY,
    "signature": "Run `git config commit.gpgSign false`, or set user.signingKey to a key of the"
    " pseudonym's own.",
    "message": "Take it out of the message.",
    "trailer": "Remove the trailer, or give it your pseudonym.",
    "path": "Rename the file with `git mv`.",
    "submodule": "Remove the submodule with `git rm`, or point it at the pseudonym's work.",
    "ref": "Push it under another name: `git push REMOTE LOCAL:OTHER`.",
}
_BY_KIND = {
    EMAIL: "Remove the address, or use your pseudonym's.",
    NAME: "Remove the name, or use your pseudonym.",
    HOME_PATH: "Use a relative path, or ~.",
    USER: "Remove the user name. `tar --owner=0 --group=0` leaves it out of an archive.",
    HOST: "Use localhost or a made-up host name.",
    COPIED: "Write this passage anew; a search for it finds your public code.",
    UNREAD: "Look into it yourself and accept it, or take it out.",
}
_PUBLISHED = (
    "A remote has this commit already, so it is not rewritten. Start a history without it:"
    " `git checkout --orphan NAME`, commit, and push that. If that remote is only a private copy,"
    " `git remote remove` it and check again."
)


def fix_for(kind: str, where: str, record: Record | None) -> str:
    made = record.id if record else ""
    if made and where not in _NOT_SCRUBBED:
        return _SCRUB
    fix = _BY_PLACE.get(where) or _BY_KIND[kind]
    if not record or not made:
        return fix
    if record.tagged:
        return f"{fix} Make the tag again: `git tag -f -a NAME`."
    base = f"{made[:10]}~" if record.parents else "--root"
    action = "reword" if where == "message" else "edit"
    return (
        f"{fix} Do so in {made[:10]} itself, as a later commit does not hide it: `git commit"
        f" --amend` if it is the last, or else `git rebase -i {base}` and mark it `{action}`."
    )


def for_published(leak: Leak) -> Leak:
    """The finding, with the fix for a commit that a remote-tracking ref reaches."""
    return replace(leak, fix=_PUBLISHED)
