"""Models and profiles from a stranger, and from earlier releases."""

import io
import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from repos import Repo, address
from synthetic import Author, changes, write_repository

from gitblame_attrib import api
from gitblame_attrib.guard.profile import Profile

HERE = Path(__file__).parent
FILES = {"model": HERE / "format-1.model", "profile": HERE / "format-1.profile"}
PASTED = api.Text(Author(2, "pasted").code() + Author(2, "more").code(), "c")


def use(kind, path):
    return api.who(PASTED, model=path) if kind == "model" else Profile.load(path)


def rewritten(kind, path, change, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(FILES[kind]) as old, zipfile.ZipFile(path, "w", compression) as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return path


def as_npy(array):
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=True)
    return stream.getvalue()


def test_a_model_of_format_1_still_gives_its_answer():
    (answer,) = use("model", FILES["model"]).targets
    assert answer.candidates[0].author == address("dev-2")
    # The release said 0.9316. Its calibration was of other scores, and is made anew on opening.
    assert answer.coefficients == "corpus"
    assert answer.candidates[0].probability > 0.75 and answer.candidates[1].probability < 0.01


@pytest.mark.parametrize("project", ["team", "another"])
def test_a_profile_of_format_1_still_gives_its_verdicts(project, team, cli, monkeypatch, tmp_path):
    if project == "team":
        clone = Repo.clone(team, tmp_path / "clone")
    else:
        others = [each for n in range(10, 34) for each in changes(f"dev-{n}", n, 10)]
        clone = Repo(write_repository(tmp_path / "project", others))
    monkeypatch.chdir(clone.path)
    for style, verdict in ((3, "linkable"), (40, "not-detected")):
        author = Author(style, "new")
        clone.commit(
            f"new-{style}", {f"{style}.c": author.code() + author.code()}, author.message()
        )
        done = cli("check", "HEAD", "--profile", FILES["profile"], "--json")
        assert done.json["change"]["verdict"] == verdict
        assert (done.json["change"]["likelihood_ratio"] > 1) == (verdict == "linkable")
        assert done.json["change"]["activity_ratio"] is None  # that format has no commit times


@pytest.mark.parametrize("kind", FILES)
def test_a_newer_format_says_to_upgrade(kind, tmp_path):
    def newer(name, content):
        return json.dumps(json.loads(content) | {"format": 99}) if "json" in name else content

    with pytest.raises(api.InputError, match="upgrade"):
        use(kind, rewritten(kind, tmp_path / "new", newer))


@pytest.mark.parametrize("kind", FILES)
def test_damage_a_bomb_and_a_pickle_are_refused(kind, tmp_path):
    class Runs:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    content, other = FILES[kind].read_bytes(), FILES["model" if kind == "profile" else "profile"]
    huge = as_npy(np.zeros(1, np.int64)).replace(b"(1,), }" + b" " * 12, b"(1000000000000,), }")
    bad = [other, rewritten(kind, tmp_path / "bomb", lambda _, same: same, zipfile.ZIP_DEFLATED)]
    for name, array in (("pickle", as_npy(np.array([Runs()]))), ("huge", huge)):
        bad.append(rewritten(kind, tmp_path / name, lambda n, c, a=array: a if "npy" in n else c))
    for number, damaged in enumerate(
        [b"", content[: len(content) // 2], content.replace(b"\1", b"\2")]
    ):
        bad.append(tmp_path / str(number))
        bad[-1].write_bytes(damaged)
    for path in bad:
        with pytest.raises(api.InputError, match="damaged or not a"):
            use(kind, path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("kind", FILES)
def test_any_one_wrong_array_is_refused_or_harmless(kind, tmp_path):
    generator, refused = random.Random(0), 0
    with zipfile.ZipFile(FILES[kind]) as archive:
        names = [
            name for name in archive.namelist() if name.endswith(".npy") and "judge" not in name
        ]
    for victim in generator.choices(names, k=80):

        def change(name, content, victim=victim):
            if name != victim:
                return content
            array = np.load(io.BytesIO(content))
            if not array.size or generator.random() < 0.3:
                return as_npy(array[1:])
            array.flat[generator.randrange(array.size)] = np.array(
                generator.choice([-7, 2**31 - 1])
            ).astype(array.dtype)
            return as_npy(array)

        try:
            use(kind, rewritten(kind, tmp_path / "changed", change))
        except api.InputError:
            refused += 1
    assert refused > 10
