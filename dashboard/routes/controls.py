"""Reads an address through a toolbar's controls, and lists those for the reader to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from starlette.datastructures import QueryParams

from dashboard.routes.payloads import Control


@dataclass
class Controls:
    """A control's `resets` are the parameters that a change of it drops. `options` are values with their wording."""

    asked: QueryParams
    group: str = ""  # of the controls that follow
    listed: list[Control] = field(default_factory=list)

    def choice(self, label: str, name: str, options: Mapping[str, str], resets: Sequence[str], hint: str = "") -> str:
        """Returns one of the options, by default the first."""
        value = asked if (asked := self.asked.get(name, "")) in options else next(iter(options), "")
        self.add("choice", label, name, [value], resets, hint, options)
        return value

    def choices(self, label: str, name: str, options: Mapping[str, str], resets: Sequence[str] = ()) -> list[str]:
        values = [value for value in self.asked.getlist(name) if value in options]
        self.add("choices", label, name, values, resets, "", options)
        return values

    def text(self, label: str, name: str, resets: Sequence[str], hint: str) -> str:
        self.add("text", label, name, [value := self.asked.get(name, "")], resets, hint)
        return value

    def add(
        self,
        kind: Literal["choice", "choices", "text", "addition"],
        label: str,
        name: str,
        chosen: list[str],
        resets: Sequence[str],
        hint: str = "",
        options: Mapping[str, str] | None = None,
    ) -> None:
        pairs = list((options or {}).items())
        self.listed.append(
            Control(
                group=self.group,
                kind=kind,
                name=name,
                label=label,
                hint=hint,
                options=pairs,
                chosen=chosen,
                resets=resets,
            )
        )
