"""Parts of a model that stay in their file until they are needed, so that memory is bounded."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Part = TypeVar("Part")
_MOST_IN_MEMORY = 32
_recent: WeakKeyDictionary["OnDemand[Any]", list[Any]] = WeakKeyDictionary()
_lock = Lock()


class OnDemand(Sequence[Part]):
    """A list that is loaded when it is read. Only the most recently read ones are kept."""

    def __init__(self, load: Callable[[], list[Part]], length: int) -> None:
        self._load, self._length = load, length

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        with _lock:
            parts = _recent.pop(self, None)
        parts = self._load() if parts is None else parts
        with _lock:
            _recent[self] = parts
            if len(_recent) > _MOST_IN_MEMORY:
                del _recent[next(iter(_recent))]
        return parts[index]
