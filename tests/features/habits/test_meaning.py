import pytest

from gitblame_attrib.features.meaning import same_meaning

SAME = [
    ("c", "int f(int a){if(a)return a+1;}", "int f(int a)\n{\n\tif (a) return a + 1;\n}"),
    ("c", "int a; // one\n", "int a; /* One. */\n"),
    ("c", "API void f(int a,int b) NOTHROW;\n", "API void f(int a, int b) NOTHROW;\n"),
    ("python", "f('a',\n  b)  #c\n", 'f("a",\n  b,)  # C.\n'),
    ("python", "if a:\r\n  b\r\n", "if a:\r\n    b\r\n"),
    ("javascript", "if(a){f('b')}", 'if (a) { f("b") }'),
    ("rust", "fn f(a:u8,b:u8){}", "fn f(a:u8, b:u8) {}"),
]
DIFFERENT = [
    ("python", "if a:\n    b\n    c\n", "if a:\n    b\nc\n"),
    ("python", 'def f():\n  """a\n  b"""\n', 'def f():\n    """a\n    b"""\n'),
    ("python", '"""Do not."""\n', '"""Don\'t."""\n'),
    ("python", "a = (\n b\n)\n", "a = (\n b,\n)\n"),
    ("python", "a[\n b\n]\n", "a[\n b,\n]\n"),
    ("python", "f'{a=}'\n", "f'{a = }'\n"),
    ("python", "a = 1  # noqa\n", "a = 1  # Noqa.\n"),
    ("python", "(a and  # type: ignore\n b)\n", "(a  # type: ignore\n and b)\n"),
    ("python", "# fmt: skip\na\n", "# fmt: skip\n\na\n"),
    ("python", "print 'a'\n", "print  'a'\n"),
    ("c", 'char *a = "b,c";', 'char *a = "b, c";'),
    ("c", "#define F(a) a\n", "#define F (a) a\n"),
    ("c", "#define F a+b\n", "#define F a + b\n"),
    ("c", "void f() { assert(a+b); }", "void f() { assert(a + b); }"),
    ("c", "void f() { CHECK(g(a),b); }", "void f() { CHECK(g(a), b); }"),
    ("c", "#define s(x) #x\nchar *a = s(b+c);", "#define s(x) #x\nchar *a = s(b + c);"),
    ("c", "int a = 0xE + 1;", "int a = 0xE+1;"),
    ("c", "int a = b - -c;", "int a = b--c;"),
    ("c", "/* a */ int b;\n", "// a int b;\n"),
    ("c", "/* a \\ */\nint b;\n", "// a \\\nint b;\n"),
    ("c", "int a; /* fall through */\n", "int a; /* Fall through. */\n"),
    ("javascript", "function f() { return {\n} }", "function f() { return\n{\n} }"),
    ("javascript", "a = `b,${c}\n,d`", "a = `b,${c}\n, d`"),
    ("javascript", "a = /b,c/", "a = /b, c/"),
    ("javascript", "a = <p>b,c</p>", "a = <p>b, c</p>"),
    ("javascript", "if (a {", "if(a {"),
    ("rust", "fn f() { stringify!(a+b); }", "fn f() { stringify!(a + b); }"),
    ("ruby", "a = %w(b,c)", "a = %w(b, c)"),
    ("ruby", "a = <<E\nb,c\nE\n", "a = <<E\nb, c\nE\n"),
    ("php", "<?php $a = <<<E\nb,c\nE;\n", "<?php $a = <<<E\nb, c\nE;\n"),
    ("go", "package a\nvar b = `c\n,d`\n", "package a\nvar b = `c\n, d`\n"),
    ("go", 'package a\n// int a,b;\nimport "C"\n', 'package a\n// Int a,b;\nimport "C"\n'),
    ("rust", "/// Do not\nfn f() {}", "/// Don't\nfn f() {}"),
    ("javascript", "/* eslint a: 1,\n  b: 2 */", "/* eslint a: 1,\n  B: 2 */"),
    ("other", "a=b", "a = b"),
]


@pytest.mark.parametrize(("language", "before", "after"), SAME)
def test_layout_and_comments_keep_the_meaning(language, before, after):
    assert same_meaning(before.encode(), after.encode(), language)


@pytest.mark.parametrize(("language", "before", "after"), DIFFERENT)
def test_what_changes_or_may_change_the_meaning_is_refused(language, before, after):
    assert not same_meaning(before.encode(), after.encode(), language)
