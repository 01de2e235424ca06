import importlib.util
from pathlib import Path


def test_the_benchmarks_disguises_change_only_what_they_say():
    path = Path(__file__).parents[2] / "benchmarks/disguises.py"
    spec = importlib.util.spec_from_file_location("disguises", path)
    spec.loader.exec_module(disguises := importlib.util.module_from_spec(spec))
    code = b'#define UP(i) i + top\n// a\nint top; // b\nint main() { puts("top //"); UP(top); }'
    assert disguises.without_comments(code) == code.replace(b"// a\n", b"").replace(b" // b", b"")
    assert disguises.renamed(code) == (
        b'#define v1(v2) v2 + v3\n// a\nint v3; // b\nint main() { puts("top //"); v1(v3); }'
    )
