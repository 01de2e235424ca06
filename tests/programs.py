"""Small made-up C programs by numbered authors with fixed habits, and a way to compile them."""

import random
import subprocess

AUTHORS = 10
LOOPS = (
    "for ({t} i = 0; i < n; i++) {{ {body} }}",
    "for ({t} i = n; i > 0; --i) {{ {body} }}",
    "{t} i = 1; while (i <= n) {{ {body} i += 1; }}",
    "{t} i = 0; do {{ {body} }} while (++i != n);",
)
FORMATS = ("%ld\\n", "Case %ld:\\n", "answer = %ld", "[%ld]", "-> %ld <-", "got %ld!", "%ld;")


def program(author, number):
    own, task = random.Random(author), random.Random(f"{author} {number}")
    kind, loop = own.choice(["int", "long", "short", "unsigned"]), LOOPS[author % len(LOOPS)]
    name = own.choice(["solve", "work", "run", "calc"]) + own.choice(["", "_one", "Case"])
    table = own.choice(["memo", "dp", "cache", "seen", "acc"])
    body = f"{table}[i % 9] {task.choice('+-^|')}= i {task.choice('*+&')} {task.randrange(2, 999)};"
    return (
        "int printf(const char *, ...); int scanf(const char *, ...);\n"
        f"long {table}[{1000 + author}];\n"
        f"long {name}({kind} n) {{ {loop.format(t=kind, body=body)} return {table}[{number}]; }}\n"
        f'int main(void) {{ int n; scanf("%d", &n); printf("{FORMATS[author % len(FORMATS)]}",'
        f" {name}(n)); return 0; }}\n"
    )


def build(text, source, target, *flags, compiler="gcc"):
    for path in (source, target):
        path.parent.mkdir(parents=True, exist_ok=True)
    source.write_text(text)
    subprocess.run([compiler, "-w", *flags, source, "-o", target], check=True)
    return target
