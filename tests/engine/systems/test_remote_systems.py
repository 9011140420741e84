"""A paper leaves the machine only for a system that the user named, and nothing else goes with it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import engine
from engine.pipeline.draft import Draft
from engine.runs.pasted_papers import keep
from engine.text import Text


@pytest.fixture
def server(chat_server, configure):
    configure(f'[systems.chat]\nkind = "openai"\nurl = "{chat_server.url}"\nmodel = "small"\nkey_variable = "MY_KEY"')
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MY_KEY", "my-own-key")
        yield chat_server


def test_a_run_of_every_system_sends_nothing_and_says_how_to(db, server, caplog):
    assert not engine.run("awkward", "title", jobs=1, db=db).problems
    assert (server.requests, "chat" in engine.report("awkward", "title", db=db).index) == ([], False)
    assert "only for a system that you name: chat" in caplog.text
    engine.run("awkward", "title", "chat", jobs=1, db=db)
    assert len(server.requests) == 1


def test_summarising_or_keeping_one_paper_sends_nothing(db, server, cli, jsonl, awkward):
    assert "you name: chat" in cli("summarize", jsonl(awkward), "--task=title").stderr
    keep(engine.read(jsonl({"id": "a", "title": "Doses", "abstract": "Doses were safe."}))[0], "kept", {}, db)
    assert server.requests == []


def test_a_draft_is_sent_once_however_many_ask_and_again_only_if_its_source_is_corrected(server, jsonl):
    (paper,) = engine.read(jsonl({"id": "a", "title": "Rats", "abstract": "Doses were safe."}))
    draft = Draft(paper, {"chat"})
    with ThreadPoolExecutor(3) as tabs:
        list(tabs.map(lambda _: draft.summarise("title", slow=99), range(3)))
    retitled = draft.corrected(replace(paper, title=Text.of("Doses were safe.")))
    results = {system.name: result for system, result in retitled.summarise("title", slow=99)}
    assert (len(server.requests), results["chat"].scores["rouge1"].value) == (1, 1)
    draft.corrected(replace(paper, abstract=Text.of("Doses were fatal."))).summarise("title", slow=99)
    assert len(server.requests) == 2


@pytest.mark.parametrize("authorization", ["Authorization", "authorization"])
def test_what_the_environment_holds_for_openai_goes_to_no_other_server(server, monkeypatch, authorization):
    for name in ("ORG_ID", "PROJECT_ID", "API_KEY", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", "secret")
    headers = f"X-Team: secret\n{authorization}: Bearer secret\naccept: secret\nUser-Agent: secret"
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", headers)
    engine.summarize("Doses were safe. Rats grew.", "chat")
    ((_, sent, _),) = server.requests
    assert "secret" not in str(sent)
    assert (sent.get_all("Authorization"), sent["Content-Type"]) == (["Bearer my-own-key"], "application/json")
