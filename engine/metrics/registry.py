"""Every metric, by name. The commands and the pages know no others."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from engine.config import config_path, configured
from engine.errors import UserError
from engine.metrics import extractiveness
from engine.metrics.base import Better, Metric, Statistic
from engine.metrics.bertscore import BertScore
from engine.metrics.function import FunctionMetric
from engine.metrics.judge import Judge
from engine.metrics.meteor import Meteor
from engine.metrics.overlap import overlap, repeat
from engine.metrics.readability import flesch_kincaid
from engine.metrics.rouge import RougeMetric
from engine.metrics.support import SupportMetric
from engine.names import check_name
from engine.text.tokens import count_tokens

_of_the_copying = partial(Statistic, definition="tok:words", needs=("source",), scores_reference=True)

# `run` gives every summary these.
DEFAULT: list[Metric] = [
    RougeMetric("rouge1", "ROUGE-1", "F1 of the words shared with the reference"),
    RougeMetric("rouge2", "ROUGE-2", "F1 of the word pairs shared with the reference"),
    RougeMetric("rougeL", "ROUGE-L", "F1 of the longest common subsequence"),
    RougeMetric("rougeLsum", "ROUGE-Lsum", "ROUGE-L, sentence by sentence"),
    Meteor("meteor", "METEOR", "Words, stems and synonyms shared with the reference, in order"),
    Statistic(
        "overlap",
        "Overlap",
        "The share of its content words that the source has",
        "distinct|tok:words|stop:en",
        lambda summary, source: overlap(summary.content, source.content),
        needs=("source",),
        form="share",
    ),
    Statistic(
        "repeat",
        "Repeat",
        "The share of a sentence's content words that the other sentences have",
        "distinct|tok:words|stop:en|of:statements",
        lambda summary, source: repeat(summary),
        form="share",
    ),
    Statistic(
        "tokens",
        "Tokens",
        "Its length in words and punctuation marks",
        "tok:words+punctuation",
        lambda summary, source: count_tokens(summary.content),
        form="count",
    ),
]

SHIPPED: list[Metric] = [
    *DEFAULT,
    BertScore("bertscore", "BERTScore", "F1 of its tokens' likeness to the reference's", needs=("reference", "model")),
    SupportMetric(
        "support",
        "Support",
        "How far the source supports its sentences, as a model reads them",
        needs=("source", "model"),
        scores_reference=True,
    ),
    *(
        _of_the_copying(
            f"novel{size}",
            f"Novel {size}-grams",
            f"The share of its distinct {size}-grams that the source lacks",
            definition="distinct|tok:words",
            compute=partial(extractiveness.novel_ngrams, size),
            form="share",
        )
        for size in (1, 2, 3)
    ),
    _of_the_copying(
        "coverage",
        "Coverage",
        "The share of its words in copied fragments",
        compute=extractiveness.coverage,
        form="share",
    ),
    _of_the_copying(
        "density", "Density", "The mean length of its copied fragments", compute=extractiveness.density, form="number"
    ),
    _of_the_copying(
        "compression",
        "Compression",
        "How many times longer the source is",
        compute=extractiveness.compression,
        form="number",
    ),
    Statistic(
        "flesch_kincaid",
        "Flesch-Kincaid",
        "The school grade that it takes to read",
        "grade|syllables:spelling|of:statements",
        flesch_kincaid,
        better="lower",
        form="number",
        scores_reference=True,
    ),
]

# What an entry of the settings file can be made from, besides a shipped metric.
_KINDS: dict[str, Metric] = {
    "function": FunctionMetric("function", "", "A Python function of your own", needs=("function",)),
    "openai": Judge("openai", "", "A chat model's judgement by a rubric", needs=("source", "server")),
}


def metrics() -> dict[str, Metric]:
    """Returns the shipped metrics, then the user's own. An entry under a shipped name changes that one's settings."""
    shipped = {metric.name: metric for metric in SHIPPED}
    return shipped | {name: _from_entry(name, entry, shipped) for name, entry in configured("metrics").items()}


def metric_named(name: str) -> Metric:
    known = metrics()
    if name not in known:
        raise UserError(f"There is no metric {name!r}. Choose from: {', '.join(known)}.")
    return known[name]


def _from_entry(name: str, entry: dict[str, Any], shipped: dict[str, Metric]) -> Metric:
    check_name("metric", name)
    heading, kind = f"{config_path()}: [metrics.{name}]", str(entry.pop("kind", name if name in shipped else ""))
    fixed = {metric.name for metric in DEFAULT}
    kinds = _KINDS | {one: metric for one, metric in shipped.items() if one not in fixed and metric.defaults()}
    if name in fixed or (name in shipped and kind != name) or "|" in name:
        raise UserError(f"{heading} has the name of a shipped metric, or a | in its name. Choose another.")
    if kind not in kinds:
        raise UserError(f"{heading} needs a kind, one of: {', '.join(kinds)}.")
    made_from = kinds[kind]
    better = entry.pop("better", "higher") if kind in _KINDS else made_from.better
    if better not in get_args(Better):
        raise UserError(f"{heading} has better = {better!r}. Choose from: {', '.join(get_args(Better))}.")
    description = str(entry.pop("description", made_from.description))
    preset = made_from.located(entry, config_path().resolve().parent)
    title = made_from.title if name in shipped else name
    if isinstance(made_from, SupportMetric) and preset.get("url"):
        made_from = replace(made_from, needs=("source", "server"))
    return replace(made_from, name=name, title=title, description=description, better=better, preset=preset)
