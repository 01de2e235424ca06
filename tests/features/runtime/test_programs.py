"""Small programs, built and run in the real sandbox."""

import socket
import time
from dataclasses import replace

import psutil
import pytest
from sandboxed import needs_sandbox

from gitblame_attrib.features.masking import Masker
from gitblame_attrib.features.runtime import measures
from gitblame_attrib.features.runtime.measures import Runner
from gitblame_attrib.snippet import Sample, Snippet

pytestmark = needs_sandbox
HEADERS = "arpa/inet fcntl signal stdio stdlib string sys/prctl unistd".split()


@pytest.fixture(scope="module")
def runner():
    return Runner()


@pytest.fixture
def run(runner):
    """Runs a body of `main`, which can report a number by calling `mark` that often."""

    def call(body, before="", language="c"):
        text = "".join(f"#include <{name}.h>\n" for name in HEADERS)
        text += f"{before}\nvoid mark(void) {{}}\nint main(void) {{ {body} }}"
        snippet = Snippet(text.encode(), language, whole_file=True)
        return runner.run(Sample("a", "ghost", (snippet,), own_names=("ghost",)), Masker())

    return call


def marks(result):
    assert result.failure is None
    return result.measures.get("run.function.mark", 0)


def test_only_the_functions_that_ran_are_counted(run):
    result = run('for (int i = 0; i < 7; i++) mark(); puts("a"); if (getchar() != EOF) abort();')
    assert marks(result) == result.measures["run.calls"] == 7
    assert result.measures["run.library.puts"] == 1 and "run.library.abort" not in result.measures


def test_a_templates_instances_have_one_name_and_the_authors_is_masked(run):
    before = """
        template <class T> struct box { void get() {} bool operator<(box) { return 0; } };
        template <class T> void operator<<(box<T>, int) {}
        void by_ghost() {}"""
    body = "box<int> a; a.get(); box<box<char>>().get(); a < a; a << 1; by_ghost();"
    found = run(body, before, "cpp").measures
    called = {name: found[name] for name in found if name.startswith("run.function.")}
    expected = {"box::get": 2, "box::operator<": 1, "operator<<": 1, "by_": 1}
    assert called == {f"run.function.{name}": count for name, count in expected.items()}


def test_memory_time_and_assembly_follow_the_program(run):
    small = run("return 3;").measures
    large = run("memset(malloc(50 << 20), 1, 50 << 20); for (int i = 0; i < 3e7; i++);").measures
    assert small["run.peak_memory_kb"] < 5_000
    assert 48_000 < large["run.peak_memory_kb"] - small["run.peak_memory_kb"] < 54_000
    assert large["run.processor_seconds"] > 3 * small["run.processor_seconds"] > 0
    assert large["run.assembly_instructions"] > small["run.assembly_instructions"] > 5


@pytest.mark.parametrize(
    ("body", "failure"),
    [
        ("this is no C", measures.NOT_BUILT),
        ("for (;;);", measures.OUT_OF_TIME),
        ('for (;;) puts("a line, and then another without end");', measures.TOO_MUCH_OUTPUT),
        ('for (;;) fputs("a line, and then another one", stderr);', measures.TOO_MUCH_OUTPUT),
        ("for (;;) *(char *)malloc(1 << 26) = 1;", measures.CRASHED),
        ("abort();", measures.CRASHED),
    ],
)
def test_a_program_that_does_not_finish_has_no_measures_of_its_run(run, body, failure):
    result = run(body)
    assert result.failure == failure and result.measures["run.finished"] == 0
    assert "run.peak_memory_kb" not in result.measures


def test_a_program_that_sleeps_is_stopped_with_its_children(run, monkeypatch):
    monkeypatch.setattr(measures, "RUN_LIMITS", replace(measures.RUN_LIMITS, wall_seconds=1))
    name = f"nap-{time.time_ns() % 10**9}"
    assert run(f'prctl(PR_SET_NAME, "{name}"); fork(); sleep(30);').failure == measures.OUT_OF_TIME
    left = [each for each in psutil.process_iter(["name"]) if each.info["name"] == name]
    assert not psutil.wait_procs(left, timeout=5)[1]


def test_memory_is_limited(run):
    assert 10 < marks(run("for (int i = 0; i < 40 && malloc(1 << 26); i++) mark();")) < 16


def test_processes_are_limited(run):
    body = "for (int i = 0, p; i < 20; i++) { if (!(p = fork())) pause(); if (p > 0) mark(); }"
    assert 0 < marks(run(body)) < measures.RUN_LIMITS.processes


def test_the_private_folder_is_limited(run):
    body = """
        static char block[8 << 20]; char name[] = "a";
        for (; *name < 'u' && write(creat(name, 0600), block, 8 << 20) == 8 << 20; ++*name) mark();
        truncate("a", 0);"""
    assert marks(run(body)) == 7


def test_nothing_but_the_private_folder_is_writable(run, tmp_path):
    outside = [tmp_path / "new", "/new", "/in/new", "/in/input", "/dev/new", "/dev/shm/new"]
    assert marks(run("".join(f'if (creat("{p}", 0600) >= 0) mark();' for p in outside))) == 0
    assert not list(tmp_path.iterdir())
    first_time = 'if (open("own", O_CREAT | O_EXCL, 0600) >= 0) mark();'
    assert marks(run(first_time)) == marks(run(first_time)) == 1


def test_the_users_files_and_environment_are_out_of_sight(run, tmp_path, monkeypatch):
    (header := tmp_path / "own.h").write_text("int own;")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert run("", f'#include "{header}"').failure == measures.NOT_BUILT
    seen = " || ".join(f'!access("{path}", F_OK)' for path in (tmp_path.parents[1], "/home"))
    assert marks(run(f'if (getenv("HOME") || {seen}) mark();')) == 0


def test_the_tests_own_server_is_out_of_reach(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        body = f"""
            struct sockaddr_in to = {{AF_INET, htons({server.getsockname()[1]})}};
            to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
            if (connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to)) mark();"""
        assert marks(run(body)) == 1


def test_the_compiler_is_limited_too(run, monkeypatch):
    large = "char table[4 << 20] = {1};"
    assert run("", large).failure is None
    monkeypatch.setattr(
        measures, "BUILD_LIMITS", replace(measures.BUILD_LIMITS, file_bytes=1 << 20)
    )
    assert run("", large).failure == measures.NOT_BUILT
