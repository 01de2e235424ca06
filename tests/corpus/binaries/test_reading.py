import random
import subprocess
import sys

import pytest
from programs import build, program
from repos import needs

from gitblame_attrib.corpus.binaries.programs import binary_snippet, read_binary
from gitblame_attrib.corpus.binaries.symbols import identifiers, is_library
from gitblame_attrib.corpus.filters import left_out
from gitblame_attrib.features.extract import extract
from gitblame_attrib.features.masking import Masker
from gitblame_attrib.listing import Listing
from gitblame_attrib.snippet import CODE, Sample, Snippet

ARM = "aarch64-linux-gnu-gcc"
pytestmark = [needs("g++"), needs(ARM)]
TELLTALE = """
#include <assert.h>
#include <stdio.h>
static struct Greeter { Greeter() { puts("hello there"); } } greeter;
int main(int count, char **) { assert(count < 3); puts(__FILE__); }
"""


def listing(path):
    return Listing.of(read_binary(path, path.name).text)


def keys(path, own_names=()):
    sample = Sample("", "", (read_binary(path, path.name),), own_names=own_names)
    return extract([sample], CODE, Masker()).keys.tolist()


@pytest.mark.parametrize("compiler", ["gcc", ARM])
@pytest.mark.parametrize("flags", ["-c", "-pie", "-s", "-no-pie", "-no-pie -s", "-shared -fPIC"])
def test_every_form_gives_the_own_functions_with_their_library_calls(tmp_path, compiler, flags):
    built = build(
        program(1, 0), tmp_path / "a.c", tmp_path / "a", *flags.split(), compiler=compiler
    )
    found = listing(built)
    lines = [line for function in found.own for line in function]
    assert len(found.own) == 2
    assert any(line.endswith("<printf>") for line in lines)
    assert any(line.endswith("back") for line in lines)
    assert "Case %ld:\n" in found.strings
    assert ("function main" in found.symbols) == ("-s" not in flags.split())


@pytest.mark.parametrize("compiler", ["gcc", ARM])
@pytest.mark.parametrize("flags", ["-static", "-static -s"])
def test_a_static_program_is_not_its_c_library(tmp_path, compiler, flags):
    built = build(
        program(1, 0), tmp_path / "a.c", tmp_path / "a", *flags.split(), compiler=compiler
    )
    found = listing(built)
    assert 2 <= len(found.own) <= 3
    assert found.strings == ["%d", "Case %ld:\n"]


@pytest.mark.parametrize("compiler", ["gcc", ARM])
def test_addresses_do_not_count(tmp_path, compiler):
    near, far = (
        build(program(2, 0), tmp_path / "a.c", tmp_path / name, "-no-pie", flag, compiler=compiler)
        for name, flag in (("a", "-g"), ("b", "-Wl,-Ttext-segment=0x7000000"))
    )
    assert keys(near) == keys(far)


@pytest.mark.parametrize("flags", ["-g", "-g -O2", "-c -g", "-s"])
def test_source_file_names_and_paths_do_not_reach_the_features(tmp_path, flags):
    one, other = (
        build(TELLTALE, tmp_path / source, tmp_path / name, *flags.split(), compiler="g++")
        for name, source in (("a", "zorblat/quuxley.cpp"), ("b", "some/other place/x-ray_7.cc"))
    )
    assert b"quuxley" in one.read_bytes()
    assert b"quuxley" not in read_binary(one, "a").text
    assert "hello there" in listing(one).strings
    assert keys(one) == keys(other)


def test_the_authors_name_is_masked_in_strings_and_symbols(tmp_path):
    text = 'int puts(const char *); int {0}; int main(void) {{ return puts("by {0}") + {0}; }}'
    found = [
        keys(build(text.format(name), tmp_path / "a.c", tmp_path / name, "-c"), (name,))
        for name in ("zorblat", "quuxley")
    ]
    assert found[0] == found[1]


def test_template_code_is_left_out(tmp_path):
    text = "#include <utility>\nint main(int a, char **) { int b = 2; std::swap(a, b); return a; }"
    found = listing(build(text, tmp_path / "a.cpp", tmp_path / "a", compiler="g++"))
    assert len(found.own) == 1
    assert found.symbols == ["function main"]


@pytest.mark.parametrize(
    ("symbol", "names", "library"),
    [
        ("_Z5solveRSt6vectorIiSaIiEES2_", ["solve", "vector"], False),
        ("_ZN5GraphC2Ei", ["Graph"], False),
        ("_ZL4MAXN", ["MAXN"], False),
        ("helper.constprop.0", ["helper"], False),
        ("_ZNSt6vectorIiSaIiEE9push_backERKi", ["vector", "push_back"], True),
        ("_GLOBAL__sub_I_quuxley.cpp", [], True),
    ],
)
def test_symbols(symbol, names, library):
    assert is_library(symbol) == library
    assert library or identifiers(symbol) == names


def test_a_damaged_file_gets_a_reason_and_never_an_exception(tmp_path):
    generator = random.Random(0)
    for flag in ("-c", "-pie"):
        whole = build(program(0, 0), tmp_path / "a.c", tmp_path / "a", flag).read_bytes()
        for end in range(4, len(whole), len(whole) // 40):
            assert binary_snippet(whole[:end], "a") == left_out.DAMAGED
        for _ in range(150):
            content = bytearray(whole)
            for _ in range(6):
                content[generator.randrange(-2000, 800) % len(whole)] = generator.randrange(256)
            found = binary_snippet(bytes(content), "a")
            assert isinstance(found, Snippet) or found in left_out.BAD_BINARIES


def test_compressed_code_is_packed(tmp_path):
    noise = ",".join(map(str, random.Random(0).randbytes(8000)))
    built = build(f'__asm__(".text; .byte {noise}");', tmp_path / "a.c", tmp_path / "a", "-c")
    assert read_binary(built, "a") == left_out.PACKED


def test_without_the_extra_the_message_says_what_to_install(tmp_path):
    built = build(program(0, 0), tmp_path / "a.c", tmp_path / "a.o", "-c")
    script = (
        "import sys; sys.modules['capstone'] = None; import gitblame_attrib.cli.main as m; m.main()"
    )
    command = [sys.executable, "-c", script, "verify", built, built]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "pip install 'capstone<6' pyelftools" in done.stderr
