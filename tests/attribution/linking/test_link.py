import pytest
import synthetic

from gitblame_attrib import api


def test_a_repository_with_one_second_account(cli, team):
    result = cli("link", team, "--json").json
    pair = ["dev-3@synthetic.invalid", "ghost@synthetic.invalid"]
    assert result["accounts"] == 26
    assert result["prior"] == pytest.approx(2 / 26, abs=0.03)
    assert result["pairs"][0]["accounts"] == pair
    assert [group["accounts"] for group in result["groups"]] == [pair]
    assert " ~ ".join(pair) in cli("link", team).out


def test_strangers_form_no_group(crowd):
    assert api.link(crowd).groups == []


def test_across_sources_with_an_estimated_prior(crowd, write, tmp_path):
    for style in range(1, 31):
        write(tmp_path / f"ghost-{style}", style, 6)
    result = api.link(crowd, tmp_path)
    assert result.prior > 0.8
    assert len(result.groups) >= 27
    assert all(len({key.split("-")[1] for key in g.accounts}) == 1 for g in result.groups)


def test_three_accounts_make_one_group(crowd, write, tmp_path):
    for name in ("ghost-a", "ghost-b"):
        write(tmp_path / name, 5, 6)
    groups = api.link(crowd, tmp_path, prior=0.5, threshold=0.5).groups
    assert ["dev-5", "ghost-a", "ghost-b"] in [group.accounts for group in groups]


@pytest.mark.parametrize("accounts", [2, 3, 6])
def test_few_strangers_form_no_group(cli, write, tmp_path, accounts):
    for style in range(accounts):
        write(tmp_path / f"dev-{style}", style, 4)
    result = cli("link", tmp_path, "--json").json
    assert result["groups"] == []
    assert result["caveat"] == ("too few authors to rehearse" if accounts == 2 else None)
    assert len(result["pairs"]) == {2: 0, 3: 3, 6: 15}[accounts]
    assert all(pair["probability"] < 0.5 for pair in result["pairs"])


def test_the_report_links_selected_accounts(tmp_path):
    styles = {"ghost-a": 70, "ghost-b": 70, "ghost-c": 71}
    ghosts = [each for name, style in styles.items() for each in synthetic.changes(name, style, 8)]
    synthetic.write_repository(tmp_path, [*synthetic.team(16, 18), *ghosts])
    (link,) = api.report(tmp_path, ["ghost-*"]).links
    assert link.accounts == ("ghost-a@synthetic.invalid", "ghost-b@synthetic.invalid")


def test_few_accounts_that_all_have_a_second_one_get_no_false_group(write, tmp_path):
    for number in range(10):
        write(tmp_path / f"dev-{number}", number // 2, 6)
    result, true = api.link(tmp_path), [[f"dev-{n}", f"dev-{n + 1}"] for n in range(0, 10, 2)]
    assert sorted(sorted(pair.accounts) for pair in result.pairs[:5]) == true
    assert all(group.accounts in true for group in result.groups)
