"""The advice that a hook's warning shows. Imported only when there is a warning."""

from dataclasses import replace
from pathlib import Path

from gitblame_attrib.guard.advice.advising import to_suggestion
from gitblame_attrib.guard.advice.candidates import find_departures
from gitblame_attrib.guard.advice.formatters import find_formatters
from gitblame_attrib.guard.advice.inputs import pending_change
from gitblame_attrib.guard.advice.planning import choose_edits
from gitblame_attrib.guard.advice.results import BriefAdvice
from gitblame_attrib.guard.advice.target_style import project_style
from gitblame_attrib.guard.context import RepositoryContext
from gitblame_attrib.guard.results import Check
from gitblame_attrib.snippet import CODE

_SHOWN = 3


def top_suggestions(context: RepositoryContext, result: Check, message: Path | None) -> BriefAdvice:
    """For the staged change, or for the one of the checked commits that is most like me."""
    heaviest = (each.commit for each in (*result.change.heaviest, *result.account.heaviest))
    commits = [*(each for each in heaviest if each and each in result.commits), *result.commits]
    pending = context.commits(commits[:1])[0] if commits else context.staged(message)
    author = pending.record.author
    change = pending_change(
        context.clone, replace(pending, code=list(pending.sample.channel(CODE)))
    )
    classifier, style = context.classifier(author), project_style(context, author)
    departures = find_departures([change], style, classifier.masker)
    chosen, safe = choose_edits(departures, [change], [classifier])
    edited = change.edited(rewrite for each in chosen for rewrite in each.rewrites)
    return BriefAdvice(
        [to_suggestion(each, style, set(safe), None) for each in chosen[:_SHOWN]],
        find_formatters(context.clone, change.documents),
        classifier.verdict([edited]) if chosen and len(result.commits) < 2 else None,
    )
