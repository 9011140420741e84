"""The options that several commands share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, get_args

from typer import Option

from engine.errors import UserError
from sumscope import terminal


def _use_config(path: Path | None) -> None:
    """Through the environment, the file reaches worker processes and the dashboard too."""
    if path:
        os.environ["SUMSCOPE_CONFIG"] = str(path.expanduser().resolve())


def _be_verbose(wanted: bool) -> None:
    if wanted:
        terminal.be_verbose()


Verbose = Annotated[
    bool, Option("--verbose", callback=_be_verbose, expose_value=False, help="Show the traceback of whatever fails.")
]
Db = Annotated[str | None, Option(metavar="PATH_OR_URL", help="The database.  [default: $SUMSCOPE_DB or sumscope.db]")]
Config = Annotated[
    Path | None, Option(callback=_use_config, metavar="FILE", help="The settings file, with your own systems.")
]
Dataset = Annotated[str, Option(help="The dataset's name.")]
Task = Annotated[
    str, Option(help="abstract (from the body), title (from the abstract), or a task of the dataset's own.")
]
Systems = Annotated[list[str] | None, Option("--system", help="Repeat it for several.  [default: all]")]
SystemsToRun = Annotated[
    list[str] | None, Option("--system", help="Repeat it for several.  [default: all that run on this machine]")
]
Sentences = Annotated[int | None, Option(min=1, help="At most this many sentences.")]
Words = Annotated[int | None, Option(min=1, help="At most this many words, in whole sentences.")]
Set = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="A setting, for each system that takes it.")
]
Split = Annotated[str | None, Option(help="Only the papers of this split.")]
Where = Annotated[
    list[str] | None,
    Option(
        metavar="FIELD=VALUE",
        help="Only the papers that match, by metadata, source_length or reference_novelty. "
        "It also takes !=, <, <=, >, >= and LOW..HIGH. Repeat it for several.",
    ),
]
Sample = Annotated[int | None, Option(min=1, help="Only this many papers, drawn at random.")]
Seed = Annotated[int, Option(help="The seed of the sample.")]
Jobs = Annotated[int | None, Option(min=1, help="How many processes.  [default: one a core]")]
Device = Annotated[str, Option(help="Where neural systems run: auto, cpu, cuda, cuda:N or mps.")]
Runs = Annotated[
    list[str] | None, Option("--run", help="This run, in place of its system's usual one. Repeat it for several.")
]
Json = Annotated[bool, Option("--json", help="Write JSON Lines.")]
Out = Annotated[
    Path | None,
    Option(metavar="FILE", help="Write to this file, in the format of its extension.  [default: standard output]"),
]
_ReportFormat = Literal["table", "json", "csv", "markdown", "latex", "booktabs"]
REPORT_FORMATS = get_args(_ReportFormat)
ReportFormat = Annotated[
    _ReportFormat | None,
    Option("--format", help="booktabs is for a paper to \\input.  [default: by --out's extension, else table]"),
]
Figures = Annotated[Path | None, Option(metavar="DIR", help="Also write figures here, as PDF and SVG.")]
AskAgain = Annotated[
    bool, Option("--ask-again", help="Ask chat servers anew, though their replies are stored. The old results stay.")
]
Estimate = Annotated[
    bool, Option("--dry-run", help="Say what would be sent to chat servers and what would be stored, and stop.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would be stored, and store nothing.")]

# The formats that an extension can mean, of which a command takes the first that it has.
_EXTENSIONS = {
    ".json": ("json",),
    ".jsonl": ("jsonl", "json"),
    ".csv": ("csv",),
    ".xlsx": ("csv",),  # `terminal.write` makes a spreadsheet of its rows
    ".md": ("markdown",),
    ".markdown": ("markdown",),
    ".tex": ("latex",),
}


def format_of(given: str | None, out: Path | None, formats: Sequence[str]) -> str:
    """Returns the format that was given, else the one that `out`'s extension means, else the first of `formats`."""
    meant = _EXTENSIONS.get(out.suffix.lower(), ()) if out else ()
    return given or next((name for name in meant if name in formats), formats[0])


def settings_from(pairs: list[str] | None) -> dict[str, str]:
    settings = {}
    for pair in pairs or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise UserError(f"--set takes KEY=VALUE, not {pair!r}.")
        settings[key.strip()] = value
    return settings
