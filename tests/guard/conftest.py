import shutil

import pytest
from guarded import MY_ADDRESS, Ghost, write_public, write_upstream
from repos import Repo

from gitblame_attrib.guard.enrolment import enroll


@pytest.fixture(scope="session")
def public(tmp_path_factory, own_environment):
    return write_public(tmp_path_factory.mktemp("public"))


@pytest.fixture(scope="session")
def upstream(tmp_path_factory, own_environment):
    return write_upstream(tmp_path_factory.mktemp("upstream"))


@pytest.fixture(scope="session")
def enrolled(tmp_path_factory, public):
    """A profile made on the host build-box-7 by the user mark."""
    path = tmp_path_factory.mktemp("profile") / "profile"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOGNAME", "mark")
        patch.setattr("socket.gethostname", lambda: "build-box-7.lan")
        enroll(MY_ADDRESS, public.path, path)
    return path


@pytest.fixture
def profile(enrolled, tmp_path, monkeypatch):
    """A copy of that profile at the default place, and an empty cache."""
    monkeypatch.delenv("BLAME_ATTRIB_PROFILE", raising=False)
    monkeypatch.delenv("BLAME_ATTRIB_STYLE", raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("TZ", "UTC")
    path = tmp_path / "data/blame-attrib/profile"
    path.parent.mkdir(parents=True)
    return shutil.copy(enrolled, path)


@pytest.fixture
def ghost(upstream, profile, tmp_path, monkeypatch):
    """The pseudonym's clone of a remote of its own, as the current folder."""
    Repo.clone(upstream, tmp_path / "remote.git", "--bare", "--shared")
    clone = Ghost.clone(tmp_path / "remote.git", tmp_path / "clone", "--shared").configure()
    monkeypatch.chdir(clone.path)
    return clone


@pytest.fixture
def alone(profile, tmp_path, monkeypatch):
    """A new repository with no commit, as the current folder."""
    clone = Ghost.init(tmp_path / "alone").configure()
    monkeypatch.chdir(clone.path)
    return clone


@pytest.fixture
def guarded(ghost, cli):
    assert cli("hook", "install").status == 0
    return ghost
