"""Every system, by name. The commands and the pages know no others."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from engine.config import config_path, configured
from engine.errors import UserError
from engine.systems import lexrank, rwmd_rank, tfidf_emb
from engine.systems.base import System
from engine.systems.extractive import Extractive
from engine.systems.function import Function
from engine.systems.hugging_face import HuggingFace
from engine.systems.hybrid import Hybrid
from engine.systems.lead import Lead
from engine.systems.most_cited import MostCited
from engine.systems.neural import Neural
from engine.systems.openai_server import OpenAIServer
from engine.systems.oracle import Oracle
from engine.systems.prompted import Prompted
from engine.systems.ranker import Ranker
from engine.systems.rouge_oracle import RougeOracle


def system_named(name: str) -> System:
    known = systems()
    if name not in known:
        raise UserError(f"There is no system {name!r}. Choose from: {', '.join(known)}.")
    return known[name]


SHIPPED: list[System] = [
    Lead("lead", "The first sentences"),
    Extractive("lexrank", "PageRank over TF-IDF cosines", lexrank.score),
    Extractive("tfidf-emb", "Sentence vectors nearest to the paper's centroid", tfidf_emb.score),
    Extractive("rwmd-rank", "PageRank over Relaxed Word Mover's Distances", rwmd_rank.score),
    Oracle("oracle", "The sentences nearest to the reference's: a ceiling"),
    RougeOracle("rouge-oracle", "The sentences that greedily raise ROUGE the most: a ceiling"),
    Neural("lstm", "Word-level LSTM with attention and copying", {"title": "lstm-title"}),
    Neural(
        "fconv",
        "Convolutional encoder-decoder on subwords, with copying",
        {"title": "fconv-title", "abstract": "fconv-abstract"},
    ),
    Neural("c2c", "Characters in and out, with copying", {"title": "c2c-title"}),
    Hybrid(
        "hybrid", "Selected sentences, each rewritten by fconv", {"any": "fconv-rewrite"}, system_named=system_named
    ),
    Ranker("ranker", "Sentences chosen by a model that learnt what references take"),
    MostCited("most-cited", "The sentences that other papers cite this one for"),
]

# What an entry of the settings file can be made from.
KINDS = {
    system.name: system
    for system in [
        *SHIPPED,
        Neural("seq2seq", "A model folder of your own"),
        HuggingFace("transformers", "A Hugging Face model", system_named=system_named),
        OpenAIServer("openai", "A model behind an OpenAI-compatible server", system_named=system_named),
        Function("function", "A Python function of your own"),
    ]
}


def systems() -> dict[str, System]:
    """The shipped systems, then the user's own."""
    found = {system.name: system for system in SHIPPED}
    for name, entry in configured("systems").items():
        for system in _from_entry(name, entry):
            if system.name in found:
                taken = "a shipped system" if found[system.name] in SHIPPED else "two systems"
                raise UserError(f"{config_path()}: {system.name} is the name of {taken}. Choose another.")
            if not system.name.isprintable() or system.name != system.name.strip() or not 0 < len(system.name) <= 100:
                raise UserError(
                    f"{config_path()}: a system's name is 1 to 100 printable characters, not {system.name!r}."
                )
            found[system.name] = system
    return found


def _from_entry(name: str, entry: dict[str, Any]) -> Sequence[System]:
    """An entry with `prompts` gives a system for each, and one under its own name only if it has a `prompt` too."""
    heading, kind = f"{config_path()}: [systems.{name}]", str(entry.pop("kind", ""))
    if kind not in KINDS:
        raise UserError(f"{heading} needs a kind, one of: {', '.join(KINDS)}.")
    made_from = KINDS[kind]
    description, tasks = str(entry.pop("description", made_from.description)), entry.pop("tasks", [])
    only = tuple(map(str, tasks if isinstance(tasks, list) else [tasks]))
    prompts = entry.pop("prompts", None) if isinstance(made_from, Prompted) else None
    preset = made_from.located(entry, config_path().resolve().parent)
    system = replace(made_from, name=name, description=description, preset=preset, only=only)
    if prompts is None or not isinstance(system, Prompted):
        return [system]
    if not (
        prompts and isinstance(prompts, dict) and all(key and isinstance(one, str) for key, one in prompts.items())
    ):
        raise UserError(f'{heading} must give each prompt a name, as in prompts = {{short = "In brief: {{source}}"}}.')
    return [system] * ("prompt" in entry) + [system.with_prompts(key, prompt) for key, prompt in prompts.items()]
