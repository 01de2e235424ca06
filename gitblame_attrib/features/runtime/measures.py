"""Builds and runs whole programs in the sandbox, and names what they did."""

import re
import signal
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gitblame_attrib.errors import InputError
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.runtime.sandbox import Limits, run_sandboxed
from gitblame_attrib.snippet import Sample
from gitblame_attrib.text import split_lines, to_text
from gitblame_attrib.workers import Workers

_MB = 1 << 20
BUILD_LIMITS = Limits(
    wall_seconds=120,
    processor_seconds=30,
    memory_bytes=2_048 * _MB,
    processes=8,
    file_bytes=64 * _MB,
    folder_bytes=256 * _MB,
)
RUN_LIMITS = Limits(
    wall_seconds=20,
    processor_seconds=2,
    memory_bytes=1_024 * _MB,
    processes=8,
    file_bytes=16 * _MB,
    folder_bytes=64 * _MB,
)
MAX_INPUT_BYTES = 64 * _MB

NOT_A_PROGRAM = "not C or C++"
NOT_BUILT = "did not build"
OUT_OF_TIME = "ran out of time"
TOO_MUCH_OUTPUT = "wrote too much"
CRASHED = "crashed or ran out of memory"
_ALWAYS = ("run.assembly_instructions", "run.peak_memory_kb", "run.processor_seconds", "run.calls")
_NAMED_IN_NOTES = 3

_COMPILERS = {"c": "gcc -x c", "cpp": "g++ -x c++"}
_CHECK_TOOLS = "for tool in gcc g++ gprof c++filt; do command -v $tool >&2 || echo $tool; done"
_BUILD_MONITOR = "gcc -O1 /in/monitor.c -o monitor; cat monitor"
# Prints the number of instructions, and then the program. With -pg, each function counts its calls.
_BUILD = r"""
{compiler} -w -O0 -pg -S /in/source -o program.s >/dev/null 2>&1
{linker} -pg -Wl,-z,lazy program.s -o program -lm -pthread >/dev/null 2>&1
grep -c '^[[:space:]][a-z]' program.s
cat program
"""
# Prints the monitor's line, and then a line for each function: its kind, its calls and its name.
_RUN = r"""
exec 2>/dev/null
/in/monitor </in/input
gprof -b -p --no-demangle /in/program gmon.out >profile
sed -nE 's/^ *[0-9.]+ +[0-9.]+ +[0-9.]+ +([0-9]+) +[0-9.]+ +[0-9.]+ +/function \1 /p' profile >calls
sed -nE "s/.*binding file program .* symbol .([^']+)'.*/library 1 \1/p" bound.* >>calls
c++filt --no-params <calls
"""
_USAGE = re.compile(rb"(\d{1,3}) (\d{1,18}) (\d{1,18})\n")
_CALLS = re.compile(rb"^(function|library) (\d{1,18}) (.+)$", re.MULTILINE)
_ARGUMENTS = re.compile(rb"(?<!operator)(?<!operator<)<[^<>]*>|\([^()]+\)|\[abi:\w+\]")


class Execution(NamedTuple):
    path: str
    measures: dict[str, float]
    failure: str | None = None
    """Why the measures of its run are missing."""


class Runner:
    def __init__(self, input_file: str | Path | None = None) -> None:
        """Refuses at once where the input can't be read, or no program could be measured."""
        self._input = b"" if input_file is None else _read_input(Path(input_file))
        if missing := to_text(run_sandboxed(_CHECK_TOOLS, {}, BUILD_LIMITS).output).split():
            raise InputError(
                f"--run needs {', '.join(missing)} in /usr/bin; on Debian, run `apt install g++`."
            )
        source = Path(__file__).with_name("monitor.c").read_bytes()
        built = run_sandboxed(_BUILD_MONITOR, {"monitor.c": source}, BUILD_LIMITS)
        if built.status != 0:
            reason = " ".join(built.errors.split()) or "it ran out of time"
            raise InputError(f"gcc fails in the sandbox ({reason}); mend it, or leave out --run.")
        self._monitor = built.output

    def run_all(
        self, samples: Sequence[Sample], masker: Masker, workers: Workers
    ) -> list[Execution]:
        """A run for each sample, which must be a whole file."""
        snippets = [snippet for sample in samples for snippet in sample.snippets]
        if not all(snippet.whole_file for snippet in snippets):
            raise InputError(
                "--run is for author folders of whole programs, and not for a repository's"
                " snippets; leave it out, or add --folders."
            )
        if not any(snippet.language in _COMPILERS for snippet in snippets):
            raise InputError("--run is for C and C++ programs, and there are none; leave it out.")
        return workers.map(lambda sample: self.run(sample, masker), samples, "Running programs")

    def run(self, sample: Sample, masker: Masker) -> Execution:
        (snippet,) = sample.snippets
        measures: dict[str, float] = {"run.built": 0, "run.finished": 0}
        if not (compiler := _COMPILERS.get(snippet.language)):
            return Execution(snippet.path, measures, NOT_A_PROGRAM)
        script = _BUILD.format(compiler=compiler, linker=compiler.split()[0])
        source = (snippet.uncut or snippet.text) + b"\n"
        built = run_sandboxed(script, {"source": source}, BUILD_LIMITS)
        if built.status != 0:
            return Execution(snippet.path, measures, NOT_BUILT)
        instructions, _, program = built.output.partition(b"\n")
        measures |= {"run.built": 1, "run.assembly_instructions": int(instructions)}
        given = {"monitor": self._monitor, "program": program, "input": self._input}
        ran = run_sandboxed(_RUN, given, RUN_LIMITS)
        usage = _USAGE.match(ran.output)
        ended_by, kilobytes, microseconds = map(int, usage.groups()) if usage else (0, 0, 0)
        if ran.status != 0 or ended_by or not usage:
            failure = OUT_OF_TIME if ran.status is None else _failure_of(ended_by)
            return Execution(snippet.path, measures, failure)
        calls: Counter[str] = Counter()
        for kind, count, name in _functions(ran.output):
            column = f"run.{kind}.{to_text(masker.code(name, sample.own_names))}"
            calls[column] = calls[column] + count if kind == "function" else 1
            calls["run.calls"] += count * (kind == "function")
        used = {"run.peak_memory_kb": kilobytes, "run.processor_seconds": microseconds / 1e6}
        return Execution(snippet.path, measures | {"run.finished": 1} | used | dict(calls))


def with_missing_values(runs: Sequence[Execution]) -> list[dict[str, float | None]]:
    """Each run's measures. One that failed has None in every column that it could not fill."""
    missing = dict.fromkeys(set(_ALWAYS).union(*(run.measures for run in runs)))
    return [{**(missing if run.failure else {}), **run.measures} for run in runs]


def run_notes(runs: Sequence[Execution]) -> list[str]:
    failed = defaultdict(list)
    for run in runs:
        if run.failure:
            failed[run.failure].append(run.path)
    return [
        f"No run-time measures for {len(paths):,} of {len(runs):,} files ({failure}):"
        f" {', '.join(paths[:_NAMED_IN_NOTES])}{' and others' * (len(paths) > _NAMED_IN_NOTES)}."
        for failure, paths in sorted(failed.items())
    ]


def runner_for(run: bool, input_file: str | Path | None) -> Runner | None:
    if input_file is not None and not run:
        raise InputError("--run-input is the input of programs that are run; add --run.")
    return Runner(input_file) if run else None


def _read_input(path: Path) -> bytes:
    """With the line ends that a program on Linux expects."""
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path} ({error.strerror}); check --run-input.") from error
    if len(content) > MAX_INPUT_BYTES:
        raise InputError(f"{path} is over {MAX_INPUT_BYTES // _MB} MB; give a smaller input.")
    return b"".join(line + b"\n" for line in split_lines(content))


def _failure_of(ended_by: int) -> str:
    name = next((each.name for each in signal.Signals if each == ended_by), "")
    return {"SIGKILL": OUT_OF_TIME, "SIGXFSZ": TOO_MUCH_OUTPUT}.get(name, CRASHED)


def _functions(report: bytes) -> Iterator[tuple[str, int, bytes]]:
    """Each function's kind, calls and name. A template's instances go by one name."""
    for kind, count, name in _CALLS.findall(report):
        found = 1
        while found:
            name, found = _ARGUMENTS.subn(b"", name)
        yield kind.decode(), int(count), name.strip()
