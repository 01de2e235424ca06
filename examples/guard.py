"""From enrolment to a stopped push, and through `scrub` to a clean one, in SYNTHETIC repositories.

    python examples/guard.py

Everything, the profile included, is in a temporary folder.
"""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path

import synthetic

ME = f"dev-3@{synthetic.DOMAIN}"


def run(*command: str, expect: int = 0) -> None:
    print(f"\n$ {shlex.join(command)}", flush=True)
    if (status := subprocess.run(command).returncode) != expect:
        raise SystemExit(f"Expected the exit status {expect}, and got {status}.")


def stage(code: str) -> None:
    Path("src/feature.c").write_text(code)
    run("git", "add", "src/feature.c")


def story() -> None:
    synthetic.write_repository(Path("public"), synthetic.team(24, 20))
    strangers = [each for n in range(30, 60) for each in synthetic.changes(f"dev-{n}", n, 8)]
    synthetic.write_repository(Path("project"), strangers)
    run("blame-attrib", "enroll", "--me", ME, "public")

    run("git", "clone", "--quiet", "project", "clone")
    os.chdir("clone")
    run("git", "config", "user.name", "ghost")
    run("git", "config", "user.email", f"ghost@{synthetic.DOMAIN}")
    run("blame-attrib", "hook", "install")

    print("\n# A giveaway stops the commit.")
    as_usual = synthetic.Author(3, "example")
    code, message = as_usual.code(), as_usual.message()
    stage(f"// Questions to {ME}\n{code}")
    run("git", "commit", "--quiet", "-m", message, expect=1)

    print("\n# The style of dev-3 warns at the commit, and stops the push.")
    stage(code)
    run("git", "commit", "--quiet", "-m", message)
    run("git", "push", "--quiet", "origin", "HEAD:feature", expect=1)

    print("\n# Written anew with other habits, it goes through.")
    disguised = synthetic.Author(17, "example")
    run("git", "reset", "--quiet", "--soft", "HEAD~")
    stage(disguised.code())
    run("git", "commit", "--quiet", "-m", disguised.message())
    run("git", "push", "--quiet", "origin", "HEAD:feature")

    print("\n# A commit under the real name, which no commit hook saw, stops the push.")
    stage(disguised.code())
    slip = "--no-verify", f"--author=dev-3 <{ME}>", f"--trailer=Signed-off-by: dev-3 <{ME}>"
    run("git", "commit", "--quiet", *slip, "-m", disguised.message())
    run("git", "push", "--quiet", "origin", "HEAD:feature", expect=1)

    print("\n# scrub mends it, and the push is clean.")
    run("blame-attrib", "scrub")
    run("git", "--no-pager", "log", "-1", "--format=fuller")
    run("git", "push", "--quiet", "origin", "HEAD:feature")


with tempfile.TemporaryDirectory() as folder:
    os.environ.update(
        BLAME_ATTRIB_PROFILE=f"{folder}/profile",
        XDG_DATA_HOME=f"{folder}/data",
        XDG_CACHE_HOME=f"{folder}/cache",
        GIT_CONFIG_GLOBAL=os.devnull,
        TZ="XYZ-05:45",
    )
    os.chdir(folder)
    story()
