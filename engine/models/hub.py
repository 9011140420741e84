"""Finds, fetches and loads Hugging Face models, named by a hub id or a folder. A model's own code is never run."""

import hashlib
import json
import logging
from collections.abc import Mapping
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from engine.errors import UnavailableError

log = logging.getLogger(__name__)

T = TypeVar("T")

_WEIGHTS = ("model*.safetensors*", "pytorch_model*.bin*")  # the first kind that a model has; the ends match an index
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")
_SETTINGS = ("*config.json", "special_tokens_map.json", "added_tokens.json", "merges.txt", "chat_template.*")
_POSITIONS = ("max_encoder_position_embeddings", "max_position_embeddings")
_SECONDS_TO_ANSWER = 10
_UNSTATED = 1_000_000  # a tokenizer with no limit gives a huge one


def local_folder(name: str) -> Path | None:
    """Returns the model's folder if all of it is on this machine, without asking the network."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise UnavailableError(f"{folder}: there is no config.json here. Give a folder that save_pretrained wrote.")
        return folder
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json")
    except ValueError as error:
        raise UnavailableError(f"{name} is no folder, nor the name of a model on the Hugging Face hub.") from error
    return Path(config).parent if isinstance(config, str) and _is_whole(Path(config).parent) else None


def fetch(name: str) -> Path:
    """Returns the model's folder. A model that is not here is downloaded, after a warning that gives its size."""
    if folder := local_folder(name):
        return folder
    from huggingface_hub import snapshot_download

    files = _hub_files(name)
    log.warning("Downloading %s (%s) from the Hugging Face hub, once.", name, megabytes(sum(files.values())))
    try:
        return Path(snapshot_download(name, allow_patterns=list(files)))
    except Exception as error:  # the hub's client has many kinds, from several libraries
        raise not_given(name, error) from error


def download_size(name: str) -> int:
    """Asks the hub how many bytes `fetch` would download."""
    return sum(_hub_files(name).values())


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def version(folder: Path) -> str:
    """Returns the hub's commit for a downloaded model, and otherwise a hash of the folder's files."""
    if folder.parent.name == "snapshots":
        return folder.name
    return _hash(tuple((file, file.stat().st_mtime_ns) for file in sorted(folder.iterdir()) if file.is_file()))


def load(folder: Path, kind: str, device: str = "auto", **options: Any) -> tuple[Any, Any]:
    """Returns the tokenizer, and the model as the class of transformers that `kind` names, such as "AutoModel".

    `options` go to `from_pretrained`. Weights that the folder lacks would be random, so that is refused.
    """
    import transformers

    from engine.models.devices import choose_device

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    on = choose_device(device)
    options = {"dtype": "float32" if on.type == "cpu" else "auto"} | options
    try:
        loader = getattr(transformers, kind)
        model, loaded = loader.from_pretrained(folder, trust_remote_code=False, output_loading_info=True, **options)
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model.to(on).eval()
    except Exception as error:  # a damaged model can raise anything
        raise UnavailableError(f"{folder} cannot be loaded ({first_line(error)}). Check the model.") from error
    # An encoder's pooler is often left out of its file, and its hidden states do not pass through it.
    missing = sorted(key for key in loaded["missing_keys"] if not (kind == "AutoModel" and key.startswith("pooler.")))
    if missing:
        raise UnavailableError(f"{folder} has no weights for {missing[0]}. Give a model trained for this use.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):  # transformers makes an empty one where the files are missing
        raise UnavailableError(f"{folder} has no tokenizer. Save the model's tokenizer in the same folder.")
    return tokenizer, model


def stated_window(tokenizer: Any, config: Any) -> int:
    """Returns the number of tokens that a model can read at once, or 0 if it does not say."""
    stated = [tokenizer.model_max_length, positions(config)]
    return int(min((limit for limit in stated if limit and 0 < limit < _UNSTATED), default=0))


def positions(config: Any) -> int:
    """Returns the number of positions that a model has, or 0 if they are relative and have no end."""
    # A model made of several, such as an encoder and a decoder, nests their settings.
    reader = next(filter(None, (getattr(config, name, None) for name in ("encoder", "text_config"))), config)
    reader = getattr(reader, "text_config", None) or reader
    count = next(filter(None, (getattr(reader, name, None) for name in _POSITIONS)), 0)
    unused = 2 if "roberta" in getattr(reader, "model_type", "") else 0  # its positions start after the padding's
    return int(max(0, count - unused))


def batches(lengths: Mapping[T, int], most_tokens: int) -> list[list[T]]:
    """Groups inputs of like length, so that no batch of several has more tokens than that with its padding."""
    found: list[list[T]] = []
    for one in sorted(lengths, key=lengths.__getitem__):
        if not found or (len(found[-1]) + 1) * lengths[one] > most_tokens:
            found.append([])
        found[-1].append(one)
    return found


def first_line(error: BaseException) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:200]


def _is_whole(snapshot: Path) -> bool:
    """Tells a finished download from one that was interrupted, or that took only some of the files."""
    weights = {file.name for pattern in _WEIGHTS for file in snapshot.glob(pattern)}
    shards = {
        shard
        for index in snapshot.glob("*.index.json")
        for shard in json.loads(index.read_bytes())["weight_map"].values()
    }
    has_weights = bool(weights & {"model.safetensors", "pytorch_model.bin"}) or (bool(shards) and shards <= weights)
    return has_weights and any(any(snapshot.glob(pattern)) for pattern in _VOCABULARIES)


@cache
def _hub_files(name: str) -> dict[str, int]:
    """Returns the size of each file that the model needs. Repositories hold the same weights in several formats."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, model_info

    try:
        listed = model_info(name, files_metadata=True, timeout=_SECONDS_TO_ANSWER).siblings or []
        sizes = {file.rfilename: file.size for file in listed if "/" not in file.rfilename}
        weights = next((pattern for pattern in _WEIGHTS if any(fnmatch(file, pattern) for file in sizes)), _WEIGHTS[0])
        return {
            file: size or get_hf_file_metadata(hf_hub_url(name, file), timeout=_SECONDS_TO_ANSWER).size or 0
            for file, size in sizes.items()
            if any(fnmatch(file, pattern) for pattern in (weights, *_VOCABULARIES, *_SETTINGS))
        }
    except Exception as error:  # the hub's client has many kinds, from several libraries
        raise not_given(name, error) from error


def not_given(name: str, error: Exception) -> UnavailableError:
    from huggingface_hub.errors import GatedRepoError

    if isinstance(error, GatedRepoError) or isinstance(error.__cause__, GatedRepoError):
        return UnavailableError(
            f"The model {name} is gated. Accept its terms on its page of the Hugging Face hub, "
            "and log in with `hf auth login`, or set HF_TOKEN."
        )
    return UnavailableError(
        f"The model {name} is not on this machine, and the Hugging Face hub did not give it ({first_line(error)}). "
        "Check the name and the network, or copy the model to a folder and name that folder in the settings file."
    )


@cache
def _hash(files: tuple[tuple[Path, int], ...]) -> str:
    whole = hashlib.sha256()
    for file, _ in files:
        with file.open("rb") as stream:
            whole.update(hashlib.file_digest(stream, "sha256").digest())
    return whole.hexdigest()
