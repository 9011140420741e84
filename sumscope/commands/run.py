"""run"""

from typing import Annotated

import typer

from sumscope import options, terminal


def run(
    dataset: options.Dataset,
    task: options.Task,
    systems: options.SystemsToRun = None,
    sentences: options.Sentences = None,
    words: options.Words = None,
    settings: options.Set = None,
    split: options.Split = None,
    where: options.Where = None,
    sample: options.Sample = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    device: options.Device = "auto",
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    ask_again: options.AskAgain = False,
    dry_run: options.Estimate = False,
    db: options.Db = None,
    config: options.Config = None,
) -> None:
    """Summarise, align, score and store what is missing."""
    from engine.runs import dataset_run

    with terminal.progress("Summarising") as progress:
        outcome = dataset_run.run(
            dataset,
            task,
            systems,
            sentences=sentences,
            words=words,
            settings=options.settings_from(settings),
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
    terminal.conclude(outcome, "Summaries", dry_run)
