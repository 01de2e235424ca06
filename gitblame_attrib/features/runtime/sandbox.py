"""Runs a shell script under bubblewrap. There is no way to run one without it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from gitblame_attrib.errors import InputError
from gitblame_attrib.text import to_text

_SYSTEM_FOLDERS = ("/usr", "/bin", "/lib", "/lib64")
_NOBODY = 65_534
_OPEN_FILES = 64
_ISOLATION = """
--unshare-all --unshare-user --disable-userns --cap-drop ALL --new-session --die-with-parent
--hostname sandbox --clearenv --setenv PATH /usr/bin:/bin --setenv LC_ALL C
""".split()


@dataclass(frozen=True, kw_only=True)
class Limits:
    wall_seconds: float
    processor_seconds: int
    """Of each process."""
    memory_bytes: int
    """The address space of each process."""
    processes: int
    """Threads count, and so do the sandbox's own."""
    file_bytes: int
    """Of each file, standard output among them."""
    folder_bytes: int


class Completed(NamedTuple):
    status: int | None
    """None where the time ran out."""
    output: bytes
    errors: str


def run_sandboxed(script: str, files: Mapping[str, bytes], limits: Limits) -> Completed:
    """The script sees the system's programs, copies of the files in /in, and an empty /tmp.

    Only /tmp is writable. It is held in memory, and ends with the script, as do all its processes.
    """
    bubblewrap = shutil.which("bwrap") if sys.platform == "linux" else None
    if not bubblewrap:
        raise InputError(
            "--run needs Linux and bubblewrap, and runs nothing without that sandbox;"
            " on Debian, run `apt install bubblewrap`."
        )
    command = [bubblewrap, *_ISOLATION]
    for folder in _SYSTEM_FOLDERS:
        command += ["--ro-bind-try", folder, folder]
    with ExitStack() as stack:
        output, errors, *copies = (
            stack.enter_context(TemporaryFile()) for _ in range(2 + len(files))
        )
        for (name, content), copy in zip(files.items(), copies, strict=True):
            copy.write(content)
            copy.seek(0)
            command += ["--perms", "0555", "--file", str(copy.fileno()), f"/in/{name}"]
        command += ["--size", str(limits.folder_bytes), "--tmpfs", "/tmp", "--chdir", "/tmp"]
        command += ["--dev", "/dev", "--remount-ro", "/dev", "--remount-ro", "/"]
        command += [*_limited(limits), "sh", "-ec", script]
        try:
            status = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                pass_fds=[copy.fileno() for copy in copies],
                cwd="/",
                timeout=limits.wall_seconds,
                **_unprivileged(),
            ).returncode
        except subprocess.TimeoutExpired:
            status = None
        except OSError as error:
            raise cannot_start(str(error)) from error
        output.seek(0)
        errors.seek(0)
        completed = Completed(status, output.read(), to_text(errors.read()))
    if status and completed.errors.startswith(("bwrap:", "prlimit:")):
        raise cannot_start(completed.errors)
    return completed


def cannot_start(reason: str) -> InputError:
    return InputError(
        f"The sandbox cannot start ({' '.join(reason.split())}), and --run runs nothing without"
        " it; it needs bubblewrap 0.8 or later, and user namespaces that need no privileges."
    )


def _limited(limits: Limits) -> list[str]:
    """Set inside the sandbox, where the count of processes leaves out the user's others."""
    return [
        "prlimit",
        f"--cpu={limits.processor_seconds}",
        f"--as={limits.memory_bytes}",
        f"--nproc={limits.processes}",
        f"--fsize={limits.file_bytes}",
        f"--nofile={_OPEN_FILES}",
        "--core=0",
    ]


def _unprivileged() -> dict[str, Any]:
    """Linux holds root to no limit on processes, so root starts the sandbox as `nobody`."""
    if sys.platform == "linux" and 0 in (os.getuid(), os.geteuid()):
        return {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
    return {}
