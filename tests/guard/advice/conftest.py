from dataclasses import replace

import pytest
import synthetic

HOUSE_STYLE = 7


@pytest.fixture(scope="session")
def upstream(tmp_path_factory, own_environment):
    """30 people with styles of their own, and after them 12 who keep to a house style."""
    own = [each for n in range(30, 60) for each in synthetic.changes(f"dev-{n}", n, 8)]
    house = [
        replace(each, time=each.time + 100 * synthetic.DAY)
        for n in range(60, 72)
        for each in synthetic.changes(f"dev-{n}", HOUSE_STYLE, 8)
    ]
    return synthetic.write_repository(tmp_path_factory.mktemp("house") / "repo", own + house)
