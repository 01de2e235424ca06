"""Real temporary repositories, built commit by commit."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from synthetic import DAY, DOMAIN, START


def address(name):
    return f"{name}@{DOMAIN}"


def python_code(seed, functions=2):
    """Four lines for each function, of which none is the same for two seeds."""
    pick, text = random.Random(seed), ""
    for _ in range(functions):
        a, b, c = (f"value_{pick.randrange(10**6)}" for _ in range(3))
        text += f"def make_{a}({b}):\n    {c} = len({b}) * 2\n"
        text += f"    {c} -= sum({b})\n    return {c} + 1\n"
    return text


def notebook(*cells, language="python", output="", indent=1):
    """The text of a notebook with a heading and these code cells."""
    shown = [{"output_type": "display_data", "data": {"image/png": output}}]
    code = [{"cell_type": "code", "source": c.splitlines(True), "outputs": shown} for c in cells]
    heading = {"cell_type": "markdown", "source": ["# A heading"]}
    about = {"kernelspec": {"language": language}}
    return json.dumps({"cells": [heading, *code], "metadata": about, "nbformat": 4}, indent=indent)


def needs(program):
    """Marks a test that is skipped, by name, where a system program is missing."""
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def snapshot(folder):
    """Every file below a folder, with its content and time."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.clock = START + 1000 * DAY

    @classmethod
    def init(cls, path, *options):
        subprocess.run(["git", "init", "-q", "--initial-branch=main", *options, path], check=True)
        return cls(path)

    @classmethod
    def clone(cls, source, path, *options):
        subprocess.run(["git", "clone", "-q", *options, source, path], check=True)
        return cls(path)

    def git(self, *args, author="dev-0", email=None, stdin=None):
        self.clock += DAY
        env = dict(os.environ)
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"] = author
            env[f"GIT_{role}_EMAIL"] = address(author) if email is None else email
            env[f"GIT_{role}_DATE"] = f"{self.clock} +0000"
        done = subprocess.run(
            ["git", *args], cwd=self.path, env=env, input=stdin, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return os.fsdecode(done.stdout).strip()

    def write(self, files):
        """Write text or bytes to each path; None deletes it."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, author, files, message="change", email=None):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, author=author, email=email)
        return self.git("rev-parse", "HEAD")
