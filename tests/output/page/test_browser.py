"""The pages in headless Chromium."""

import re
from dataclasses import replace

import pytest
from repos import address, needs

from gitblame_attrib import api
from gitblame_attrib.attribution.results import Link
from gitblame_attrib.evaluation.metrics import Confusion, Duplicate, Importance
from gitblame_attrib.output.accounts import print_report
from gitblame_attrib.output.text import printable

PHONE, DESKTOP = {"width": 375, "height": 667}, {"width": 1280, "height": 720}
pytestmark = needs("chromium")
PLOTS = [
    "Calibration",
    "Accuracy by the number of commits",
    "Accuracy by training and test evidence",
    "Accuracy by the age of the training data",
]


def column(page, number):
    return page.locator(
        f".sortable tbody tr:not([hidden]) td:nth-child({number})"
    ).all_inner_texts()


def assert_no_injection(page):
    assert page.evaluate("window.ran") is None
    assert page.locator("img, [onerror], [onfocus]").count() == 0
    assert page.locator("script").count() == 1
    assert not {"\u202e", "\x1b"} & set(page.content())


@pytest.fixture(scope="module")
def long_report(ghost_report):
    """1,000 accounts, of which one is featured, with every verdict."""
    ghost, newcomer = ghost_report.accounts
    featured = ghost_report.details.dossiers[ghost.account]
    brief = replace(featured, featured=False, courses=[], votes=featured.votes[:1])
    lead = replace(ghost.candidates[0], probability=0.3)
    kinds = [
        newcomer,
        replace(newcomer, verdict="unsure", judged=False, candidates=[], caveat="too little text"),
        replace(ghost, verdict="unsure", candidates=[lead]),
    ]
    others = [
        replace(kinds[n % 3], account=f"user-{n}", evidence=replace(ghost.evidence, lines=n * 7))
        for n in range(999)
    ]
    by_account = {ghost.account: featured} | {each.account: brief for each in others}
    details = replace(ghost_report.details, dossiers=by_account, evaluation=None)
    return replace(ghost_report, accounts=[ghost, *others], details=details)


@pytest.fixture(scope="module")
def list_report(long_report):
    """Long enough to scroll, and quicker to open."""
    return replace(long_report, accounts=long_report.accounts[:90])


def test_a_match_shows_its_grounds_even_without_scripts(show, ghost_report):
    page = show(ghost_report, java_script_enabled=False)
    details = ghost_report.details.dossiers[address("ghost")]
    ghost = page.locator("#account-1")
    verdict = ghost.locator(".verdict").inner_text()
    assert f"the work of {address('dev-3')}" in verdict
    assert f"to {details.error_rate.high:.0%} of the time" in verdict
    assert ghost.locator(".votes tbody tr").count() == 10
    shown = [text.removesuffix("\n") for text in ghost.locator(".alike pre").all_text_contents()]
    assert shown == [each.place.text for p in details.alike for each in (p.own, p.theirs)]
    sides = [side for pair in details.alike for side in (pair.own, pair.theirs)]
    marked = "".join(side.place.text[m.start : m.end] for side in sides for m in side.marks)
    assert "".join(ghost.locator("pre mark").all_text_contents()) == marked.replace("\n", "") != ""
    assert (
        details.explanation.habits[0].words.replace("`", "")
        in ghost.locator(".habits").text_content()
    )
    assert "the work of" not in page.locator("#account-2 .verdict").inner_text()
    for title in PLOTS:
        assert page.get_by_role("figure", name=title, exact=True).is_visible()
    text = page.inner_text("body")
    assert ghost_report.sources[0].revision in text and "a lead, not proof" in text
    assert ghost_report.sources[0].source not in page.content()


def test_a_thousand_accounts_can_be_sorted_filtered_and_opened(show, long_report):
    page = show(long_report)
    assert page.locator("article:visible").count() == 1
    lines = sorted(each.evidence.lines for each in long_report.accounts)
    for expected in (lines[::-1], lines):
        page.click("th:has-text('Lines')")
        assert column(page, 6) == [f"{number:,}" for number in expected]
    page.select_option("select", "match")
    assert column(page, 1) == [address("ghost")]
    page.select_option("select", "")
    page.fill("input", "USER-99")
    assert column(page, 1) == ["user-99", *(f"user-99{n}" for n in range(9))]
    assert page.inner_text("output") == "10 of 1000 shown"
    page.click("a:text-is('user-998')")
    assert page.locator("article:visible").last.inner_text().startswith("user-998")


def test_hostile_text_stays_text_and_fits_a_phone(show, hostile_report, hostile):
    links = [Link((hostile, hostile), 0.95)]
    result = replace(hostile_report, links=links, notes=[hostile], skipped_files={hostile: "x"})
    page = show(result, viewport={"width": 360, "height": 700})
    assert_no_injection(page)
    assert column(page, 1) == [printable(result.accounts[0].account)]
    for place in (".note", "#links", "#left-out", ".alike pre >> nth=0", ".alike pre >> nth=-1"):
        assert printable(hostile) in page.text_content(place)
    assert "<img src=x>src/" in page.text_content(".excerpt code")
    assert hostile[:60] in page.text_content(".votes")
    assert page.title() == "Authorship report: <img src=x>"
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_an_evaluation_keeps_hostile_labels_as_text(show, hostile_report, hostile):
    labels = ["</text></svg><img src=x>", "$\\frac{$ 漢\x00\udcff\ufffe"]
    result = replace(
        hostile_report.details.evaluation,
        confusions=[Confusion(*labels, 3)],
        explanation=[Importance(labels[0], 0.2)],
        duplicates=[Duplicate(hostile, hostile, False)],
    )
    page = show(result)
    assert_no_injection(page)
    for title in ("Confusions", "What tells authors apart"):
        assert labels[0] in page.get_by_role("figure", name=title, exact=True).text_content()
    assert (
        "$\\frac{$ 漢" in page.get_by_role("figure", name="Confusions", exact=True).text_content()
    )
    assert printable(hostile) in page.text_content("#duplicates")
    assert column(page, 1) == [printable(each.author) for each in result.per_author]
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(each => each.id)")
    assert len(ids) == len(set(ids))


def test_printing_hides_nothing(show, ghost_report):
    page = show(ghost_report)
    folded = "document.querySelectorAll('details:not([open])').length"
    before = page.evaluate(folded)
    page.evaluate(f"addEventListener('beforeprint', () => window.onPaper = {folded})")
    assert page.pdf().startswith(b"%PDF")
    assert (page.evaluate("window.onPaper"), page.evaluate(folded)) == (0, before) != (0, 0)
    page.emulate_media(media="print")
    assert not page.is_visible("input")
    assert page.evaluate("getComputedStyle(document.querySelector('.scroll')).maxHeight") == "none"


IS_UNCOVERED = """element => {
    const box = element.getClientRects()[0];
    const top = document.elementFromPoint(box.left + 4, box.top + box.height / 2);
    return !!top && element.contains(top);
}"""


def scroll_top(page):
    return page.evaluate("document.querySelector('.sortable .scroll').scrollTop")


@pytest.mark.parametrize("screen", [PHONE, DESKTOP])
def test_the_first_screen_has_the_question_the_matches_and_the_error(
    show, team, ghost_report, screen
):
    for result in (ghost_report, api.report(team, details=True, threshold=0.5)):
        page = show(replace(result, notes=["A long note. " * 30] * 3), viewport=screen)
        answer, row = page.inner_text(".answer"), page.locator("tbody tr").first
        assert "accounts of team" in answer and re.search(r"wrong \d+% to \d+%", answer)
        assert all(each in row.inner_text() for each in ("match", "ghost@", "dev-3@"))
        assert row.bounding_box()["y"] + row.bounding_box()["height"] < screen["height"]
        assert page.evaluate("document.documentElement.scrollWidth") == screen["width"]


def test_a_match_is_shown_for_and_against_and_rounded_as_in_the_terminal(
    show, ghost_report, capsys
):
    ghost = ghost_report.accounts[0]
    best = replace(ghost.candidates[0], probability=0.8961)
    result = replace(ghost_report, accounts=[replace(ghost, verdict="unsure", candidates=[best])])
    page = show(result)
    print_report(result)
    assert page.inner_text(".answer") == capsys.readouterr().out.splitlines()[0]
    assert column(page, 4) == ["89%"] and "(89%)" in page.inner_text(".answer")
    assert "Like the candidate" in page.inner_text(".for")
    assert "someone else" in page.inner_text(".doubts")
    assert not re.search(r"Evidence against dev|of the score|(?i:rehears)", page.inner_text("body"))


def test_an_evaluation_starts_with_its_conclusion_and_has_no_outsiders(show, team, ghost_report):
    result = api.evaluate(team)
    page = show(result, viewport=PHONE)
    assert "guessing would be right for 4%" in page.inner_text(".answer")
    assert page.locator(".answer").bounding_box()["y"] < 200
    assert "was no candidate" not in page.inner_text("body")
    assert "was no candidate" in show(ghost_report).inner_text("#reliability")


@pytest.mark.parametrize("way", ["mouse", "keyboard", "phone", "back"])
def test_coming_back_from_an_account_returns_to_its_row(show, list_report, way):
    page = show(list_report, viewport=PHONE if way == "phone" else DESKTOP)
    page.click("th:has-text('Lines')")
    for name in ("user-20", "user-70"):
        link = page.locator(f"#accounts a:text-is('{name}')")
        link.press("Enter") if way == "keyboard" else link.click()
        back = page.locator("article:target .back")
        assert back.evaluate(IS_UNCOVERED) and not link.evaluate(IS_UNCOVERED)
        if way == "keyboard":
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
        else:
            page.go_back() if way == "back" else back.click()
        page.wait_for_timeout(150)
        assert link.evaluate(IS_UNCOVERED)
        assert page.evaluate("document.activeElement.textContent") == name


def test_focus_never_hides_under_the_heading(show, list_report):
    page = show(list_report, viewport=DESKTOP)
    page.focus("#row-45")
    for _ in range(30):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(f"({IS_UNCOVERED})(document.activeElement)")
    assert page.evaluate("document.activeElement.id") == "row-15"


def test_sorting_and_filtering_show_the_top_and_verdicts_sort_by_strength(show, list_report):
    page = show(list_report)
    for change in (lambda: page.click("th:has-text('Verdict')"), lambda: page.fill("input", "r")):
        page.evaluate("document.querySelector('.sortable .scroll').scrollTop = 900")
        assert scroll_top(page) == 900
        change()
        assert scroll_top(page) == 0
    page.fill("input", "")
    found = list(dict.fromkeys(column(page, 2)))
    assert found == ["match", "undecided", "no match found", "not judged"]
    page.select_option("select", "not-judged")
    assert set(column(page, 3)) == {""}
    page.fill("input", "nobody at all")
    assert page.inner_text("output") == "Nothing fits this filter."


def test_after_back_the_filters_that_look_set_are_applied(show, list_report):
    page = show(list_report)
    page.fill("input", "user-1")
    page.select_option("select", "unsure")
    wanted = column(page, 1)
    page.goto("about:blank")
    page.go_back()
    page.wait_for_timeout(150)
    assert (page.input_value("input"), column(page, 1)) == ("user-1", wanted)


def test_a_phone_shows_dissenting_votes_and_the_number_of_commits(show, ghost_report):
    details = ghost_report.details.dossiers[address("ghost")]
    votes = [
        replace(each, favours="x" * 60 + "@example.invalid", lead=-9) for each in details.votes
    ]
    by_account = ghost_report.details.dossiers | {address("ghost"): replace(details, votes=votes)}
    result = replace(ghost_report, details=replace(ghost_report.details, dossiers=by_account))
    page = show(result, viewport=PHONE)
    assert page.locator("#accounts td[data-label=commits]").first.is_visible()
    frame = page.locator("#account-1 .scroll").bounding_box()
    marks = page.locator("#account-1 .rival, #account-1 .margin").all()
    assert len(marks) == 20
    for box in (each.bounding_box() for each in marks):
        assert frame["x"] <= box["x"] < box["x"] + box["width"] <= frame["x"] + frame["width"] + 1
        assert box["y"] + box["height"] <= frame["y"] + frame["height"]


def test_every_command_has_a_page_where_hostile_text_stays_text(show, hostile_report):
    repo = hostile_report.sources[0].source
    file = hostile_report.accounts[0].telling[0].path
    for result in (
        api.who(file, "HEAD", repo=repo, explain=True),
        api.blame(file, repo=repo, explain=True),
        api.verify("ghost*", "dev-3*", repo=repo, explain=True),
        api.link(repo, explain=True),
    ):
        page = show(result, viewport=PHONE)
        assert_no_injection(page)
        assert page.is_visible(".answer") and page.locator(".habits").count()
        assert page.evaluate("document.documentElement.scrollWidth") == 375
