"""metrics and score"""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from sumscope import options, terminal


def metrics(as_json: options.Json = False, db: options.Db = None, config: options.Config = None) -> None:
    """List the metrics: which way is better, what each needs, and whether it is ready."""
    from engine.pipeline.measuring import list_metrics

    found = list_metrics()
    if as_json:
        terminal.write((json.dumps(asdict(metric), ensure_ascii=False) + "\n" for metric in found), None)
        return
    rows = [["metric", "better", "needs", "ready", "description"]]
    for metric in found:
        ready = "in every run" if metric.default else "yes" if metric.ready else "no"
        rows.append([metric.name, metric.better, ", ".join(metric.needs) or "–", ready, metric.description])
    problems = [f"\n{metric.name}: {metric.problem}\n" for metric in found if metric.problem]
    terminal.write([*terminal.columns(rows), *problems], None)


def score(
    dataset: options.Dataset,
    task: options.Task,
    names: Annotated[
        list[str], typer.Option("--metric", help="One that `sumscope metrics` lists. Repeat it for several.")
    ],
    systems: options.Systems = None,
    runs: options.Runs = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting, for each metric that takes it.")
    ] = None,
    split: options.Split = None,
    where: options.Where = None,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="How many processes.  [default: one a core, or one with a model]")
    ] = None,
    device: Annotated[str, typer.Option(help="Where models run: auto, cpu, cuda, cuda:N or mps.")] = "auto",
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Score on this Dask scheduler's workers.")
    ] = None,
    ask_again: options.AskAgain = False,
    dry_run: options.Estimate = False,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Add metrics to the stored summaries that lack them."""
    from engine.runs import scoring

    with terminal.progress("Scoring") as progress:
        outcome = scoring.score(
            dataset,
            task,
            names,
            systems,
            settings=options.settings_from(settings),
            runs=runs or (),
            split=split,
            where=where,
            sample=sample,
            seed=seed,
            jobs=jobs,
            device=device,
            cluster=cluster,
            ask_again=ask_again,
            dry_run=dry_run,
            db=db,
            progress=progress,
        )
    terminal.conclude(outcome, "Scores", dry_run)
