"""The package as users get it: from a wheel or a git URL, away from this checkout."""

import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from repos import Repo

ROOT = Path(__file__).parent.parent


@pytest.fixture
def checkout(tmp_path):
    """A repository with just what a build needs."""
    repo = Repo.init(tmp_path / "checkout")
    for name in ("gitblame_attrib", "hooks"):
        shutil.copytree(ROOT / name, repo.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    repo.commit("dev-1", {n: (ROOT / n).read_bytes() for n in ("pyproject.toml", "README.md")})
    return repo.path


def install(folder, requirement):
    """An environment that borrows our dependencies, but not our copy of the package."""
    venv.create(folder)
    (packages,) = folder.glob("lib/python*/site-packages")
    borrowed = [
        path for path in sys.path if path.endswith("site-packages")
    ] or site.getsitepackages()
    (packages / "borrowed.pth").write_text("\n".join(borrowed))
    pip = [folder / "bin/python", "-m", "pip", "install", "--quiet", "--ignore-installed"]
    subprocess.run([*pip, "--no-deps", "--no-build-isolation", requirement], check=True, cwd=folder)
    assert (packages / "gitblame_attrib/py.typed").exists()
    return os.environ | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def test_the_wheel_runs_the_report(checkout, team, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, checkout]
    subprocess.run(build, check=True, capture_output=True)
    env = install(tmp_path / "env", next(tmp_path.glob("*.whl")))
    command = ["git", "blame-attrib", "--account", "ghost", "--html", tmp_path / "report.html"]
    done = subprocess.run(command, cwd=team, env=env, capture_output=True, text=True, check=True)
    assert "ghost@synthetic.invalid is probably the work of dev-3@" in done.stdout
    assert "dev-3@synthetic.invalid" in (tmp_path / "report.html").read_text()


def test_installing_from_a_git_url(checkout, tmp_path):
    install(tmp_path / "env", f"git+file://{checkout}")
    done = subprocess.run([tmp_path / "env/bin/blame-attrib", "--version"], capture_output=True)
    assert done.stdout.startswith(b"blame-attrib ")


@pytest.mark.parametrize("script", ["demo.py", "mine_with_pydriller.py"])
def test_examples(script, team, tmp_path):
    clone = Repo.clone(team, tmp_path / "clone")
    command = [sys.executable, ROOT / "examples" / script, clone.path, "ghost"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "dev-3@synthetic.invalid" in done.stdout
