"""An explanation in words."""

from collections.abc import Iterator

from gitblame_attrib.attribution.explanations.reasons import Explanation, Reason
from gitblame_attrib.output.text import percent
from gitblame_attrib.snippet import MESSAGE

_QUOTED = 70
_EFFECTS = {0.2: "large", 0.05: "medium", 0: "small"}


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    """Users' text is in these lines, so print them as `plain`."""
    author = explanation.author
    sections = {
        f"Habits like those of {author}:": explanation.habits,
        "Shared words, which may show only a shared subject:": explanation.words,
        f"Habits unlike those of {author}:": explanation.against,
    }
    if not explanation.habits:
        yield f"No single named habit points to {author}."
    for title, reasons in sections.items():
        if reasons:
            yield title
        for reason in reasons:
            text = reason.place.text
            yield f"  {sentence(reason, author)} ({weight(reason)})"
            yield f"    {place(reason)}: {text[:_QUOTED]}{'...' * (len(text) > _QUOTED)}"


def sentence(reason: Reason, author: str) -> str:
    return (
        f"{reason.words}: {reason.here} of {reason.here_of} here,"
        f" {percent(reason.candidate_rate)} of {author}'s,"
        f" {percent(reason.others_rate)} of everyone else's"
    )


def weight(reason: Reason) -> str:
    """In words: the effects overlap, and as percentages they would seem to be parts of a whole."""
    size = next(word for least, word in _EFFECTS.items() if abs(reason.effect) >= least)
    return f"{size} effect"


def place(reason: Reason) -> str:
    spot = reason.place
    where = f"{spot.path}:{spot.line}" if spot.path else f"line {spot.line}"
    where = f"message, {where}" if reason.channel == MESSAGE else where
    return where + (f" in {spot.commit[:10]}" if spot.commit else "")
