import pytest

from gitblame_attrib import api


@pytest.fixture(scope="session")
def ghost_report(team):
    return api.report(team, ["ghost", "newcomer"], details=True)
