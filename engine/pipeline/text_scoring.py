"""Scores one text against others, with no database."""

import logging
from collections.abc import Sequence

from engine.config import Settings
from engine.errors import UserError
from engine.metrics.registry import DEFAULT
from engine.pipeline.measuring import plan_metrics
from engine.text import Text
from engine.text.thoughts import without_thoughts

log = logging.getLogger(__name__)


def score_text(
    summary: str | Text,
    reference: str | Text | Sequence[str | Text] | None = None,
    *,
    source: str | Text | None = None,
    metrics: str | Sequence[str] | None = None,
    settings: Settings | None = None,
    device: str = "auto",
) -> dict[str, float | None]:
    """Returns a summary's scores by metric, as an imported summary would get them. An undefined score is None.

    `reference` is one text or a list of several. With no `metrics`, it computes those of `run` that the texts given
    allow. `settings` go to the metrics, as in {"references": "mean"}.

        score_text("Moss grew.", "Ivy grew.")["rouge1"]  # 0.5
    """
    listed = [reference] if isinstance(reference, str | Text) else list(reference or ())
    references = [one if isinstance(one, Text) else Text.of(_string(one)) for one in listed]
    summary = summary if isinstance(summary, Text) else Text.of_summary(without_thoughts(_string(summary)))
    source = source if isinstance(source, Text) else Text.of(_string(source or ""))
    absent = {name for name, given in (("reference", references), ("source", source)) if not given}
    names = (
        [metrics] if isinstance(metrics, str) else metrics or [m.name for m in DEFAULT if absent.isdisjoint(m.needs)]
    )
    scores = {}
    for plan in plan_metrics(names, settings or {}, device, _refuse):
        if needed := absent.intersection(plan.metric.needs):
            raise UserError(f"{plan.metric.name} needs a {' and a '.join(sorted(needed))}.")
        score = plan.metric.score(summary, source, references, plan.settings, device)
        if score.note:
            log.warning("%s: %s", plan.metric.name, score.note)
        scores[plan.metric.name] = score.value
    return scores


def _string(text: object) -> str:
    if not isinstance(text, str):
        raise UserError(f"A text is a string or a Text, not {type(text).__name__}.")
    return text


def _refuse(problem: str) -> None:
    raise UserError(problem)
