"""A study's figures: each system's means, tests between systems, and how the automatic metrics follow people."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from db import studies
from engine.arrays import Floats
from engine.errors import UserError
from engine.labels.agreement import Agreement, agreement
from engine.labels.judgements import Judgement
from engine.labels.measures import SHARE
from engine.labels.question_agreement import QuestionAgreement, question_agreement
from engine.labels.questions import Value, turned
from engine.metrics.columns import Column, column
from engine.metrics.scoring import AGAINST_REFERENCE, ROUGES
from engine.names import REFERENCE
from engine.reports.correlations import expected_sign, scored
from engine.reports.cuts import Cuts, load_cuts
from engine.reports.results import widen
from engine.statistics.correlation import correlation
from engine.statistics.intervals import interval
from engine.statistics.prediction import Prediction
from engine.statistics.resampling import bootstrap, ratio
from engine.statistics.significance import holm, paired_p
from engine.statistics.ties import differences
from engine.store.connection import Location, connect
from engine.studies.adjudication import Case, cases_of
from engine.studies.measures import BEST, COUNTS, POOLED, Measure, by_paper, headline_measures, type_measures
from engine.studies.population import METRIC, other_scores, predictions
from engine.studies.quality import Quality, rater_quality
from engine.studies.questionnaire import Asked
from engine.studies.responses import OPEN, SKIPPED
from engine.studies.status import load_status
from engine.studies.study import Study, StudyPaper
from engine.studies.work import Work, load_work
from engine.writers.subject import Subject


class Estimate(NamedTuple):
    value: float
    low: float | None
    high: float | None
    n: int  # papers


class Difference(NamedTuple):
    measure: Measure
    first: str
    second: str
    value: float
    p: float  # after Holm's correction over the measure's pairs
    n: int


class Correlation(NamedTuple):
    metric: Measure
    measure: Measure
    over_summaries: float | None
    over_systems: float | None
    n: int  # summaries
    undefined: tuple[str, str]  # why each of the two is None, if it is
    expected_sign: int | None  # that of a metric which sides with people; None if neither way is better


Estimates = dict[str, dict[str, Estimate]]  # by system and by the measure's key; one with no papers is left out


class Preference(NamedTuple):
    """How often raters preferred the first system's summary, the second's, or neither."""

    question: str
    first: str
    second: str
    wins: int
    ties: int
    losses: int


@dataclass(frozen=True)
class Report:
    study: Study
    subject: Subject
    counts: dict[str, int]  # see `_counts`
    measures: list[Measure]
    types: list[Measure]
    metrics: list[Measure]
    signatures: dict[str, str]
    estimates: Estimates
    settled: Estimates  # empty while nothing is settled
    settled_differently: dict[str, int]  # how many summaries, by the names under which the owner settled them
    predictions: dict[str, dict[str, Prediction]]  # by system and measure; empty unless the metric has scored them
    differences: list[Difference]
    preferences: list[Preference]
    correlations: list[Correlation]
    agreement: Agreement
    questions: QuestionAgreement
    raters: list[Quality]
    cuts: dict[str, Cuts]  # by system, on the papers that count


def study_report(study: Study, db: Location = None) -> Report:
    """Computes every figure from the papers that a rater finished. The study's seed fixes all resampling."""
    work = load_work(study, db)
    if not work.counted:
        left_out = " who is not left out" if study.design.left_out else ""
        raise UserError(f"Nobody{left_out} has finished a paper of {study.name} yet, so there is nothing to report.")
    with connect(db) as connection:
        automatic, signatures = widen(pd.DataFrame(studies.scores_of(connection, study.id)))
        others = other_scores(connection, study, work.papers, signatures[METRIC]) if METRIC in signatures else {}
        cuts = load_cuts(connection, {item.run_id for item in work.papers[0].items})
    measures, seed = headline_measures(study), study.design.seed
    columns = {name: column(name, signature) for name, signature in signatures.items() if automatic[name].notna().any()}
    metrics = {Measure(f"metric:{name}", one.title, ".3f"): one for name, one in columns.items()}
    known = {one.key: one for one in (*measures, *type_measures(study))}
    known |= {f"metric:{name}": Measure(name, name, limits=SHARE) for name in ROUGES}
    human = by_paper(work)
    scores = scores_by_paper(automatic, work.papers).reindex(human.index)
    # ROUGE stands beside people's scores on the very papers that they reviewed.
    beside = scores[[f"metric:{name}" for name in ROUGES[:3]]].where(human.notna().any(axis=1), axis=0)
    cases = cases_of(work)
    conflicts = Counter(" and ".join(one.annotator for one in case.owners) for case in cases if case.owners_differ)
    counts = _counts(work, cases)
    after = by_paper(work, settled=True).drop(columns=BEST.key, errors="ignore") if counts["settled"] else None
    return Report(
        study,
        work.subject,
        counts,
        measures,
        type_measures(study),
        list(metrics),
        signatures,
        _estimates(human.join(beside), known, seed),
        {} if after is None else _estimates(after, known, seed),
        dict(conflicts),
        predictions(human, scores[f"metric:{METRIC}"], others, measures) if others else {},
        [one for measure in measures for one in _differences(human[measure.key], measure, seed)],
        _preferences(work),
        [
            _correlation(scores[metric.key], human[measure.key], metric, described, measure)
            for metric, described in metrics.items()
            for measure in measures
        ],
        agreement(work.verdicts(work.counted), study.taxonomy, seed),
        question_agreement(study.design.all_questions, _judgements(work), seed),
        rater_quality(work, load_status(study, db).raters),
        _cuts(work, cuts),
    )


def _cuts(work: Work, by_summary: Mapping[int, Cuts]) -> dict[str, Cuts]:
    summary_ids = defaultdict(set)
    for item in (item for response in work.counted for item in response.paper.items):
        summary_ids[item.system].add(item.id)
    return {system: Cuts.among(own, by_summary) for system, own in summary_ids.items()}


def _counts(work: Work, cases: Sequence[Case]) -> dict[str, int]:
    """Counts raters; summaries `done` and `settled`; and raters' papers: done, `skipped` and `unfinished`."""
    counted = work.counted
    uncounted = Counter(one.state for one in work.by_raters if not one.covers_every_summary)
    judged = {one.paper.id for one in counted}
    return {
        "raters": len({one.annotator for one in counted}),
        "done": sum(len(one.paper.judged) for one in counted),
        "skipped": uncounted[SKIPPED],
        "settled": sum(
            any(one.done or one.answers for one in case.owners) for case in cases if case.paper.id in judged
        ),
        "papers_done": len(counted),
        "unfinished": uncounted[OPEN],
    }


def _judgements(work: Work) -> Iterator[Judgement]:
    """Yields the counted answers. A preference is seen from its first system by name, whatever the stored ids are."""
    for response in work.counted:
        paper = response.paper
        systems = {item.id: item.system for item in paper.judged}
        for asked in (one for one in response.asked if one in response.answers):
            value, first, second = response.answers[asked], asked.summary_id, asked.other_id
            if second is not None and systems[second] < systems[first]:
                value, first, second = turned(value), second, first
            unit = (first, asked.sentence, second)
            yield Judgement(asked.question, value, response.annotator, paper.id, *unit, paper.name)


def _preferences(work: Work) -> list[Preference]:
    """Counts answers for each pair of systems. Two that wrote the same tie, once for each rater."""
    questions = [name for name, one in work.study.design.all_questions.items() if one.kind == "preference"]
    tallies: defaultdict[tuple[str, str, str], Counter[Value]] = defaultdict(Counter)
    for response, question in product(work.counted, questions):
        for first, second in combinations(response.paper.items, 2):
            low, high = sorted([first.judged_id, second.judged_id])
            value = "tie" if low == high else response.answers.get(Asked(question, low, None, high))
            if value is not None:
                tallies[question, first.system, second.system][value if low == first.judged_id else turned(value)] += 1
    return [Preference(*names, own["first"], own["tie"], own["second"]) for names, own in sorted(tallies.items())]


def scores_by_paper(automatic: pd.DataFrame, papers: Sequence[StudyPaper]) -> pd.DataFrame:
    items = {(item.system, paper.name): item.id for paper in papers for item in paper.items}
    scores = automatic.reindex(list(items.values()))
    scores.index = pd.MultiIndex.from_tuples(list(items))
    # The reference's score against itself means nothing.
    scores.loc[[system == REFERENCE for system, _ in items], list(AGAINST_REFERENCE)] = float("nan")
    return scores.add_prefix("metric:")


def _estimates(frame: pd.DataFrame, measures: Mapping[str, Measure], seed: int) -> Estimates:
    found: Estimates = {}
    for system, rows in frame.groupby("system"):
        defined = {key: rows[key].dropna().to_numpy(float) for key in rows}
        errors, words = (defined.pop(key) for key in COUNTS)
        found[str(system)] = {key: _estimate(own, measures[key]) for key, own in defined.items() if len(own)}
        if words.sum():
            found[str(system)][POOLED.key] = _pooled(100 * errors, words, seed)
    return found


def _pooled(errors: Floats, words: Floats, seed: int) -> Estimate:
    low, high, _ = bootstrap(lambda weights: ratio(weights @ errors, weights @ words), len(words), seed)
    return Estimate(float(errors.sum() / words.sum()), low, high, len(words))


def _estimate(values: Floats, measure: Measure) -> Estimate:
    low, high = interval(values, measure.limits, measure.yes_or_no) or (None, None)
    return Estimate(float(values.mean()), low, high, len(values))


def _differences(values: pd.Series, measure: Measure, seed: int) -> list[Difference]:
    wide = {str(system): own.to_numpy(float) for system, own in values.unstack("system").items()}
    gaps = {(first, second): differences(wide[first], wide[second]) for first, second in combinations(wide, 2)}
    shared = {pair: own[~np.isnan(own)] for pair, own in gaps.items() if not np.isnan(own).all()}
    corrected = holm([paired_p(own[:, None], seed)[0] for own in shared.values()])
    return [
        Difference(measure, first, second, float(own.mean()), p, len(own))
        for ((first, second), own), p in zip(shared.items(), corrected, strict=True)
    ]


def _correlation(
    automatic: pd.Series, human: pd.Series, metric: Measure, described: Column, measure: Measure
) -> Correlation:
    both = scored(automatic, human)
    pooled, means = (correlation(both, level, with_interval=False) for level in ("pooled", "system"))
    reasons, sign = (pooled.undefined, means.undefined), expected_sign(described, measure)
    return Correlation(metric, measure, pooled.kendall, means.kendall, len(both.human), reasons, sign)
