"""Advice in words. Plain text, since a hook prints it too."""

from collections.abc import Iterator, Sequence

from gitblame_attrib.guard.advice.results import Advice, Edit, Outcome, Suggestion
from gitblame_attrib.guard.results import Verdict
from gitblame_attrib.output.text import count, percent, printable

SHOWN = 8
_EDITS, _LINES = 2, 4
_APPLY = {"index": "git apply --index", "work tree": "git apply"}


def advice_lines(advice: Advice) -> Iterator[str]:
    yield f"Now: {_standing(advice.me.before, 'you')}."
    if not advice.suggestions:
        yield "No edit of a known habit makes it less like you, which does not make it safe."
        return
    for number, each in enumerate(advice.suggestions[:SHOWN], 1):
        yield ""
        yield f"{number}. {sentence(each, advice.like)}"
        edits = each.edits
        safe = sum(edit.safe for edit in edits)
        how = "by hand" if not safe else "in --diff" if safe == len(edits) else f"{safe} in --diff"
        yield f"   {effects(each, advice.like)}; {count(len(edits), 'place')}, {how}"
        for edit in edits[:_EDITS]:
            yield from _edit_lines(edit, "   ")
    if more := advice.suggestions[SHOWN:]:
        yield ""
        yield f"And {count(len(more), 'smaller one')}, which --json lists and --diff includes."
    yield ""
    yield from _outcome(advice.me, "you")
    if advice.like and advice.like_them:
        yield f"Now: {_standing(advice.like_them.before, advice.like)}."
        yield from _outcome(advice.like_them, advice.like)
    yield "These edits were chosen to fool your own profile. An observer's model is fooled less."


def brief_lines(suggestions: Sequence[Suggestion]) -> Iterator[str]:
    """For a hook's warning."""
    if suggestions:
        yield "What would help most:"
    for number, each in enumerate(suggestions, 1):
        yield f"  {number}. {sentence(each, None)} ({effects(each, None)})"
        yield from _edit_lines(each.edits[0], "     ")


def sentence(each: Suggestion, like: str | None) -> str:
    whom = f"{like}'s work" if like else "this project"
    who = "custom" if each.usual_rate is None else f"{percent(each.usual_rate)} of {whom}"
    return f"This change {each.now}; {who} {each.instead}."


def diff_text(advice: Advice) -> str:
    """The messages come first and indented, where `git apply` passes over them."""
    lines = []
    for message in advice.messages:
        lines += [f"Tidied message{_of(message.commit)}:", ""]
        lines += [f"    {printable(line)}".rstrip() for line in message.text.split("\n")]
        lines.append("")
    return "".join(f"{line}\n" for line in lines) + advice.patch


def diff_note(advice: Advice) -> str:
    if not advice.patch:
        return "No edit of the code is both useful and provably safe, so there is no patch."
    command = _APPLY.get(advice.patch_base, f"git apply, on {advice.patch_base[:10]}")
    return f"Apply the patch at the top of the work tree, with {command}."


def effects(each: Suggestion, like: str | None) -> str:
    theirs = "" if each.effect_like is None else f", to {like} {each.effect_like:+.2f}"
    return f"likeness to you {-each.effect:+.2f}{theirs}"


def _edit_lines(edit: Edit, indent: str) -> Iterator[str]:
    place = f"{edit.path}:{edit.line}" if edit.path else f"line {edit.line} of the message"
    yield f"{indent}{place}{_of(edit.commit)}"
    for sign, text in (("-", edit.before), ("+", edit.after)):
        lines = text.expandtabs().split("\n")
        shown = lines[:_LINES] + ["..."] * (len(lines) > _LINES)
        yield from (f"{indent}  {sign} {line}" for line in shown)


def _outcome(outcome: Outcome, whom: str) -> Iterator[str]:
    yield f"After the edits of --diff: {_standing(outcome.after_safe, whom)}."
    if outcome.after_all != outcome.after_safe:
        yield f"After those by hand too: {_standing(outcome.after_all, whom)}."


def _standing(verdict: Verdict, whom: str) -> str:
    if verdict.reason:
        return f"likeness to {whom} NOT JUDGED ({verdict.reason.replace('-', ' ')})"
    authors = verdict.authors_here + verdict.authors_enrolled
    name = "LINKABLE" if verdict.linkable else "not detected"
    return f"{name}, more like {whom} than the changes of {verdict.outranks} of {authors} others"


def _of(commit: str | None) -> str:
    return f" of {commit[:10]}" if commit else ""
