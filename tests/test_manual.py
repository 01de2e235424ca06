"""The manual's commands run as it says, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
_END = "@@ end of a command @@"


def test_the_tutorial_prints_what_it_shows(tmp_path):
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL)
    steps = [step.partition("\n") for step in re.split(r"(?m)^\$ ", "".join(blocks))[1:]]
    script = "".join(f'{command}\necho "{_END} $?"\n' for command, _, _ in steps)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"HOME": str(tmp_path), "PATH": path}
    done = subprocess.run(
        ["bash", "-c", script], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    results = re.findall(rf"(.*?){_END} (\d+)\n", done.stdout, re.DOTALL)
    for (command, _, shown), (printed, status) in zip(steps, results, strict=True):
        assert status == ("1" if " audit " in command else "0"), (command, done.stderr)
        for line in shown.splitlines():
            assert re.search(".*".join(map(re.escape, line.split("[...]"))), printed), printed
    assert (tmp_path / "walk.html").exists()


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
