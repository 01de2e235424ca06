"""Generates a SYNTHETIC git repository: made-up code by numbered authors with fixed habits.

    python examples/synthetic.py FOLDER

Styles here are far steadier than real ones, so figures from it say nothing of real accuracy.
"""

import random
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

DOMAIN = "synthetic.invalid"
NOUNS = "buffer index token queue frame cursor packet record widget socket table entry node".split()
VERBS = "read write check merge parse flush count reset build scan".split()
START, DAY = 1_600_000_000, 86_400
HABITS = {
    "indent": ["  ", "    ", "\t", "   "],
    "brace": [" {", "\n{", "{"],
    "gap": [" ", ""],
    "operator": [" ", ""],
    "naming": ["snake", "camel", "pascal"],
    "comment": ["// {}", "/* {} */", "// {}.", "//{}", "/** {}. */"],
    "remark": ["we need to", "first", "now", "make sure to", "always", "simply"],
    "step": ["{0}++", "++{0}", "{0} += 1"],
    "counter": ["i", "k", "pos", "idx"],
    "result": ["ret", "result", "rc", "total", "out"],
    "prefix": ["", "{}: ", "[{}] ", "feat({}): "],
    "verb": ["Add", "add", "Added", "Adds", "implement", "Introduce"],
    "end": ["", "."],
    "body": ["", "This is needed so that we can {}.", "- {}", "Previously, nothing could {}"],
}


@dataclass(frozen=True)
class Change:
    """One commit: its author, its time, its message and the files that it writes."""

    name: str
    address: str
    time: int
    message: str
    files: Mapping[str, str]


class Author:
    """Writes C and commit messages with the habits that its number picks."""

    def __init__(self, style: int, seed: object = 0) -> None:
        picker = random.Random(style)
        self.habits = {habit: picker.choice(forms) for habit, forms in HABITS.items()}
        self.random = random.Random(f"{style} {seed}")

    def habit(self, name: str) -> str:
        lapse = self.random.random() < 0.15
        return self.random.choice(HABITS[name]) if lapse else self.habits[name]

    def name(self, *words: str) -> str:
        naming = self.habit("naming")
        if naming == "snake":
            return "_".join(words)
        joined = "".join(word.title() for word in words)
        return joined if naming == "pascal" else joined[0].lower() + joined[1:]

    def function(self) -> str:
        verb, (first, second, third) = self.random.choice(VERBS), self.random.sample(NOUNS, 3)
        tab, brace, gap, op, i, result = map(
            self.habit, ("indent", "brace", "gap", "operator", "counter", "result")
        )
        size, step = self.name(third, "size"), self.habit("step").format(i)
        remark = self.habit("comment").format(f"{self.habit('remark')} {verb} the {second}")
        return (
            f"int {self.name(verb, first, second)}(int *{first}, int {size}){brace}\n"
            f"{tab}int {result}{op}={op}{self.random.randrange(999)};\n"
            f"{tab}{remark}\n"
            f"{tab}for{gap}(int {i}{op}={op}0; {i}{op}<{op}{size}; {step}){brace}\n"
            f"{tab}{tab}if{gap}({first}[{i}]{op}>{op}{self.random.randrange(999)})\n"
            f"{tab}{tab}{tab}{result}{op}+={op}{self.name(verb, third)}({first}[{i}]);\n"
            f"{tab}}}\n{tab}return {result};\n}}\n"
        )

    def code(self) -> str:
        return "\n".join(self.function() for _ in range(self.random.randint(1, 3)))

    def message(self) -> str:
        verb, (first, second) = self.random.choice(VERBS), self.random.sample(NOUNS, 2)
        subject = f"{self.habit('prefix').format(first)}{self.habit('verb')} {second} {verb}"
        body = self.habit("body").format(f"{verb} the {first}")
        return f"{subject}{self.habit('end')}\n\n{body}".strip()


def changes(name: str, style: int, commits: int, seed: object = 0) -> Iterator[Change]:
    """An account's commits, ten days apart, each of which adds a file."""
    author = Author(style, (name, seed))
    for number in range(commits):
        path = f"src/{author.random.choice(NOUNS)}_{author.random.getrandbits(32):08x}.c"
        time = START + number * 10 * DAY + author.random.randrange(DAY)
        yield Change(name, f"{name}@{DOMAIN}", time, author.message(), {path: author.code()})


def team(authors: int = 12, commits: int = 24, seed: object = 0) -> list[Change]:
    """The commits of dev-1, dev-2 and so on, whose style is their number."""
    return [each for n in range(1, authors + 1) for each in changes(f"dev-{n}", n, commits, seed)]


def write_repository(folder: Path, history: Iterable[Change]) -> Path:
    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    stream = []
    for change in sorted(history, key=lambda change: change.time):
        who = f"{change.name} <{change.address}> {change.time} +0000"
        stream.append(f"commit refs/heads/main\nauthor {who}\ncommitter {who}\n")
        stream.append(data(change.message))
        stream += [f"M 100644 inline {path}\n{data(text)}" for path, text in change.files.items()]
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    git = ["git", "-C", str(folder)]
    subprocess.run([*git, "fast-import", "--quiet"], input="".join(stream).encode(), check=True)
    subprocess.run([*git, "reset", "--quiet", "--hard"], check=True)
    return folder


def write_demo(folder: Path) -> Path:
    """A team of 24, a second account of dev-3, and a newcomer who is none of them."""
    extra = [*changes("ghost", 3, 10), *changes("newcomer", 99, 10)]
    return write_repository(folder, [*team(24), *extra])


if __name__ == "__main__":
    write_demo(Path(sys.argv[1]))
