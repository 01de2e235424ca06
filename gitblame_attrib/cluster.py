"""Runs jobs on a Dask cluster."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from gitblame_attrib import __version__
from gitblame_attrib.errors import InputError

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30
_POLL_SECONDS = 10


def run_on_cluster(
    address: str, job: Callable[[Any], Any], items: Sequence[Any]
) -> Iterator[tuple[int, Any]]:
    """Each item's place and result, as they come. A lost worker's jobs go to the others."""
    try:
        from distributed import CancelledError, Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask; `pip install 'dask[distributed]'`.") from None

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we say what went wrong
    client_type: Any = Client
    try:
        client = client_type(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}; check the address.") from None
    with client:
        try:
            _require_workers(client, address)
            if any(versions != _versions()() for versions in client.run(_versions()).values()):
                raise InputError(
                    f"The workers of {address} lack blame-attrib {__version__} or have other"
                    " parsers; install the same versions there."
                )
            waiting = enumerate(items)
            running: dict[Any, int] = {}
            done: SimpleQueue[Any] = SimpleQueue()
            while True:
                # Few are sent ahead, so that results do not pile up on the workers.
                room = sum(client.nthreads().values()) + 1 - len(running)
                for place, item in islice(waiting, max(room, 0)):
                    running[future := client.submit(job, item, pure=False)] = place
                    future.add_done_callback(done.put)
                if not running:
                    return
                future = _waiting(partial(done.get, timeout=_POLL_SECONDS), client, address)
                result = _waiting(partial(future.result, timeout=_POLL_SECONDS), client, address)
                yield running.pop(future), result
                future.release()
        except (OSError, CancelledError, KilledWorker):
            raise InputError(
                f"The cluster at {address} failed on the way; see its logs, and run this again."
            ) from None


def _waiting(get: Callable[[], Any], client: Any, address: str) -> Any:
    """Dask itself would wait for a new worker for ever."""
    while True:
        try:
            return get()
        except (TimeoutError, Empty):
            _require_workers(client, address)


def _require_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        raise InputError(f"{address} has no workers; start one with `dask worker`.") from None


def _versions() -> Callable[[], dict[str, str]]:
    """A local function, which travels by value and so runs where this package is missing too."""

    def versions() -> dict[str, str]:
        from importlib import import_module, metadata, util

        found = {
            each.name.lower().replace("_", "-"): each.version for each in metadata.distributions()
        }
        own = util.find_spec("gitblame_attrib") and import_module("gitblame_attrib").__version__
        return {"own": str(own)} | {name: found[name] for name in found if "tree-sitter" in name}

    return versions
