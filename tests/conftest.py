import json
import os
from dataclasses import dataclass

import pytest
import synthetic
from repos import Repo

from gitblame_attrib.cli.main import run


@pytest.fixture(scope="session", autouse=True)
def own_environment(tmp_path_factory):
    """No test sees the developer's git config, cache or profile."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        for kind in ("CACHE", "CONFIG", "DATA", "STATE"):
            patch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
        patch.setenv("COLUMNS", "120")
        patch.setenv("OPENBLAS_NUM_THREADS", "1")  # the tests already run side by side
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"NO_SKIPS is set: {report.longrepr}"
    return report


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Runs a command line in this process."""

    def call(*args):
        status = run([str(arg) for arg in args])
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def repo(tmp_path):
    """An empty repository."""
    return Repo.init(tmp_path / "repo")


@pytest.fixture(scope="session")
def team(tmp_path_factory, own_environment):
    """dev-1 to dev-24; `ghost`, who is dev-3; `newcomer`, who is none of them. Never change it."""
    return synthetic.write_demo(tmp_path_factory.mktemp("team"))


@pytest.fixture(scope="session")
def write_corpus():
    """Writes dev-1, dev-2 and so on as author folders. Another seed gives other files."""

    def write(folder, authors=8, files=6, seed=0, extension=".c"):
        for number in range(1, authors + 1):
            author = synthetic.Author(number, seed)
            (folder / f"dev-{number}").mkdir(parents=True)
            for file in range(files):
                text = author.code() + author.code()
                (folder / f"dev-{number}" / f"task-{file}{extension}").write_text(text)
        return folder

    return write


@pytest.fixture(scope="session")
def corpus(tmp_path_factory, write_corpus):
    """Never change it."""
    return write_corpus(tmp_path_factory.mktemp("corpus"))
