"""Checks summaries against their sources without storing anything."""

import logging
from collections.abc import Sequence

from engine.config import Settings
from engine.errors import UserError
from engine.metrics.registry import metric_named
from engine.metrics.support import SupportMetric
from engine.support.checking import Checker, check_summary
from engine.support.results import Support
from engine.text import Text
from engine.text.limits import check_pair

log = logging.getLogger(__name__)


def check(
    summary: str | Sequence[str] | Text,
    source: str | Sequence[str] | Text,
    *,
    settings: Settings | None = None,
    device: str = "auto",
) -> Support:
    """Finds the evidence for each sentence of a summary, and says whether the source supports it.

    Args:
        summary: A string, a list of sentences, or a `Text`.
        source: The same, such as a paper's `body`.
        settings: Those of the metric `support`, such as `{"model": "a hub id or a folder"}`. The model is downloaded
            on first use.
        device: Where the model runs: auto, cpu, cuda, cuda:N or mps.

    Returns:
        An object with `support`, from 0 to 1, and `sentences`. Each sentence has its `text`, `start` and `end`,
        its `support`, a `verdict` (supported, unsupported or contradicted), and `evidence`, best first.

    Example:
        >>> checked = check("Weight rose.", "We gave metformin to 48 rats. Their weight fell.")
        >>> checked.sentences[0].verdict, checked.sentences[0].evidence[0]
        ('contradicted', 'Their weight fell.')
    """
    written, given = (one.content if isinstance(one, Text) else str(one) for one in (summary, source))
    check_pair(written, given, whose="The")
    texts = _text(summary, "summary"), _text(source, "source")
    checked = check_summary(*texts, support_checker(settings, device))
    for note in checked.notes:
        log.warning("%s", note)
    return checked


def support_metric() -> SupportMetric:
    """Returns the metric `support`, with what the settings file says about it."""
    metric = metric_named("support")
    assert isinstance(metric, SupportMetric)  # the registry lets no other kind take a shipped name
    return metric


def support_checker(settings: Settings | None = None, device: str = "auto") -> Checker:
    metric = support_metric()
    return metric.checker(metric.settings(settings or {}), device)


def _text(given: str | Sequence[str] | Text, name: str) -> Text:
    if isinstance(given, Text):
        return given
    if isinstance(given, str):
        return Text.of_summary(given) if name == "summary" else Text.of(given)
    if not isinstance(given, Sequence) or not all(isinstance(sentence, str) for sentence in given):
        raise UserError(f"The {name} must be a string, a list of sentences, or a Text such as a paper's body.")
    return Text.from_sentences(given)
