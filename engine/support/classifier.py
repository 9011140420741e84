"""Runs a natural language inference model: does a premise entail a claim, or contradict it?"""

import json
import threading
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from engine.errors import UnavailableError
from engine.models import hub

_USUAL_WINDOW = 512
_BATCH_TOKENS = {"cpu": 800, "cuda": 16_000, "mps": 4000}  # on a CPU, larger batches only add padding and memory

_turn = threading.RLock()  # the dashboard's threads share a model, and a tokenizer takes one at a time


class Probabilities(NamedTuple):
    entailment: float
    contradiction: float


class Classifier:
    def __init__(self, folder: Path, device: str) -> None:
        self._entailment, self._contradiction = label_positions(folder)
        # The default model's file is in float16, and a score must not depend on the device.
        self._tokenizer, self._network = hub.load(folder, "AutoModelForSequenceClassification", device, dtype="float32")
        self._limit = min(hub.stated_window(self._tokenizer, self._network.config) or _USUAL_WINDOW, _USUAL_WINDOW)
        self.window = self._limit - self._tokenizer.num_special_tokens_to_add(pair=True)  # for premise and claim

    def count(self, text: str) -> int:
        with _turn:
            encoded = self._tokenizer(text, add_special_tokens=False, split_special_tokens=True, verbose=False)
        return len(encoded["input_ids"])

    def classify(self, pairs: Sequence[tuple[str, str]]) -> list[Probabilities]:
        """Returns the probabilities for each premise and claim. Pairs of like length are batched together."""
        lengths = {pair: self.count(pair[0]) + self.count(pair[1]) for pair in pairs}
        batches = hub.batches(lengths, _BATCH_TOKENS[self._network.device.type])
        found = {pair: one for batch in batches for pair, one in zip(batch, self._run(batch), strict=True)}
        return [found[pair] for pair in pairs]

    def _run(self, batch: Sequence[tuple[str, str]]) -> list[Probabilities]:
        import torch

        from engine.models.devices import memory_advice

        device = self._network.device
        with _turn, torch.inference_mode(), memory_advice(device, "Use fewer processes, or a smaller model."):
            encoded = self._tokenizer(
                [premise for premise, _ in batch],
                [claim for _, claim in batch],
                padding=True,
                truncation="only_first",
                max_length=self._limit,
                split_special_tokens=True,  # a paper may well write "[SEP]" or "</s>"
                return_tensors="pt",
            )
            rows = self._network(**encoded.to(device)).logits.float().softmax(dim=-1).tolist()
        return [
            Probabilities(row[self._entailment], 0.0 if self._contradiction is None else row[self._contradiction])
            for row in rows
        ]


def load_classifier(folder: Path, device: str) -> Classifier:
    with _turn:
        return _loaded(folder, hub.version(folder), device)


@lru_cache(maxsize=1)
def _loaded(folder: Path, version: str, device: str) -> Classifier:
    return Classifier(folder, device)


def label_positions(folder: Path) -> tuple[int, int | None]:
    """Returns the outputs that mean entailment and contradiction. Models order them differently, and some have two."""
    try:
        labels = json.loads((folder / "config.json").read_bytes()).get("id2label") or {}
        positions = {str(label).lower(): int(position) for position, label in labels.items()}
    except (AttributeError, OSError, ValueError) as error:
        raise UnavailableError(f"{folder}: its config.json cannot be read ({error}). Copy the model again.") from error
    entailment = [at for label, at in positions.items() if label.startswith(("entail", "support"))]
    contradiction = [at for label, at in positions.items() if label.startswith(("contradict", "refute"))]
    if len(entailment) != 1 or len(positions) < 2:
        raise UnavailableError(
            f"{folder} holds no entailment model: its labels are {', '.join(list(positions)[:5]) or 'missing'}. "
            "Name a model whose labels are entailment, neutral and contradiction, or name none to use the default."
        )
    return entailment[0], contradiction[0] if contradiction else None
