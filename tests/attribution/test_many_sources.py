"""Several repositories, each read and fitted by a task of its own."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import synthetic
from repos import Repo
from synthetic import START, Change, changes, write_repository

from gitblame_attrib import api
from gitblame_attrib.attribution import candidates, many_sources, tasks
from gitblame_attrib.attribution.training import fit
from gitblame_attrib.corpus.gathering import read_corpus
from gitblame_attrib.model import classifier, shortlist
from gitblame_attrib.model.cohort import Cohort
from gitblame_attrib.storage import cache

COLD = api.Options(cache=False)


def dev(number):
    return f"dev-{number}@{synthetic.DOMAIN}"


def history(first, commits=8, authors=10):
    return [
        c for n in range(first, first + authors) for c in changes(f"dev-{n}", n, commits, first)
    ]


def best(report):
    return {row.account: row.candidates[0] for row in report.accounts}


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    """The first has `ghost`, who is dev-23 of the third. dev-20 is in the second and the third."""
    folder = tmp_path_factory.mktemp("projects")
    histories = [*history(1), *changes("ghost", 23, 8)], history(11), history(20)
    return [write_repository(folder / f"project-{n}", each) for n, each in enumerate(histories)]


@pytest.fixture(scope="module")
def model(projects):
    return api.train(*projects, options=COLD)


def test_batches_give_the_model_that_one_process_would(projects, model, tmp_path):
    whole = fit(read_corpus(projects, COLD), COLD, channel_sets=[("code",)]).model
    assert (model.authors, model.names, model.sources) == (
        whole.authors,
        whole.names,
        whole.sources,
    )
    assert model.authors.count(dev(20)) == 1 and len(model.classifier.cohorts) == 3
    model.save(tmp_path / "model")
    asked = api.Text(synthetic.Author(23).code() * 2, "c")
    answers = [api.who(asked, model=each).to_frame() for each in (whole, model, tmp_path / "model")]
    assert answers[0].equals(answers[1]) and answers[0].equals(answers[2])


def test_a_report_is_the_one_that_one_process_would_give(projects, monkeypatch):
    home, *known = projects
    batched = api.report(home, ["ghost"], known=known, explain=True, details=True, options=COLD)
    screened = api.report(home, known=known, options=COLD)
    ghost = "ghost@" + synthetic.DOMAIN
    assert best(batched)[ghost].author == dev(23)
    assert {pair.author for pair in batched.details.dossiers[ghost].alike} == {dev(23)}
    monkeypatch.setattr(many_sources, "_FEWEST_SOURCES", 9)
    monkeypatch.setattr("gitblame_attrib.corpus.gathering._since_checkpoint", lambda _: [])
    assert best(batched) == best(api.report(home, ["ghost"], known=known, options=COLD))
    assert screened == api.report(home, known=known, options=COLD)


def test_an_account_of_a_known_source_is_judged_too(projects):
    report = api.report(projects[1], ["ghost"], known=projects[::2], options=COLD)
    assert [each.author for each in best(report).values()] == [dev(23)]


def test_author_folders_and_small_repositories_share_a_cohort(projects, corpus, tmp_path):
    small = write_repository(tmp_path / "small", history(60, authors=2))
    model = api.train(projects[1], corpus, small, options=COLD)
    assert [each.sources.tolist() for each in model.classifier.cohorts] == [[1, 2], [0]]
    assert model.classifier.counts.sum() == 10 * 8 + 8 * 6 + 2 * 8


def test_small_repositories_are_pooled_evenly(tmp_path, monkeypatch):
    monkeypatch.setattr(many_sources, "_POOLED_COMMITS", 20)
    small = [write_repository(tmp_path / str(n), history(n, 4, 1)) for n in range(6)]
    cohorts = api.train(*small, options=COLD).classifier.cohorts
    assert [each.sources.tolist() for each in cohorts] == [[0, 1, 2], [3, 4, 5]]


def test_a_forks_commits_count_once(projects, model, tmp_path):
    fork = Repo.clone(projects[1], tmp_path / "fork")
    own = fork.commit("dev-99", {"new.c": synthetic.Author(99).code()})
    shutil.copytree(projects[2], tmp_path / "mirror")
    more = api.train(*projects, fork.path, tmp_path / "mirror", options=COLD)
    assert more.commits == model.commits | {own} and more.notes == model.notes
    assert more.classifier.counts.sum() == model.classifier.counts.sum() + 1


def test_a_name_from_another_repository_is_masked(tmp_path):
    def ridge(folder, name):
        known = [replace(c, name="Dev Eleven") if c.name == "dev-11" else c for c in history(11, 3)]
        said = [replace(c, message=f"{c.message} as {name}asks") for c in history(1, 3)]
        pair = [write_repository(folder / str(n), each) for n, each in enumerate((said, known))]
        return api.train(*pair, options=COLD).classifier.ridge_of(0, "message")[0]

    named, plain = ridge(tmp_path / "named", "Dev Eleven "), ridge(tmp_path / "plain", "")
    assert np.array_equal(named.index.keys, plain.index.keys)


@pytest.mark.parametrize("authors", [1, 10])
def test_starter_code_is_nobodys(tmp_path, authors):
    starter = "".join(synthetic.Author(99).code() for _ in range(3))
    sources = []
    for first in (10, 20, 30):
        given = Change(f"dev-{first}", dev(first), START - 1, "Start", {"main.c": starter})
        sources.append(
            write_repository(tmp_path / str(first), [given, *history(first, 3, authors)])
        )
    code = api.train(*sources, options=COLD).classifier.cohorts
    assert sum(cohort.samples[0].sum() for cohort in code) == 3 * 3 * authors


def test_a_copy_of_questioned_work_is_not_known_work(projects, tmp_path):
    copied = [replace(c, name="dev-50", address=dev(50)) for c in changes("ghost", 23, 8)]
    copier = write_repository(tmp_path / "copier", [*history(40), *copied])
    report = api.report(
        projects[0],
        ["ghost"],
        known=[projects[2], copier],
        options=replace(COLD, channels=["code"]),
    )
    assert [each.author for each in best(report).values()] == [dev(23)]
    assert report.left_out["lines"]["duplicated"] > 8 * 9


def test_bad_sources_are_named_and_skipped(projects, model, tmp_path):
    prose = Repo.init(tmp_path / "prose")
    prose.commit("dev-70", {"notes.md": "Words\n"})
    small = write_repository(tmp_path / "small", history(60, authors=2))
    damaged = write_repository(tmp_path / "damaged", history(80))
    for pack in (damaged / ".git/objects/pack").glob("*.pack"):
        pack.chmod(0o600)
        pack.write_bytes(pack.read_bytes()[:2000])
    (tmp_path / "empty").mkdir()
    bad = [tmp_path / "missing", prose.path, damaged, tmp_path / "empty"]
    rest = api.train(*bad, small, *projects, options=COLD)
    assert set(rest.authors) == {*model.authors, dev(60), dev(61)}
    assert [each.name for each in rest.sources] == list(map(str, [small, *projects]))
    assert [note.partition(": ")[0] for note in rest.notes[:4]] == [f"Skipped {n}" for n in bad]
    for sources in (bad, [bad[0], projects[0], projects[1]]):
        with pytest.raises(api.InputError, match="missing is not a folder"):
            api.report(sources[0], known=sources[1:], options=COLD)
    with pytest.raises(api.InputError, match="missing is not a folder"):
        api.report(projects[0], known=bad, options=COLD)


def test_an_interrupted_run_goes_on_where_it_stopped(projects, model, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    fitted, real = [], tasks.fit

    def fit_or_stop(corpus, *args, **named):
        fitted.append(corpus.source_names)
        if len(fitted) == 3:
            raise KeyboardInterrupt
        return real(corpus, *args, **named)

    monkeypatch.setattr(tasks, "fit", fit_or_stop)
    with pytest.raises(KeyboardInterrupt):
        api.train(*projects)
    api.train(*projects).save(tmp_path / "resumed")
    model.save(tmp_path / "whole")
    assert fitted[3:] == fitted[2:3]
    assert (tmp_path / "resumed").read_bytes() == (tmp_path / "whole").read_bytes()
    assert not [path for path in (cache.folder() / "runs").iterdir() if path.is_file()]


def test_only_the_shortlist_is_scored_exactly(projects, tmp_path, monkeypatch):
    home, *known = projects
    api.train(*known, options=COLD).save(tmp_path / "model")

    def reports():
        return [
            api.report(home, ["ghost"], details=True, options=COLD, **candidates).accounts[0]
            for candidates in ({"known": known}, {"model": tmp_path / "model"})
        ]

    exact, used = reports(), set()
    monkeypatch.setattr(classifier, "MOST_WITHOUT_SHORTLIST", 0)
    monkeypatch.setattr(shortlist, "LENGTH", 3)
    for whole, short in zip(exact, reports(), strict=True):
        ours, theirs = (
            {c.author: c.likelihood_ratio for c in r.candidates} for r in (short, whole)
        )
        assert ours[dev(23)] == theirs[dev(23)] > 1
        assert sum(ratio > 1 for ratio in ours.values()) <= 3 < sum(r > 1 for r in theirs.values())
    scorers = Cohort.scorers.fget

    def watched(cohort):
        used.update([] if cohort.is_summarized else cohort.sources.tolist())
        return scorers(cohort)

    monkeypatch.setattr(Cohort, "scorers", property(watched))
    monkeypatch.setattr(shortlist, "LENGTH", 1)
    api.who(api.Text(synthetic.Author(23).code() * 3, "c"), model=tmp_path / "model")
    assert len(used) == 1
    assert len(api.report(home, known=known, options=COLD).accounts) == 11


def test_a_very_large_source_is_dealt_out_to_several_cohorts(team, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_IN_COHORT", 300)
    monkeypatch.setattr(candidates, "_IN_EACH_PART", 300)
    assert len(api.train(team, options=COLD).classifier.cohorts) == 2
    assert set(api.report(team, options=COLD).leads[0].accounts) == {
        dev(3),
        "ghost@" + synthetic.DOMAIN,
    }
