"""Which results each browser tab looked at last, in a Streamlit page or in Compare, for the next page to open with."""

import threading

from cachetools import LRUCache

Address = dict[str, list[str]]

PARAMETERS = ("dataset", "task", "split", "where", "run")

_by_tab: LRUCache[str, Address] = LRUCache(1000)
_lock = threading.Lock()


def within(address: Address) -> Address:
    return {name: address[name] for name in PARAMETERS if address.get(name)}


def note(tab: str, address: Address) -> None:
    with _lock:
        _by_tab[tab] = within(address)


def of(tab: str) -> Address:
    with _lock:
        return _by_tab.get(tab, {})
