"""Tells my commits and tags from other people's, in history that is published somewhere."""

import re
from collections.abc import Collection, Sequence

from gitblame_attrib.git.records import Record, Stamp
from gitblame_attrib.guard.leaks.giveaways import Giveaways

_MACHINE = re.compile(r"^no-?reply@|\[bot\]")
"""A forge that commits on somebody's behalf, or a bot."""


def own_relayed(
    giveaways: Giveaways, commits: Sequence[Record], pseudonyms: Collection[str]
) -> list[Record]:
    """Those that are my doing, of commits that another remote has, newest first.

    Other people's history goes wherever I push it, with the patches of mine that they applied
    or merged. That does not hold for an enrolled commit, nor in a project that is my own.
    """

    def is_mine(stamp: Stamp) -> bool:
        return stamp.address in pseudonyms or bool(giveaways.in_stamp(stamp))

    def is_others(commit: Record) -> bool:
        maker = commit.author if _MACHINE.search(commit.committer.address) else commit.committer
        return not is_mine(maker) and not _MACHINE.search(maker.address)

    mine = [
        each
        for each in commits
        if any(map(is_mine, each.stamps.values())) or giveaways.profile.is_public(each.id)
    ]
    if not mine or any(not each.parents for each in mine):
        return mine
    by_id = {each.id: each for each in commits}
    inner = {parent for each in commits for parent in each.parents}
    main_line = _reached(by_id, by_id.keys() - inner, first_parent=True)
    merged = _reached(by_id, {id_ for c in commits if is_others(c) for id_ in c.parents[1:]})
    merged -= main_line
    return [
        each
        for each in mine
        if giveaways.profile.is_public(each.id) or not (is_others(each) or each.id in merged)
    ]


def is_others_tag(giveaways: Giveaways, tag: Record, pseudonyms: Collection[str]) -> bool:
    """Whether its tagger is somebody else, who is known from published commits."""
    tagger, clone = tag.stamps.get("tagger"), giveaways.clone
    if not tagger or tagger.address in pseudonyms or giveaways.in_stamp(tagger):
        return False
    who = ("-1", "-F", "-i", f"--author=<{tagger.address}>")
    return bool(clone.between([], clone.remote_tips.values(), *who))


def _reached(
    commits: dict[str, Record], starts: set[str], *, first_parent: bool = False
) -> set[str]:
    reached, waiting = set(), list(starts)
    while waiting:
        if (id_ := waiting.pop()) in commits and id_ not in reached:
            reached.add(id_)
            waiting += commits[id_].parents[: 1 if first_parent else None]
    return reached
