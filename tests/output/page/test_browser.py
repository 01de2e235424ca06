"""The pages in headless Chromium."""

from dataclasses import replace

import pytest
from repos import address, needs

from gitblame_attrib.attribution.results import Link
from gitblame_attrib.evaluation.metrics import Confusion, Duplicate, Importance
from gitblame_attrib.output.text import percent, printable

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
def crowd(ghost_report):
    """1,000 accounts, of which one is featured."""
    ghost, newcomer = ghost_report.accounts
    dossiers = ghost_report.details.dossiers
    brief = replace(dossiers[newcomer.account], featured=False, courses=[])
    others = [
        replace(newcomer, account=f"user-{n}", evidence=replace(newcomer.evidence, lines=n * 7))
        for n in range(999)
    ]
    dossiers = {ghost.account: dossiers[ghost.account]} | {each.account: brief for each in others}
    details = replace(ghost_report.details, dossiers=dossiers, evaluation=None)
    return replace(ghost_report, accounts=[ghost, *others], details=details)


def test_a_match_shows_its_grounds_even_without_scripts(show, ghost_report):
    page = show(ghost_report, java_script_enabled=False)
    dossier = ghost_report.details.dossiers[address("ghost")]
    ghost = page.locator("#account-1")
    verdict = ghost.locator(".verdict").inner_text()
    assert f"writes like {address('dev-3')}" in verdict
    assert f"wrong {percent(dossier.error_rate.wrong)} of the time" in verdict
    assert ghost.locator(".votes tbody tr").count() == 10
    shown = [text.removesuffix("\n") for text in ghost.locator(".alike pre").all_text_contents()]
    assert shown == [each.place.text for p in dossier.alike for each in (p.own, p.theirs)]
    sides = [side for pair in dossier.alike for side in (pair.own, pair.theirs)]
    marked = "".join(side.place.text[m.start : m.end] for side in sides for m in side.marks)
    assert "".join(ghost.locator("pre mark").all_text_contents()) == marked.replace("\n", "") != ""
    assert (
        dossier.explanation.habits[0].words.replace("`", "")
        in ghost.locator(".habits").text_content()
    )
    assert "writes like" not in page.locator("#account-2 .verdict").inner_text()
    for title in PLOTS:
        assert page.get_by_role("img", name=title).locator("svg").is_visible()
    text = page.inner_text("body")
    assert ghost_report.sources[0].revision in text and "a lead, not proof" in text
    assert ghost_report.sources[0].source not in page.content()


def test_a_thousand_accounts_can_be_sorted_filtered_and_opened(show, crowd):
    page = show(crowd)
    assert page.locator("article:visible").count() == 1
    lines = sorted(each.evidence.lines for each in crowd.accounts)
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
        assert labels[0] in page.get_by_role("img", name=title).text_content()
    assert "$\\frac{$ 漢" in page.get_by_role("img", name="Confusions").text_content()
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
