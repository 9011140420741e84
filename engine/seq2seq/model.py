"""A network with all that it needs to turn text into text, and the folder that holds it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import safetensors.torch
import torch
from safetensors import SafetensorError

from engine.errors import UserError
from engine.models.devices import fitting_threads, memory_advice
from engine.seq2seq.batches import Codec, Source
from engine.seq2seq.c2c import C2c
from engine.seq2seq.config import (
    CONFIG_FILE,
    SUBWORDS_FILE,
    VOCABULARY_FILE,
    WEIGHTS_FILE,
    Decoding,
    ModelConfig,
    read_config,
)
from engine.seq2seq.fconv import Fconv
from engine.seq2seq.lstm import Lstm
from engine.seq2seq.network import Network
from engine.seq2seq.search import Boundaries, beam_search
from engine.seq2seq.spelling import spell, without_translation_note
from engine.seq2seq.tokenizers import SubwordTokenizer, is_mark, tokenizer_for
from engine.seq2seq.vocabulary import SPECIALS, Vocabulary

NETWORKS = {"lstm": Lstm, "fconv": Fconv, "c2c": C2c}
HYPOTHESES_AT_ONCE = 160


@dataclass(frozen=True)
class Generated:
    text: str
    read_until: int | None  # the offset in the source at which the model stopped, if it did
    cut_off: bool  # it wrote as much as it may


class Model:
    def __init__(self, config: ModelConfig, codec: Codec, cased: Sequence[str]) -> None:
        """An untrained model. `cased` lists the words that are usually written with capitals."""
        self.config = config
        self.codec = codec
        self.usual_case = {word.lower(): word for word in cased}
        sizes = len(codec.source_vocabulary), len(codec.target_vocabulary)
        self.network: Network = NETWORKS[config.architecture](config.shape, sizes)

    @classmethod
    def load(cls, folder: Path, device: torch.device | None = None) -> "Model":
        config = read_config(folder)
        path = folder / VOCABULARY_FILE
        try:
            stored = json.loads(path.read_text(encoding="utf-8"))
            source = Vocabulary(stored["source"])
            target = Vocabulary(stored["target"]) if "target" in stored else source
            cased = stored["cased"]
            path = folder / SUBWORDS_FILE
            subwords = path.read_bytes() if config.shape.unit == "subwords" else b""
            tokenizer = tokenizer_for(config.shape.unit, subwords)
            path = folder / CONFIG_FILE
            model = cls(config, Codec(config.shape, tokenizer, source, target), cased)
            path = folder / WEIGHTS_FILE
            weights = safetensors.torch.load(path.read_bytes())
        except (OSError, ValueError, LookupError, TypeError, RuntimeError, SafetensorError) as error:
            state = "damaged" if path.exists() else "missing"
            raise UserError(f"{path} is {state}. Restore it from a copy, or train the model again.") from error
        model.take_weights(weights, path)
        model.network.to(device).eval()
        return model

    def take_weights(self, weights: dict[str, torch.Tensor], origin: Path) -> None:
        wanted = {name: list(value.shape) for name, value in self.network.state_dict().items()}
        found = {name: list(value.shape) for name, value in weights.items()}
        for name in sorted(wanted | found):
            if wanted.get(name) != found.get(name):
                raise UserError(
                    f"{origin} does not match the model's shape and vocabulary: {name} is "
                    f"{found.get(name, 'absent')} and should be {wanted.get(name, 'absent')}. "
                    "Use files that come from the same training run."
                )
        self.network.load_state_dict(weights)

    def save(self, folder: Path, dtype: torch.dtype = torch.float16) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        codec = self.codec
        stored = {"source": codec.source_vocabulary.tokens[len(SPECIALS) :]}
        if codec.target_vocabulary is not codec.source_vocabulary:
            stored["target"] = codec.target_vocabulary.tokens[len(SPECIALS) :]
        stored["cased"] = list(self.usual_case.values())
        weights = {name: value.to("cpu", dtype).contiguous() for name, value in self.network.state_dict().items()}
        files = {
            VOCABULARY_FILE: json.dumps(stored, separators=(",", ":")).encode() + b"\n",
            WEIGHTS_FILE: safetensors.torch.save(weights),
        }
        if isinstance(codec.tokenizer, SubwordTokenizer):
            files[SUBWORDS_FILE] = codec.tokenizer.model
        files[CONFIG_FILE] = self.config.to_json().encode()  # last: it makes the folder a model
        for name, content in files.items():
            partial = folder / f".{name}.partial"
            partial.write_bytes(content)
            partial.replace(folder / name)

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    def generate(self, texts: Sequence[str], decoding: Decoding | None = None) -> list[Generated]:
        decoding = decoding or self.config.decoding
        sources = [self.codec.read(text) for text in texts]
        if not all(len(source.owners) for source in sources):
            raise UserError("There is no text to summarise.")
        by_length = sorted(range(len(texts)), key=lambda index: len(sources[index].ids))
        size = max(1, HYPOTHESES_AT_ONCE // decoding.beam)
        results = {}
        for first in range(0, len(texts), size):
            indices = by_length[first : first + size]
            batch = [sources[index] for index in indices]
            for index, tokens in zip(indices, self.search(batch, decoding), strict=True):
                source, words = sources[index], self.codec.tokenizer.join(tokens)
                text = spell(words, source.words, self.usual_case)
                if self.config.learnt_translation_note:
                    # Removed afterwards: were it blocked in the search, other padding would take its place.
                    text = without_translation_note(text)
                cut_off = len(text.split()) >= decoding.max_words or len(tokens) + 1 >= self.config.shape.target_limit
                results[index] = Generated(text, source.read_until, cut_off)
        return [results[index] for index in range(len(texts))]

    def search(self, sources: Sequence[Source], decoding: Decoding) -> list[list[str]]:
        """The best tokens for each source."""
        self.network.eval()
        advice = "Use a smaller beam (--set beam=N), or --device cpu."
        with fitting_threads(self.network), memory_advice(self.device, advice):
            batch = self.codec.source_batch(sources).to(self.device)
            found = beam_search(self.network, batch, self._boundaries(sources), decoding)
        decode = self.codec.target_vocabulary.decode
        return [decode(ids, source.extra) for ids, source in zip(found, sources, strict=True)]

    def _boundaries(self, sources: Sequence[Source]) -> Boundaries:
        known = self._known_boundaries.shape[1]
        size = known + max(len(source.extra) for source in sources)
        table = torch.zeros(len(Boundaries._fields), len(sources), size, dtype=torch.bool)
        table[:, :, :known] = self._known_boundaries.unsqueeze(1)
        for row, source in enumerate(sources):
            table[:, row, known : known + len(source.extra)] = self._boundaries_of(source.extra)
        return Boundaries(*table.to(self.device))

    @cached_property
    def _known_boundaries(self) -> torch.Tensor:
        return self._boundaries_of(self.codec.target_vocabulary.tokens)

    def _boundaries_of(self, tokens: Sequence[str]) -> torch.Tensor:
        rules = self.codec.tokenizer.opens_word, self.codec.tokenizer.precedes_word, is_mark
        return torch.tensor([list(map(rule, tokens)) for rule in rules], dtype=torch.bool)
