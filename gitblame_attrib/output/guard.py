"""The guard's results in words. Plain text, since a hook has no time to import more."""

from collections.abc import Iterable, Iterator

from gitblame_attrib.guard.results import (
    FEW_AUTHORS,
    NOT_DETECTED,
    STYLE_VARIABLE,
    UNREAD,
    Check,
    Enrolment,
    Leak,
    Passage,
    Verdict,
    style_only_warns,
)
from gitblame_attrib.output.text import count, percent, printable

_SHOWN = 12
_FALSE_ALARMS = 0.07
"""As measured in docs/accuracy.md."""
_TELLING_ACTIVITY = 2
_KINDS = {
    "email": "your address {}",
    "name": "your name ({})",
    "home-path": "your user name ({}) in a home path",
    "host": "your host name ({})",
    "signing-key": "your public commits' key {}",
    "time-zone": "your time zone ({})",
    "user-name": "your user name ({})",
    "own-commit": "a commit of your public identity ({})",
    "copied-code": "a passage of your public code ({})",
}
_JUDGED: dict[str | None, str] = {
    "pre-commit": " of the code alone",
    "commit-msg": " of code and message",
}
_SUPPLY = "enroll again, and add a repository with more authors to the sources"


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


def check_lines(result: Check, stage: str | None, stopped: bool) -> Iterator[str]:
    """`stage` is the hook that asks, if one does. With nothing found, a hook gets one line."""
    leaks = result.leaks
    if stage == "commit-msg":  # pre-commit has just given the warnings
        leaks = [leak for leak in leaks if leak.stops]
    styled = result.change.linkable or result.account.linkable
    unsearched = any(not each.searched for each in result.not_looked_at)
    no_giveaway = "No giveaway found" + (" in what was searched" if unsearched else "")
    if result.accepted:
        no_giveaway += f" ({result.accepted} accepted)"
    style = f"Style{_JUDGED.get(stage, '')} {_style(result.change)}"
    early = stage == "pre-commit"  # commit-msg comes next, and has the last word on style
    if early and result.account.linkable and not result.change.linkable:
        style += " The account with it is LINKABLE."
    if stage and not leaks and (early or not styled):
        yield f"blame-attrib: {no_giveaway}. {style}"
        yield from _unread(result)
        return
    action = "push" if stage == "pre-push" else "commit"
    if stage:
        yield f"blame-attrib: This {action} " + ("is stopped." if stopped else "goes ahead, but:")
    else:
        yield _answer(result)
    yield from leak_lines(leaks) if leaks else [f"{no_giveaway}."]
    if early:
        yield style
        yield from _unread(result)
        return
    verdicts = {"This change": result.change, "The account with it": result.account}
    if result.account == result.change:
        verdicts = {"This change, the whole account": result.change}
    for title, verdict in verdicts.items():
        if stage == "pre-push" and not verdict.commits:
            continue
        size = f"{count(verdict.commits, 'commit')}, {count(verdict.lines, 'line')}"
        yield f"{title} ({size}): style{_JUDGED.get(stage, '')} {_style(verdict)}"
        if verdict.heaviest:
            yield f"  Weighing most: {'; '.join(map(place_in_words, verdict.heaviest))}"
    if not stage and any(each.likelihood_ratio for each in verdicts.values()):
        yield (
            "  A likelihood ratio says how much likelier the work is if you wrote it than if"
            " somebody else did. Activity is the UTC offset, hour and weekday of commits."
        )
    if any(v.linkable and (v.activity_ratio or 0) >= _TELLING_ACTIVITY for v in verdicts.values()):
        yield (
            "  The times of the commits add to the link. To hide the hour and the offset of new"
            " ones: blame-attrib hook install --time day"
        )
    if result.amendable:
        newest = " ".join(id_[:10] for id_ in result.amendable[-_SHOWN:])
        yield (
            f"  The account is linkable through {count(len(result.amendable), 'unpushed commit')},"
            f" which you can still amend: blame-attrib advise {newest}"
        )
    elif result.account.linkable and not result.tips_account:
        yield "  The account was linkable before, and no edit of this change clears that."
    elif result.tips_account and not result.change.linkable:
        yield "  It is this change that tips the account."
    yield from _unread(result)
    if result.style_stops and not (stage == "pre-push" and style_only_warns()):
        yield "Style like this stops a push. `blame-attrib advise` says what to change."
        yield f"To push anyway, with the giveaway checks still on: {STYLE_VARIABLE}=warn git push"


def _answer(result: Check) -> str:
    """What was asked, what was found, and how often such an answer is wrong."""
    change = result.change
    giveaways = len({leak.id for leak in result.leaks if leak.kind != UNREAD})
    wrong = f"about {percent(_FALSE_ALARMS)} of other people's work wrongly gets this answer"
    unknown = "Whether this change can be tied to you is not known"
    if giveaways:
        return (
            f"This change can be tied to you by {count(giveaways, 'giveaway')}: an exact match"
            " with what you enrolled, which is wrong only where somebody else shares it."
        )
    if change.linkable:
        return f"This change can be tied to you by how it is written; {wrong}."
    if result.account.linkable:
        return f"This account can be tied to you by its commits taken together; {wrong}."
    if result.leaks:
        return f"{unknown}: not all of it could be searched."
    if change.reason:
        lacking = "few other authors" if change.reason == FEW_AUTHORS else "little text"
        return f"{unknown}: the check has too {lacking} to go on."
    return (
        "This change was not tied to you, but with this much to go on the check misses"
        f" {percent(change.miss_rate)} of true links."
    )


def enrolment_lines(result: Enrolment) -> Iterator[str]:
    others = count(result.other_authors, "other author")
    yield f"Learned your style from {count(result.commits, 'commit')}, beside {others}."
    if result.recognized_one is None:
        yield f"That is too little to tell how recognizable you are; for that, {_SUPPLY}."
    else:
        ten = result.recognized_ten
        more = "" if ten is None else f", and in {percent(ten)} of runs of ten"
        yield f"You are recognizable in {percent(result.recognized_one)} of single commits{more}."
        yield "That is by style alone, within these projects; in another it is usually lower."
    watched = dict.fromkeys(
        [*result.addresses, *result.names, *result.signing_keys, *result.time_zones]
    )
    yield f"Watching for: {', '.join(watched)}, and this machine's user and host names."
    yield f"The profile is {result.profile}, and only you can read it."
    yield "Next, in the clone where you use your pseudonym: blame-attrib hook install"


def _style(verdict: Verdict) -> str:
    authors = verdict.authors_here + verdict.authors_enrolled
    if verdict.reason == FEW_AUTHORS:
        whom = f"only {count(authors, 'other author')}" if authors else "nobody"
        return f"NOT JUDGED, with {whom} to compare with; {_SUPPLY}."
    if verdict.reason:
        return "NOT JUDGED: too little code or message to tell."
    source = "here"
    if verdict.authors_enrolled:
        source = "seen at enrolment"
        if verdict.authors_here:
            source = f"({verdict.authors_here} here, {verdict.authors_enrolled} {source})"
    rank = (
        f"more like you than the changes of {verdict.outranks}"
        f" of the {authors} other authors {source}"
    )
    if verdict.verdict == NOT_DETECTED:
        misses = f"at this size the check misses {percent(verdict.miss_rate)} of true links"
        lead = ", but by too small a lead among so few" if verdict.outranks == authors else ""
        return f"not detected: {rank}{lead}; {misses}. {_ratios(verdict)}"
    return f"LINKABLE: {rank}. {_ratios(verdict)}"


def _ratios(verdict: Verdict) -> str:
    whole, style, activity = (
        "not compared" if each is None else f"{each:,.0f}" if each >= 10 else f"{each:.2g}"
        for each in (verdict.likelihood_ratio, verdict.style_ratio, verdict.activity_ratio)
    )
    return f"Likelihood ratio {whole} (style {style}, activity {activity})."


def leak_lines(leaks: list[Leak]) -> Iterator[str]:
    """Each fix once, after the first few findings that it mends."""
    by_fix: dict[str, dict[str, Leak]] = {}
    for leak in leaks:
        by_fix.setdefault(leak.fix, {}).setdefault(leak.id, leak)
    shown = 0
    for fix, group in list(by_fix.items())[:_SHOWN]:
        first = list(group.values())[: max(_SHOWN - shown, 1)]
        shown += len(first)
        yield from map(_leak, first)
        yield f"  Fix: {fix}"
        yield f"  Or, if it is harmless: blame-attrib accept {' '.join(each.id for each in first)}"
    if more := sum(map(len, by_fix.values())) - shown:
        yield f"And {more} more. `blame-attrib check --json`, given the commits, lists all."


def _leak(leak: Leak) -> str:
    if leak.kind == UNREAD:
        stops = "" if leak.stops else ", which will stop a push"
        return f"Not searched{stops}: {_spot(leak)}{of_commit(leak.commit)} ({leak.found})."
    place = {
        "file": f"at {_spot(leak)}",
        "path": f"in the file name {leak.path}",
        "ref": f"in the ref name {leak.path}",
        "submodule": f"in the submodule {leak.path}",
        "message": f"in line {leak.line} of the message",
        "trailer": f"in the trailer at line {leak.line} of the message",
        "signature": "in the signature",
    }.get(leak.where, f"in the {leak.where} field")
    return f"Giveaway: {_KINDS[leak.kind].format(leak.found)} {place}{of_commit(leak.commit)}."


def _spot(leak: Leak) -> str:
    inside = f" > {leak.inside}" if leak.inside else ""
    return f"{leak.path or 'the ' + leak.where}{inside}" + (f":{leak.line}" if leak.line else "")


def place_in_words(place: Passage) -> str:
    lines = f"{place.line}-{place.last_line}" if place.last_line > place.line else place.line
    return (f"{place.path}:{lines}" if place.path else "the message") + of_commit(place.commit)


def of_commit(commit: str | None) -> str:
    return f" of {commit[:10]}" if commit else ""


def _unread(result: Check) -> Iterator[str]:
    """What was not searched is among the findings. Here are the files that only style missed."""
    unjudged = [each for each in result.not_looked_at if each.searched]
    for each in unjudged[:_SHOWN]:
        yield f"Not looked at for style: {each.path} ({each.reason})."
    if len(unjudged) > _SHOWN:
        yield f"Not looked at for style: {count(len(unjudged) - _SHOWN, 'more file')}."
