"""The state of the hooks in words."""

from collections.abc import Iterator

from gitblame_attrib.guard.hooks.installation import HookStatus

_REPAIR = "run `blame-attrib hook install`"


def _by_fault(status: HookStatus) -> dict[str | None, list[str]]:
    hooks: dict[str | None, list[str]] = {}
    for name, fault in status.hooks.items():
        hooks.setdefault(fault, []).append(name)
    return hooks


def status_lines(status: HookStatus) -> Iterator[str]:
    if not status.installed:
        yield f"The guard is not installed here, so its hooks WILL NOT RUN; {_REPAIR}."
        return
    yield f"Git takes its hooks from {status.folder}."
    for fault, names in _by_fault(status).items():
        yield f"  {', '.join(names)}: " + (f"WILL NOT RUN, as {fault}" if fault else "will run")
    for path in status.unguarded:
        yield f"  NOT GUARDED: {path}"
    if not status.will_run:
        yield (
            f"To repair that, {_REPAIR} there and here."
            if status.unguarded
            else (f"To repair that, {_REPAIR}. Other hooks go on running.")
        )


def status_notes(status: HookStatus) -> list[str]:
    """For a command whose answer could be taken to mean that the clone is guarded."""
    dead = {why: names for why, names in _by_fault(status).items() if why}
    if not status.installed:
        return [f"The guard's hooks are not installed here; to stop a slip, {_REPAIR}."]
    return [
        *(f"The {', '.join(n)} hook will not run, as {why}; {_REPAIR}." for why, n in dead.items()),
        *(f"The hooks will not run in {path}; {_REPAIR} there." for path in status.unguarded),
    ]
