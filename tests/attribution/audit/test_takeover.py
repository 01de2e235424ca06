from dataclasses import replace
from datetime import UTC, datetime

import pytest
import synthetic
from repos import Repo, address

from gitblame_attrib import api

SINCE = datetime.fromtimestamp(synthetic.START + 115 * synthetic.DAY, UTC).date().isoformat()


@pytest.fixture(scope="module")
def taken_over(tmp_path_factory):
    """Of 40 accounts, dev-7 is somebody else's from its 18th commit. Returns that commit too."""
    stranger = list(synthetic.changes("dev-7", 777, 24))[17:]
    own = [
        c
        for c in synthetic.team(40)
        if c.name != "dev-7" or c.time < stranger[0].time - synthetic.DAY
    ]
    repo = Repo(synthetic.write_repository(tmp_path_factory.mktemp("taken"), own + stranger))
    return repo.path, repo.git("log", "--format=%H", "--", *stranger[0].files)


def test_a_scan_names_the_account_and_the_commit(taken_over):
    path, first = taken_over
    result = api.audit(repo=path, since=SINCE)
    assert [(e.author, e.changed_from) for e in result.unusual] == [(address("dev-7"), first)]
    assert len(result.authors) == 40 and result.threshold < result.false_alarms
    flagged = {e.author for e in result.authors for c in e.commits if c.verdict == "unusual"}
    assert flagged == {address("dev-7")}


def test_an_author_alone_needs_no_date(taken_over, cli, monkeypatch):
    path, first = taken_over
    monkeypatch.chdir(path)
    done = cli("audit", "--author", "DEV-7")
    assert done.status == 1 and f"from commit {first[:10]}" in done.out
    assert cli("audit", "--author", "dev-8@*").status == 0


def test_an_old_author_date_hides_no_commit(project):
    (forged,) = project.contribute("dev-2", 77)
    project.git("commit", "-q", "--amend", "--no-edit", f"--date={synthetic.START} +0000")
    (row,) = api.audit(since="2023-01-01").authors
    assert [each.commit for each in row.commits] == [project.git("rev-parse", "HEAD")] != [forged]


def test_a_drift_over_years_is_no_reason(tmp_path):
    """One habit after another gives way, until none of the first is left."""
    author, goal, drifting = synthetic.Author(50), synthetic.Author(51).habits, []
    for number, change in enumerate(synthetic.changes("drifter", 50, 90)):
        author.habits |= dict(list(goal.items())[: number // 6])
        files = dict.fromkeys(change.files, author.code())
        drifting.append(replace(change, message=author.message(), files=files))
    synthetic.write_repository(tmp_path, synthetic.team() + drifting)
    assert api.audit("HEAD~4..HEAD", repo=tmp_path).authors[0].verdict == "consistent"
    assert api.audit(repo=tmp_path, authors="drifter").authors[0].verdict == "consistent"
