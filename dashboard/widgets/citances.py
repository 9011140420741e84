"""Citances beside the paper that they cite. This side turns a cited paper into what citances.js draws."""

from collections.abc import Sequence
from dataclasses import asdict

from dashboard.routes.sheets import drawn
from dashboard.widgets import embedded, url
from engine.citances.cited_papers import CitedPaper
from engine.hashing import digest
from engine.linker.relevance import doubts
from engine.readers.clscisumm.facets import FACETS


def pick_model(models: Sequence[str]) -> str:
    return url.choice("Model", "model", models, width=130) if models else ""


def show(cited: CitedPaper, model: str, database: str | None = None) -> None:
    """`model` ranks and shades. Without `database`, the paper is not stored, and so its links cannot be corrected."""
    whole = cited.whole
    doubted = doubts(whole, cited.paper.citances)
    citances = [
        {
            "stored": citance_id,
            "name": citance.id,
            "text": citance.text,
            "from": citance.citing_paper,
            "doubt": doubted[position],
            "gold": [asdict(answer) for answer in citance.answers],
            "links": {
                name: {"id": own[position].id, **asdict(own[position].link)}
                for name, own in cited.links.items()
                if position in own
            },
        }
        for position, (citance, citance_id) in enumerate(zip(cited.paper.citances, cited.citance_ids, strict=True))
    ]
    paper = {
        "name": cited.paper.id,
        "title": cited.paper.title.content,
        "text": drawn(whole),
        "citances": citances,
        "model": model,
        "facets": FACETS,
        "database": database,
    }

    identity = digest([url.value("dataset"), cited.paper.id, [one.text for one in cited.paper.citances]])
    embedded.mount("citances/citances", "citances", {"paper": paper, "key": digest(paper), "id": identity})
