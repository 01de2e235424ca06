"""Runs jobs on a Dask cluster."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gitblame_attrib import __version__
from gitblame_attrib.errors import InputError

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 30


def run_on_cluster(address: str, job: Callable[[Any], Any], items: Sequence[Any]) -> Iterator[Any]:
    """The results in order. The scheduler gives a lost worker's jobs to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask; `pip install 'dask[distributed]'`.") from None

    logging.getLogger("distributed").setLevel(logging.ERROR)
    client_type: Any = Client
    try:
        client = client_type(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}; check the address.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            raise InputError(f"{address} has no workers; start one with `dask worker`.") from None
        if any(versions != _versions()() for versions in client.run(_versions()).values()):
            raise InputError(
                f"The workers of {address} lack blame-attrib {__version__} or have other parsers;"
                " install the same versions there."
            )
        futures = [client.submit(job, item, pure=False) for item in items]
        for future in futures:
            yield future.result()
            future.release()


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
