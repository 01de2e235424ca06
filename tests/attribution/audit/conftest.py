import pytest
import synthetic
from repos import Repo


class Project(Repo):
    """A clone of the team's repository, on a branch that main lacks."""

    def contribute(self, name, style, commits=1, *, trailer="", files=None, seed=0):
        """Commits under one name, in the style with this number."""
        author, ids = synthetic.Author(style, (name, self.clock, seed)), []
        for _ in range(commits):
            path = f"src/new_{author.random.getrandbits(32):08x}.c"
            message = f"{author.message()}\n\n{trailer}".strip()
            written = {path: author.code() + author.code(), **(files or {})}
            ids.append(self.commit(name, written, message))
        return ids


@pytest.fixture(scope="session")
def upstream(tmp_path_factory, own_environment):
    """dev-1 to dev-12, with 24 commits each. Never change it."""
    return synthetic.write_repository(tmp_path_factory.mktemp("upstream"), synthetic.team())


@pytest.fixture
def project(upstream, tmp_path, monkeypatch):
    clone = Project.clone(upstream, tmp_path / "project")
    clone.git("switch", "-qc", "change")
    monkeypatch.chdir(clone.path)
    return clone
