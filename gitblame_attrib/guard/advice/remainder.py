"""What is left of my style in a change when the suggested edits have been made."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gitblame_attrib.guard.advice.candidates import Departure
from gitblame_attrib.guard.advice.editable import EditableChange, Rewrite, by_document
from gitblame_attrib.guard.advice.results import UnusualHabit
from gitblame_attrib.guard.advice.target_style import TargetStyle
from gitblame_attrib.guard.results import Passage
from gitblame_attrib.guard.style.classifier import StyleClassifier

_RARE = 0.25
_PASSAGES = 3


def unusual_habits(
    departures: Sequence[Departure], chosen: Sequence[Departure], style: TargetStyle
) -> Iterator[UnusualHabit]:
    """Forms that the change mostly takes and the project rarely, and that no suggestion covers."""
    covered = {(each.language, each.habit, each.now) for each in chosen}
    shares = ((style.share(each.language, each.habit, each.now), each) for each in departures)
    for share, each in sorted(shares, key=lambda pair: pair[0] or 0):
        is_habitual = 2 * len(each.places) > each.choices
        is_covered = (each.language, each.habit, each.now) in covered
        if (share or 0) < _RARE and is_habitual and not is_covered:
            document, offset = each.places[0]
            line = document.line_at(offset)
            place = Passage(document.commit or None, document.path or None, line, line)
            rate = None if share is None else round(share, 4)
            yield UnusualHabit(each.habit.name, each.now.words, each.instead.words, rate, place)


def most_similar_passages(
    changes: Sequence[EditableChange], rewrites: Sequence[Rewrite], classifier: StyleClassifier
) -> list[Passage]:
    """After the rewrites, the few that are most like me, of those more so than the average."""
    replacements, places, samples = by_document(rewrites), [], []
    for change in changes:
        for document in change.documents:
            edited = document.edited_snippets(replacements.get(document, ()))
            for old, new in zip(document.snippets, edited, strict=True):
                places.append(
                    Passage(old.commit or None, old.path or None, old.line, old.last_line)
                )
                samples.append(replace(change.sample, snippets=(new,)))
    similarity = classifier.similarity(samples)
    ranked = sorted(zip(similarity, places, strict=True), key=lambda pair: -pair[0])
    return [place for value, place in ranked[:_PASSAGES] if value > 0]
