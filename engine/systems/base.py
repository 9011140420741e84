"""What every summariser takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from engine.config import Settings, converted
from engine.errors import UserError
from engine.models.chat_requests import Request
from engine.models.replies import Usage
from engine.text import Citance, Text
from engine.text.tasks import Task


@dataclass(frozen=True)
class Example:
    """One paper as a task sees it. Only a ceiling is shown the references."""

    task: Task
    source: Text
    references: tuple[Text, ...] = ()
    citances: tuple[Citance, ...] = ()


@dataclass(frozen=True)
class Summary:
    text: Text
    selected: tuple[int, ...] | None = None  # for an extract: the source's sentences that it consists of
    read_until: int | None = None  # where the source was cut short: the offset of the first character not read
    note: str = ""  # anything else that the user should be told
    read_in_part: bool = False  # some of the source was kept from the model, though not by `read_until`
    answer_cut: bool = False  # it ends where the model ran out of tokens
    usage: Usage | None = None

    @property
    def source_cut(self) -> bool:
        return self.read_in_part or self.read_until is not None


@dataclass(frozen=True)
class System(ABC):
    """`preset` holds settings that replace the defaults, such as those of an entry in the settings file."""

    name: str
    description: str
    preset: Settings = field(default_factory=dict, kw_only=True)
    only: tuple[str, ...] = field(default=(), kw_only=True)  # the tasks that the user has kept it to, if any

    revision: ClassVar[int] = 1  # raise it when the same settings and weights would give another summary
    ceiling: ClassVar[bool] = False  # it reads the reference, so it is never called the winner
    slow: ClassVar[bool] = False  # the demo runs it in the background
    extracts: ClassVar[bool] = True  # it can give `selected`, and so can be another system's selector
    remote: ClassVar[bool] = False  # it sends the paper to a server
    large: ClassVar[bool] = False  # its model is loaded in one process only, and given papers in batches

    @abstractmethod
    def defaults(self, task: Task) -> dict[str, Any]:
        """Every setting that it takes. A default's type is the setting's type."""

    @abstractmethod
    def summarize(self, example: Example, settings: Settings, device: str = "auto") -> Summary:
        """Raises UserError if this example cannot be summarised."""

    def summarize_all(self, examples: Sequence[Example], settings: Settings, device: str) -> list[Summary | UserError]:
        """Summarises a batch. An example's own fault is returned in its place, or else raised."""
        return [self.summarize(example, settings, device) for example in examples]

    def requests(self, example: Example, settings: Settings) -> Sequence[Request[Summary]]:
        """Returns what `summarize` would ask a chat server."""
        return ()

    def deciding(self, settings: Settings) -> Settings:
        """The settings that identify a run: those that a summary depends on."""
        return settings

    def supports(self, task: Task) -> bool:
        return True

    def does(self, task: Task) -> bool:
        return self.supports(task) and (not self.only or task.name in self.only)

    def located(self, entry: Settings, folder: Path) -> Settings:
        """An entry of the settings file, with its paths taken from the file's own folder."""
        paths = entry.keys() & {"vectors", "model"}
        return {**entry, **{key: str(folder / Path(str(entry[key])).expanduser()) for key in paths}}

    def lacks(self, example: Example) -> str:
        """What this system needs that the paper does not have, such as "reference"; else empty."""
        return "reference" if self.ceiling and not example.references else ""

    def weights(self, task: Task, settings: Settings) -> str:
        """A hash of the files that it reads. Raises UserError, saying what to do, if it is not ready to run."""
        return ""

    def check_device(self, device: str) -> None:  # noqa: B027  # most systems use no device
        """Raises UserError if it cannot run on this device."""

    def settings(self, task: Task, given: Settings) -> dict[str, Any]:
        """The defaults under the preset and `given`. A length in one unit replaces a default in the other."""
        settings = self.defaults(task)
        for layer in (self.preset, given):
            if unknown := sorted(layer.keys() - settings.keys()):
                raise UserError(f"{self.name} has no setting {unknown[0]!r}. It has: {', '.join(settings)}.")
            if layer.keys() & {"sentences", "words"}:
                settings |= dict.fromkeys(settings.keys() & {"sentences", "words"}, 0)
            settings |= {key: converted(key, value, type(settings[key])) for key, value in layer.items()}
        return settings
