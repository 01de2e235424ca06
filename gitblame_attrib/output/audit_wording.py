"""An audit in words, for the terminal, the page and SARIF. They hold users' text."""

from collections.abc import Iterator

from gitblame_attrib.attribution.audit.results import (
    Audit,
    AuditAnswer,
    AuditedAuthor,
    AuditedChange,
    HabitDifference,
)
from gitblame_attrib.corpus.filters.left_out import STARTER, some_of
from gitblame_attrib.output.text import count, percent

CAUTION = (
    "Unusual is a reason to look closer or to ask, never proof."
    " Somebody who imitates the author passes."
)
VERDICTS = {"unusual": "unusual", "consistent": "consistent", "too-little": "not judged"}
_RAREST = 1_000


def summary(result: Audit) -> str:
    """What was asked, what was found, and how often such an answer is wrong."""
    changes = [change for each in result.authors for change in each.commits]
    changes = [change for change in changes if change.reason != STARTER] or changes
    judged = [each for each in result.authors if each.verdict != "too-little"]
    whose = "student" if result.unit == "file" else "author"
    asked = f"Compared {count(len(changes), result.unit)} with the earlier work of " + (
        result.authors[0].author
        if len(result.authors) == 1
        else f"their {count(len(result.authors), whose)}"
    )
    if not judged:
        return f"{asked}: there is too little to judge by, so this says nothing for or against."
    if not result.unusual:
        found = f"no {whose}'s work looks unusual"
        found = "the work does not look unusual" if len(result.authors) == 1 else found
        if alone := sum(change.verdict == "unusual" for change in changes):
            found += f" as a whole, only {count(alone, result.unit)} taken alone"
    elif len(result.authors) == 1:
        found = "the work looks unusual for them"
    else:
        names = (
            result.unusual[0].author
            if len(result.unusual) == 1
            else count(len(result.unusual), whose)
        )
        found = f"the work of {names} looks unusual"
    if skipped := sum(change.verdict == "too-little" for change in changes):
        found += f", and {count(skipped, result.unit)} could not be judged"
    if len(judged) < len(result.authors):
        found += f"; nothing is said of {count(len(result.authors) - len(judged), whose)}"
    return f"{asked}: {found} (genuine work is called unusual {_odds(result.threshold)})."


def _odds(share: float) -> str:
    return f"about 1 time in {_one_in(share)}" if share <= 0.5 else f"{share:.0%} of the time"


def _one_in(share: float) -> str:
    number = 1 / share
    return f"{round(float(f'{number:.{1 if number > 95 else 2}g}')):,}"


def rarity(answer: AuditAnswer) -> str:
    """The p-value, as in "about 1 in 200"."""
    if answer.p_value is None:
        return "-"
    if answer.p_value < 1 / _RAREST:
        return f"fewer than 1 in {_RAREST:,}"
    return f"about 1 in {_one_in(answer.p_value)}" if answer.p_value <= 0.5 else "more than 1 in 2"


def rarity_sentence(answer: AuditAnswer) -> str:
    return f"Of this author's real changes, {rarity(answer)} looks this unlike them."


def findings(author: AuditedAuthor) -> Iterator[str]:
    """What is said of an author's work as a whole."""
    if author.verdict == "too-little":
        yield f"Not judged: {author.reason}."
    elif author.p_value is not None:
        yield rarity_sentence(author)
    if author.changed_from:
        yield f"The style differs from commit {author.changed_from[:10]} on."
    for change in author.commits:
        if change.copy_of:
            yield f"{change.path} is largely the same as {change.copy_of}."
    if like := author.looks_like:
        yield f"The style is more like {like.author}'s (probability {percent(like.probability)})."


def style(answer: AuditAnswer) -> str | None:
    return None if answer.style_ratio is None else f"Style: {_ratio(answer.style_ratio)}."


def activity(author: AuditedAuthor) -> str | None:
    if author.activity_ratio is None:
        return None
    said = f"Activity, which is easy to forge: {_ratio(author.activity_ratio)}."
    if found := author.activity:
        ways = {
            "a UTC offset that this author has not used": found.new_offset,
            "an hour at which they seldom commit": found.rare_hour,
        }
        for way, number in ways.items():
            said += f" {number} of {count(found.commits, 'commit')}: {way}." * bool(number)
    return said


def _ratio(ratio: float) -> str:
    if 2 / 3 < ratio < 1.5:
        return "says little either way"
    times = max(ratio, 1 / ratio)
    much = f"over {_RAREST:,}" if times > _RAREST else f"{float(f'{times:.2g}'):,g}"
    return f"{much} times likelier from {'this author' if ratio > 1 else 'somebody else'}"


def habit(found: HabitDifference) -> str:
    return (
        f"{found.words}: {found.here} of {found.here_of} here, {percent(found.author_rate)} in"
        f" {count(found.author_samples, 'sample')} of their earlier work, which mostly"
        f" {found.usual_words}"
    )


def place(found: HabitDifference) -> str:
    spot = found.place
    where = f"{spot.path}:{spot.line}" if spot.path else f"message, line {spot.line}"
    return where + (f" in {spot.commit[:10]}" if spot.commit else "")


def remarks(change: AuditedChange) -> str:
    """Why it, or a file of it, was not judged."""
    unread = [f"{path} ({why})" for path, why in change.left_out.items()]
    return "; ".join(filter(None, [change.reason, f"not read: {some_of(unread)}" * bool(unread)]))
