"""What `scrub` did, in words."""

from collections.abc import Iterator

from gitblame_attrib.guard.scrub.results import Scrub
from gitblame_attrib.output.guard import leak_lines
from gitblame_attrib.output.text import count


def scrub_lines(result: Scrub, dry_run: bool) -> Iterator[str]:
    for each in result.rewritten:
        ids = each.old[:10] + (f" -> {each.new[:10]}" if each.new else "")
        yield f"{each.kind} {ids}: {', '.join(each.changes)} ({each.subject})"
    refs = ", ".join(each.ref for each in result.refs)
    if not result.rewritten:
        yield "Nothing to rewrite in the commits and tags that no remote has."
    elif dry_run:
        yield f"`blame-attrib scrub` would move {refs}. Nothing was changed."
    else:
        yield f"Moved {refs}. No file has changed."
        yield "The old state is kept, where no push sends it, until `scrub --undo` or `--drop`."
    if result.remaining:
        yield "These are left for you, as scrub changes no file, name or text of a message:"
        yield from leak_lines(result.remaining)


def undo_lines(result: Scrub) -> list[str]:
    moved = [f"{each.ref} is back at {(each.new or '')[:10]}." for each in result.refs]
    return moved or ["No ref had to move back."]


def drop_lines(result: Scrub) -> list[str]:
    return [f"Dropped the state before {count(result.dropped, 'scrub')}."]
