"""A configured system with a prompt that a person typed on a page."""

from typing import NamedTuple

from engine.errors import UserError
from engine.names import check_name
from engine.systems.prompted import Prompted
from engine.systems.registry import systems
from engine.text.tasks import Task
from engine.text.text import storable

MAX_PROMPT = 50_000  # characters


class EditedPrompt(NamedTuple):
    """All that a page may change of a system. Its server and its key come from the settings file alone."""

    system: str
    name: str
    prompt: str
    system_prompt: str

    def applied(self) -> Prompted:
        """Returns the system that an entry of `prompts` under this name would give, and so makes the same run."""
        known = systems()
        if not isinstance(system := known.get(self.system), Prompted):
            raise UserError(f"The settings file has no system {self.system} that takes a prompt.")
        if not self.prompt.strip() or len(self.prompt) + len(self.system_prompt) > MAX_PROMPT:
            raise UserError(f"Write a prompt, of at most {MAX_PROMPT:,} characters with its system prompt.")
        edited = system.with_prompts(self.name, storable(self.prompt), storable(self.system_prompt))
        check_name("prompt", self.name)
        check_name("system", edited.name)
        if edited.name in known:
            raise UserError(f"The settings file has a system {edited.name} already. Give this prompt another name.")
        return edited


def editable_systems(task: Task) -> dict[str, Prompted]:
    return {name: one for name, one in systems().items() if isinstance(one, Prompted) and one.does(task)}
