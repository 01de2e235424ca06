"""Advice in words. Plain text, since a hook prints it too."""

from collections.abc import Iterator

from gitblame_attrib.guard.advice.results import (
    SHOWN,
    Advice,
    BriefAdvice,
    Edit,
    Outcome,
    Suggestion,
)
from gitblame_attrib.guard.results import FEW_AUTHORS, Verdict
from gitblame_attrib.output.guard import of_commit, place_in_words
from gitblame_attrib.output.text import count, percent, printable

_UNUSUAL = 10
_EDITS, _LINES = 2, 4
_APPLY = {"index": "git apply --index", "work tree": "git apply"}


def advice_lines(advice: Advice) -> Iterator[str]:
    yield from standing_lines(advice)
    yield from formatter_lines(advice)
    for number, each in enumerate(advice.suggestions[:SHOWN], 1):
        yield ""
        yield f"{number}. {sentence(each, advice.like)}"
        safe, places = sum(edit.safe for edit in each.edits), len(each.edits)
        how = "by hand" if not safe else "in --diff" if safe == places else f"{safe} in --diff"
        yield f"   {count(places, 'place')}, {how}.{_progress(each, number)}"
        for edit in each.edits[:_EDITS]:
            yield from _edit_lines(edit, "   ")
    if more := advice.suggestions[SHOWN:]:
        yield ""
        yield f"And {count(len(more), 'smaller one')}, which --json lists."
    yield ""
    if advice.suggestions:
        yield from _outcome_lines(advice.me, "you")
    else:
        yield "No edit toward the usual style makes it less like you, which does not make it safe."
    if advice.like and advice.like_them:
        yield f"For {advice.like}, its style is {_status(advice.like_them.before, 'them')}."
        yield from _outcome_lines(advice.like_them, "them")
    yield from _remainder_lines(advice)
    if advice.suggestions:
        yield "These edits were tested on your own profile. An observer's model is fooled less."


def brief_lines(advice: BriefAdvice) -> Iterator[str]:
    """For a hook's warning."""
    yield from formatter_lines(advice)
    if advice.suggestions:
        yield "What would help most:"
    for number, each in enumerate(advice.suggestions, 1):
        yield f"  {number}. {sentence(each, None)}"
        yield from _edit_lines(each.edits[0], "     ")
    if advice.after_all:
        yield f"After all that `blame-attrib advise` lists: {_status(advice.after_all, 'you')}."


def standing_lines(advice: Advice) -> Iterator[str]:
    """Where the change stands, and where the threshold is."""
    verdict = advice.me.before
    yield f"This change's style is {_status(verdict, 'you')}."
    if verdict.share is None:
        return
    if verdict.linkable == (verdict.share <= advice.threshold):
        yield f"The threshold is {percent(advice.threshold)}: at or below it, a change is linkable."
    else:
        authors = count(verdict.authors_here + verdict.authors_enrolled, "other author")
        yield f"With only {authors}, it is linkable when it is far more like you than all of them."
    if not verdict.linkable:
        yield f"At this size the check misses {percent(verdict.miss_rate)} of true links."


def formatter_lines(advice: Advice | BriefAdvice) -> Iterator[str]:
    if advice.formatters:
        commands = " and ".join(f"`{command}`" for command in advice.formatters)
        yield f"This project has a formatter. Run {commands} first, if you have not, and ask again."


def sentence(each: Suggestion, like: str | None) -> str:
    if each.usual_rate is None:
        return f"This change {each.now}; conventional style {each.instead}."
    return f"This change {each.now}; {percent(each.usual_rate)} of {_work(like)} {each.instead}."


def diff_text(advice: Advice) -> str:
    """The messages come first and indented, where `git apply` passes over them."""
    lines = []
    for message in advice.messages:
        lines += [f"Tidied message{of_commit(message.commit)}:", ""]
        lines += [f"    {printable(line)}".rstrip() for line in message.text.split("\n")]
        lines.append("")
    return "".join(f"{line}\n" for line in lines) + advice.patch


def diff_notes(advice: Advice) -> Iterator[str]:
    yield from formatter_lines(advice)
    if advice.patch:
        command = _APPLY.get(advice.patch_base, f"git apply, on {advice.patch_base[:10]}")
        yield f"Apply the patch at the top of the work tree, with {command}."
    else:
        yield "No edit of the code is both useful and provably safe, so there is no patch."
    if advice.me.after_safe.linkable:
        yield "The change stays LINKABLE after these edits. Without --diff, you see what is left."


def _progress(each: Suggestion, number: int) -> str:
    if each.share_after is None:
        return ""
    taken = "After this edit" if number == 1 else "After this and those above"
    return f" {taken}, {_share(each.share_after)} of others' changes look as much like you."


def _edit_lines(edit: Edit, indent: str) -> Iterator[str]:
    place = f"{edit.path}:{edit.line}" if edit.path else f"line {edit.line} of the message"
    yield f"{indent}{place}{of_commit(edit.commit)}"
    for sign, text in (("-", edit.before), ("+", edit.after)):
        lines = text.expandtabs().split("\n")
        shown = lines[:_LINES] + ["..."] * (len(lines) > _LINES)
        yield from (f"{indent}  {sign} {line}" for line in shown)


def _outcome_lines(outcome: Outcome, whom: str) -> Iterator[str]:
    yield f"After the edits of --diff: {_status(outcome.after_safe, whom)}."
    if outcome.after_all != outcome.after_safe:
        yield f"After those by hand too: {_status(outcome.after_all, whom)}."


def _remainder_lines(advice: Advice) -> Iterator[str]:
    if advice.me.after_all.linkable:
        yield "Edits of habits are not enough. The link lies in wording, names and structure."
    elif advice.me.after_safe.linkable:
        yield "The edits of --diff are not enough: make those by hand too."
    if advice.most_similar:
        places = "; ".join(map(place_in_words, advice.most_similar))
        yield f"Still most like you, and worth writing anew after the project's example: {places}."
    if advice.unusual:
        yield "Also unusual here, with no edit that measurably helps:"
    for each in advice.unusual[:_UNUSUAL]:
        rate = each.rate
        others = "" if rate is None else f", as {percent(rate)} of {_work(advice.like)} does"
        place = place_in_words(each.place)
        yield f"  It {each.now} ({place}){others}. The usual style {each.instead}."
    if more := advice.unusual[_UNUSUAL:]:
        yield f"  And {len(more)} more, which --json lists."


def _status(verdict: Verdict, whom: str) -> str:
    if verdict.share is None:
        lacking = "few other authors" if verdict.reason == FEW_AUTHORS else "little code or message"
        return f"NOT JUDGED, with too {lacking} to compare"
    name = "LINKABLE" if verdict.linkable else "not detected"
    return f"{name} ({_share(verdict.share)} of other authors' changes look as much like {whom})"


def _share(share: float) -> str:
    """With a decimal near the threshold, where 5% may lie on either side."""
    return f"{share:.1%}" if 0.001 <= share < 0.0995 else percent(share)


def _work(like: str | None) -> str:
    return f"{like}'s work" if like else "this project"
