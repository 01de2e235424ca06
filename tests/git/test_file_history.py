"""Blame through the shortcuts against git's own walk, on tangled histories."""

import random
import re
import subprocess

import pytest
from repos import Repo

from gitblame_attrib.git import blame
from gitblame_attrib.git.repository import open_repository
from gitblame_attrib.workers import Workers

FILE, PROGRAM, LINK = "100644", "100755", "120000"
NAMES = [f"f{number}.c" for number in range(60)]


def changed(tree, generator):
    """Edits, re-spacing, renames, splits, deletions, changes of mode and of type."""
    tree = dict(tree)

    def lines(count):
        return [generator.choice(["}", "", f"v{generator.random()}"]) for _ in range(count)]

    for _ in range(generator.randint(0, 4)):
        name, other = generator.choice([*tree, generator.choice(NAMES)]), generator.choice(NAMES)
        mode, text = tree.get(name, (FILE, lines(20)))
        start, kind = generator.randint(0, len(text)), generator.randrange(12)
        edited = [*text[:start], *lines(2), *text[start + generator.randint(0, 2) :]]
        tree[name] = mode, edited
        if kind == 0:
            tree[name] = generator.choice([FILE, PROGRAM, LINK]), text
        elif kind == 1:
            tree[name] = mode, [f" {line}" for line in text]
        elif kind == 2:
            del tree[name]
        elif kind < 6:
            tree[other] = tree.pop(name)
            if kind == 5:
                tree[generator.choice(NAMES)] = mode, text
    return tree


def tangled(path, seed):
    """Branches that fork and merge at random, with up to three parents and dates in no order."""
    generator, trees, stream = random.Random(seed), [], []
    for number in range(90):
        near = range(max(0, number - 5), number)
        parents = generator.sample(near, min(len(near), generator.choice([1, 1, 1, 2, 2, 3])))
        first = {name: (FILE, [f"{name} line {n}" for n in range(20)]) for name in NAMES[:12]}
        tree = dict(trees[generator.choice(parents)] if parents else first)
        for parent in parents[1:]:
            tree |= {name: file for name, file in trees[parent].items() if generator.random() < 0.3}
        trees.append(changed(tree, generator))
        stream += ["commit refs/heads/main", f"mark :{number + 1}"]
        stream += [f"committer dev <dev@example.org> {generator.randrange(10**9)} +0000", "data 0"]
        stream += [f"{'merge' if n else 'from'} :{each + 1}" for n, each in enumerate(parents)]
        stream.append("deleteall")
        for name, (mode, text) in trees[-1].items():
            stream += [f"M {mode} inline {name}", "data <<END", *text, "END"]
    repo = Repo.init(path)
    command = ["git", "-C", repo.path, "fast-import", "--quiet", "--force"]
    subprocess.run(command, input="\n".join([*stream, ""]), text=True, check=True)
    return repo


@pytest.mark.parametrize("seed", range(12))
def test_every_line_has_the_origin_that_git_gives_it(tmp_path, seed, monkeypatch):
    if seed == 0:
        monkeypatch.setattr(blame, "_MOST_RENAMES", 1)
    repo = tangled(tmp_path / "repo", seed)
    ignored = repo.git("rev-list", "HEAD").split()[3::7] if seed % 2 else []
    with open_repository(repo.path) as repository:
        files = blame.blame_files(repository, list(repository.files), ignored, Workers())
    assert len(files) >= blame._MANY_FILES
    assert any(path != origin for path in files for _, origin, _ in files[path].origins)
    options = [f"--ignore-rev={commit}" for commit in ignored]
    for path, file in files.items():
        porcelain = repo.git("blame", "-w", "--line-porcelain", *options, "HEAD", "--", path)
        found = re.findall(r"(?ms)^([0-9a-f]{40}) (\d+) .*?^filename (\S+)$", porcelain)
        assert file.origins == [(commit, name, int(line)) for commit, line, name in found]


def test_a_file_is_blamed_where_only_versions_without_a_line_left_are_missing(repo):
    """Git stops when every line has its commit. The replay would go on to the first version."""
    names = NAMES[: blame._MANY_FILES]
    repo.commit("dev-1", {name: f"int first_{name};\n" for name in names})
    lost = [repo.git("rev-parse", f"HEAD:{name}") for name in names[:2]]
    repo.commit("dev-2", {names[0]: "int second;\n"})
    last = repo.commit("dev-3", {name: f"int third_{name};\n" for name in names[:2]})
    for blob in lost:
        (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    with open_repository(repo.path) as repository:
        files = blame.blame_files(repository, names, (), Workers())
    assert files[names[0]].origins == [(last, names[0], 1)]
    assert [name for name in names if not files[name]] == [names[1]]
