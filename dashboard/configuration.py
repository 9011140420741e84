"""The packaged .streamlit/config.toml."""

import tomllib
from collections.abc import Iterator
from importlib import resources
from typing import Any


def streamlit_options() -> dict[str, Any]:
    """Returns its options under dotted keys."""
    return dict(_dotted(tomllib.loads(resources.files("dashboard.settings").joinpath("config.toml").read_text())))


def _dotted(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from _dotted(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
