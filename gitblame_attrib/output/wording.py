"""The sentences of an answer. The terminal and the page both take them from here.

Users' text is in them, so they are printed as plain text.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from gitblame_attrib.attribution import verdicts
from gitblame_attrib.attribution.linking import Linking
from gitblame_attrib.attribution.results import (
    NAMED_FROM,
    Amount,
    Attribution,
    Blame,
    Candidate,
    ErrorRate,
    Link,
    Report,
    TargetAnswer,
    Who,
    weakest_match,
)
from gitblame_attrib.attribution.verification import NO_BACKGROUND, Verification
from gitblame_attrib.evaluation.metrics import Evaluation
from gitblame_attrib.output.text import chance, count, percent
from gitblame_attrib.snippet import ACTIVITY, MESSAGE

NOT_JUDGED = "not-judged"
LABELS = {
    "match": "match",
    "unsure": "undecided",
    "unknown": "no match found",
    NOT_JUDGED: "not judged",
}
"""What each outcome is called, strongest first."""
NOT_CLEARED = (
    '"No match found" clears nobody: the author may have disguised their style, or be someone'
    " whose work was not compared."
)
ACTIVITY_MEANS = "Activity is the UTC offset, hour and weekday of commits, and is easy to forge."
RATIO_MEANS = "Evidence is how much likelier the work is with one author than with two."
SHARES_MEAN = "the probabilities above are for one author of the whole"
_CAVEATS = {
    verdicts.NO_EVIDENCE: "nothing of its own is left to compare",
    NO_BACKGROUND: "there is no work of other people to compare with",
    verdicts.SEEN: "the saved model has seen it in training",
    verdicts.OTHER_LANGUAGE: "the known work is in other languages",
    verdicts.TOO_FEW_AUTHORS: "there are too few authors to compare with",
}
_STRENGTHS = {1_000: "strong", 100: "fairly strong", 10: "moderate", 2: "weak"}
_UNLIKELY_PAIRS = 3
_HIGHEST_RATIO = 1_000_000
_SPLITS = {
    "time": "on each author's newest commits",
    "repo": "on another repository than the one learned",
    "test": "on the separate test source",
}


def outcome(found: Attribution) -> str:
    """The verdict, but for work that was not judged."""
    return found.verdict if found.judged else NOT_JUDGED


def tally(answers: Sequence[Attribution]) -> dict[str, int]:
    found = Counter(map(outcome, answers))
    return {each: found[each] for each in LABELS}


def why_not_judged(caveat: str | None) -> str:
    return _CAVEATS.get(caveat or "", caveat or "")


def amount(evidence: Amount, unit: str) -> str:
    lines = count(evidence.lines, "line")
    alone = evidence.commits == 1 and not evidence.messages
    return lines if alone else f"{count(evidence.commits, unit)}, {lines}"


def unit_of_target(target: TargetAnswer) -> str:
    return "commit" if target.evidence.messages else "sample"  # which may be a folder's file


def channel_name(channel: str) -> str:
    return "commit messages" if channel == MESSAGE else channel


def answer(name: str, found: Attribution) -> str:
    """What was asked about one piece of work, what was found, and how often that is wrong."""
    if not found.judged:
        return f"Who wrote {name} was not judged: {why_not_judged(found.caveat)}."
    rate = found.error_rate
    if found.verdict == "unknown":
        wrong = _wrong("such an answer", rate, found.coefficients, found.none_of_them)
        return f"No match was found for {name} among the known authors; {wrong}."
    if not (lead := found.lead):
        return f"Who wrote {name} is undecided: the evidence points to no candidate."
    likely = chance(lead.probability)
    if found.verdict == "match":
        wrong = _wrong("such a match", rate, found.coefficients, lead.probability)
        return f"{name} is probably the work of {lead.author} ({likely}); {wrong}."
    wrong = _wrong("such a lead", rate, found.coefficients, lead.probability)
    return f"Who wrote {name} is undecided: the best lead is {lead.author} ({likely}), and {wrong}."


def breakdown(found: Attribution) -> list[tuple[str, float]]:
    """Every possibility with its probability, so that they add up to the whole."""
    if found.none_of_them is None:
        return []
    rows = [(each.author, each.probability or 0) for each in found.leads]
    if found.other_candidates:
        label = "all other candidates together" if rows else "all candidates together"
        rows.append((label, found.other_candidates))
    return [*rows, ("none of the candidates", found.none_of_them)]


def evidence(pair: Candidate | Link | Verification, author: str | None = None) -> Iterator[str]:
    """The likelihood ratio in words, and then its parts. With no `author` it is a pair's."""
    if (whole := pair.likelihood_ratio) is None:
        return
    sides = ["if one person wrote both", "if two did"]
    sides = [f"if {author} wrote it", "if someone else did"] if author else sides
    strength = next((word for least, word in _STRENGTHS.items() if _size(whole) >= least), None)
    if not strength:
        yield f"No evidence either way: this work is about as likely {sides[0]} as {sides[1]}."
    else:
        yield (
            f"{strength.capitalize()} evidence {'for' if whole > 1 else 'against'}: this work is"
            f" {_times(_size(whole))} times {'likelier' if whole > 1 else 'less likely'}"
            f" {sides[0]} than {sides[1]}."
        )
    if pair.activity_ratio is not None:
        style, activity = ratio(pair.style_ratio), ratio(pair.activity_ratio)
        yield f"Style alone: {style}. Activity alone: {activity}."


def ratio(value: float | None) -> str:
    """A likelihood ratio in few words."""
    if value is None:
        return "-"
    if _size(value) < 1.05:
        return "even"
    return f"{_times(_size(value))} to 1 {'for' if value > 1 else 'against'}"


def ratios(pair: Link) -> str:
    whole = f"evidence {ratio(pair.likelihood_ratio)}"
    parts = f" (style {ratio(pair.style_ratio)}, activity {ratio(pair.activity_ratio)})"
    return whole + parts * (pair.activity_ratio is not None)


def dissent(found: Attribution) -> Iterator[str]:
    """The kinds of style that would put the best candidate lower."""
    for channel, said in found.channels.items():
        if channel != ACTIVITY and said.rank_of_best > 1:
            best, place = found.candidates[0].author, said.rank_of_best
            yield f"By {channel_name(channel)} alone, {best} is only number {place:,}."


def outsiders(share: float | None) -> str:
    if share is None:
        return ""
    if not share:
        return "In tests on this corpus, no outsider matched anyone this well."
    return f"In tests on this corpus, {percent(share)} of outsiders matched someone this well."


def coefficients(used: Sequence[str | None]) -> str:
    """Where the probabilities come from."""
    own, default = "corpus" in used, "default" in used
    if own and default:
        return (
            "Some probabilities use coefficients fitted to this corpus, and some the default ones,"
            " which were fitted on public repositories."
        )
    if default:
        return (
            "Probabilities use the default coefficients, fitted on public repositories: there is"
            " too little known work of this kind here to fit and test their own."
        )
    return "Probabilities use coefficients fitted to held-out work of this corpus." * own


def assumptions(result: Report | Who | Blame | Linking | Verification) -> str:
    prior, limit = _setting(result.prior), f"A match takes {_setting(result.threshold)}."
    if isinstance(result, Verification):
        return f"The chance of one author was taken to be {prior} beforehand (--prior). {limit}"
    if isinstance(result, Linking) or (isinstance(result, Report) and result.screening):
        how = "estimated from these accounts" if result.prior_estimated else "set"
        return f"The share of accounts with a second one was {how} at {prior} (--prior). {limit}"
    return (
        f"The chance that the author is among the candidates was taken to be {prior} beforehand"
        f" (--prior). {limit}"
    )


def report(result: Report, source: str) -> str:
    accounts, first = result.accounts, weakest_match(result.accounts) or result.accounts[0]
    if result.screening:
        asked = f"the {count(len(accounts), 'account')} of {source}"
        return _screening(asked, result.links, result.leads, first.error_rate, first.coefficients)
    if len(accounts) == 1:
        return answer(accounts[0].account, first)
    known = count(result.candidates, "known author")
    return _several(f"{len(accounts):,} accounts of {source} compared with {known}", accounts)


def who(result: Who) -> str:
    if len(targets := result.targets) == 1:
        return answer(targets[0].target, targets[0])
    return _several(f"{len(targets):,} targets compared with the known authors", targets)


def blame(result: Blame) -> str:
    asked = f"{count(len(result.runs), 'run')} of lines in {result.path} compared by style"
    return _several(asked, result.runs)


def linking(result: Linking) -> str:
    asked = f"the {count(result.accounts, 'account')} with enough text"
    if result.caveat:
        return f"Links among {asked} were not judged: {why_not_judged(result.caveat)}."
    matches = [pair for pair in result.pairs if pair.probability >= result.threshold]
    return _screening(asked, matches, result.pairs, result.error_rate, result.coefficients)


def leads(pairs: Sequence[Link]) -> list[Link]:
    """The pairs that the evidence speaks for. Unlikely ones only where there are no others."""
    found = [pair for pair in pairs if (pair.likelihood_ratio or 0) > 1]
    return [pair for pair in found if pair.probability >= NAMED_FROM] or found[:_UNLIKELY_PAIRS]


def verification(result: Verification) -> str:
    both = " and ".join(result.targets)
    if (probability := result.probability) is None:
        return f"Whether {both} have one author was not judged: {why_not_judged(result.caveat)}."
    likely = chance(probability)
    if result.verdict == "same":
        wrong = _wrong("such an answer", result.error_rate, result.coefficients, probability)
        return f"{both} probably have one author ({likely}); {wrong}."
    if result.verdict == "different":
        return (
            f"{both} look like the work of two authors (one author: {likely});"
            f" {_expected(1 - probability)}, and more often if a style was disguised."
        )
    return f"Whether {both} have one author is undecided: the probability is {likely}."


def rank(result: Verification) -> str:
    if result.rank is None:
        return ""
    return (
        f"The pair ranks number {result.rank:,} of {result.candidates:,}, when one side is compared"
        " with every known author."
    )


def evaluation(result: Evaluation) -> str:
    how = _SPLITS.get(result.split, "on held-out samples") + " (flattering)" * result.flattering
    return (
        f"Tested {how}, attribution named the right one of {count(result.candidates, 'candidate')}"
        f" for {percent(result.accuracy)} of {count(result.samples, 'single sample')};"
        f" guessing would be right for {percent(result.chance)}."
    )


def _several(asked: str, answers: Sequence[Attribution]) -> str:
    found = ", ".join(
        count(number, "match", "matches") if kind == "match" else f"{number:,} {LABELS[kind]}"
        for kind, number in tally(answers).items()
        if number or kind == "match"
    )
    if not (weakest := weakest_match(answers)):
        return f"Of {asked}: {found}."
    kind = "a match like the weakest" if tally(answers)["match"] > 1 else "such a match"
    wrong = _wrong(kind, weakest.error_rate, weakest.coefficients, weakest.leads[0].probability)
    return f"Of {asked}: {found}; {wrong}."


def _screening(
    asked: str,
    matches: Sequence[Link],
    pairs: Sequence[Link],
    rate: ErrorRate | None,
    used: str | None,
) -> str:
    if matches:
        have = "has" if len(matches) == 1 else "have"
        wrong = _wrong("such a match", rate, used, matches[-1].probability)
        return f"Among {asked}, {count(len(matches), 'pair')} probably {have} one author; {wrong}."
    start = f"Among {asked}, no pair is likely enough for a match, which clears nobody"
    if not (found := leads(pairs)):
        return f"{start}."
    wrong = _wrong("such a lead", rate, used, found[0].probability)
    return f"{start}; the best lead has {chance(found[0].probability)}, and {wrong}."


def measured(kind: str, rate: ErrorRate) -> str:
    """Always an interval, so that a few trials promise nothing."""
    basis = f"{count(rate.answers, 'trial')} on {count(rate.people, 'person', 'people')}"
    span = f"{rate.low:.0%} to {max(rate.high, 0.01):.0%}"
    return f"in tests on this corpus, {kind} was wrong {span} of the time ({basis})"


def _wrong(kind: str, rate: ErrorRate | None, used: str | None, stated: float | None) -> str:
    if rate:
        return measured(kind, rate)
    why = "no test here gave one" if used == "corpus" else "that could not be tested here"
    return f"{_expected(stated or 0, kind)}, but {why}"


def _expected(probability: float, kind: str = "such an answer") -> str:
    return f"{kind} is expected to be wrong {percent(max(1 - probability, 1e-4))} of the time"


def _size(ratio: float) -> float:
    return max(ratio, 1 / max(ratio, 1e-12))


def _times(size: float) -> str:
    """To two digits."""
    return "over a million" if size > _HIGHEST_RATIO else f"{float(f'{size:.2g}'):,.10g}"


def _setting(share: float) -> str:
    return f"{100 * share:.3g}%"
