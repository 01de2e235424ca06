"""An explanation in words."""

from collections.abc import Iterator

from gitblame_attrib.attribution.explanations.reasons import Explanation, Reason
from gitblame_attrib.output.text import percent
from gitblame_attrib.snippet import MESSAGE

_QUOTED = 70


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    """Users' text is in these lines, so print them as `plain`."""
    author = explanation.author
    sections = {
        f"Habits that speak for {author}:": explanation.habits,
        "Words that do (they may show a shared subject, and not a shared hand):": explanation.words,
        f"Habits that speak against {author}:": explanation.against,
    }
    if not explanation.habits:
        yield f"No single named habit speaks for {author}."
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
    return f"{'+' if reason.effect > 0 else '-'}{percent(abs(reason.effect))} of the score"


def place(reason: Reason) -> str:
    spot = reason.place
    where = f"{spot.path}:{spot.line}" if spot.path else f"line {spot.line}"
    where = f"message, {where}" if reason.channel == MESSAGE else where
    return where + (f" in {spot.commit[:10]}" if spot.commit else "")
