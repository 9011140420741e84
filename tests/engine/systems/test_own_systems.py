import json
import socket

import pytest

import engine
from engine.models import hub

PLUG_IN = """
def last(source, count=1):
    print("thinking")
    return range(len(source.sentences))[-count:]

def fussy(source):
    if "rats" in source.content:
        raise ValueError("no rats")
    return "Fine."
"""
KEY = "key-that-must-stay-secret"
CHAT_TEMPLATE = (
    "{% for turn in messages %}{{ turn.role }}: {{ turn.content }}{% endfor %}"
    "{% if add_generation_prompt %} assistant: This paper{% endif %}"
)


def completion(text):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
    return 200, {"Content-Type": "application/json"}, json.dumps({"choices": [choice]}).encode()


@pytest.fixture
def chat(http_server, configure, monkeypatch):
    server = http_server(lambda body: completion("Doses were safe."))
    monkeypatch.setenv("CHAT_KEY", KEY)
    entry = f'kind = "openai"\nurl = "{server.url}/v1"\nmodel = "small"\nkey_variable = "CHAT_KEY"\nretries = 1'
    configure(f"[systems.chat]\n{entry}")
    return server


def test_a_function_is_a_system_of_every_command(cli, configure, tmp_path):
    (tmp_path / "mine.py").write_text(PLUG_IN)
    configure('[systems.last]\nkind = "function"\nfunction = "mine.py:last"\ncount = 2')
    assert json.loads(cli("systems", "--json").stdout.splitlines()[-1])["ready"]
    output = json.loads(cli("summarize", "-", "--system", "last", "--json", stdin="One. Two. Three.").stdout)
    assert (output["text"], output["selected"]) == ("Two. Three.", [1, 2])


def test_a_function_that_raises_or_is_missing_fails_alone(db, configure, tmp_path):
    (tmp_path / "mine.py").write_text(PLUG_IN)
    configure(
        "\n".join(
            f'[systems.{name}]\nkind = "function"\nfunction = "mine.py:{name}"' for name in ("fussy", "gone", "last")
        )
    )
    outcome = engine.run("awkward", "abstract", ["fussy", "gone", "last"], db=db)
    assert outcome.stored == 1
    assert "has no function gone" in outcome.problems[0]
    assert "ValueError: no rats (mine.py, line 8)" in outcome.problems[1]


def test_a_server_gets_the_paper_and_the_key_which_is_never_stored(db, chat):
    assert engine.run("awkward", "abstract", "chat", db=db).stored == 1
    ((path, headers, body),) = chat.requests
    assert (path, headers["Authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert "All doses were safe." in json.loads(body)["messages"][0]["content"]
    assert next(engine.export_outputs("awkward", "abstract", "chat", db=db))["text"] == "Doses were safe."
    assert KEY.encode() not in db.read_bytes()


def test_a_rate_limit_is_waited_out(papers, chat):
    chat.first = [(429, {"Retry-After": "0.01"}, b"{}")]
    assert engine.summarize(papers[0], "chat").text.content == "Doses were safe."


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (completion(""), "answered nothing"),
        ((401, {}, KEY.encode()), "refused the key"),
        ((400, {}, f"too long for {KEY}".encode()), "too long for [key]"),
        ((200, {}, b"<html>"), "did not answer with a chat completion"),
    ],
)
def test_a_failure_is_named_and_a_later_run_fills_the_gap(db, chat, answer, cause):
    chat.first = [answer]
    (problem,) = engine.run("plos", "title", "chat", db=db).problems
    assert cause in problem
    assert KEY not in problem
    again = engine.run("plos", "title", "chat", db=db)
    assert (again.stored, again.already_stored, again.problems) == (1, 3, [])


def test_a_silent_server_times_out(papers, chat):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings = {"url": f"http://127.0.0.1:{silent.getsockname()[1]}", "timeout": 0.1, "retries": 0}
        with pytest.raises(engine.UserError, match="no answer in"):
            engine.summarize(papers[0], "chat", settings=settings)


def test_a_long_paper_is_cut_or_preselected_and_that_is_reported(papers, chat):
    cut = engine.summarize(papers[0], "chat", settings={"source_words": 100})
    assert len(papers[0].body.content[: cut.read_until].split()) == 100
    assert (
        "chosen by lexrank"
        in engine.summarize(papers[0], "chat", settings={"source_words": 100, "selector": "lexrank"}).note
    )


@pytest.mark.outside
def test_a_hugging_face_model_summarises_what_it_can_read(papers, configure):
    configure(
        '[systems.hub]\nkind = "transformers"\nmodel = "google-t5/t5-small"\nmax_tokens = 24\nsource_tokens = 200'
    )
    summary = engine.summarize(papers[0], "hub")
    assert 0 < summary.read_until < 1200
    assert len(set(summary.text.content.lower().split()) & set(papers[0].body.content.lower().split())) >= 5


@pytest.mark.outside
@pytest.mark.parametrize("template", [None, CHAT_TEMPLATE], ids=["plain", "chat"])
def test_a_model_with_no_encoder_answers_as_in_transformers_own_pipeline(papers, configure, tmp_path, template):
    from transformers import pipeline

    generate = pipeline("text-generation", str(hub.fetch("distilbert/distilgpt2")), device="cpu")
    generate.tokenizer.chat_template = template
    generate.save_pretrained(tmp_path / "decoder")
    configure('[systems.hub]\nkind = "transformers"\nmodel = "decoder"\nmax_tokens = 24\nsource_tokens = 200')
    summary = engine.summarize(papers[0], "hub", settings={"prompt": "Summarise: {source} In short:"})
    assert 0 < summary.read_until < 1200
    prompt = f"Summarise: {papers[0].body.content[: summary.read_until]} In short:"
    given = [{"role": "user", "content": prompt}] if template else prompt
    (expected,) = generate(given, max_new_tokens=24, do_sample=False, return_full_text=False)
    assert summary.text.content.split() == expected["generated_text"].split()


@pytest.mark.outside
def test_a_model_that_cannot_load_fails_alone(db, configure, tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/config.json").write_text("{")
    configure('[systems.hub]\nkind = "transformers"\nmodel = "broken"')
    outcome = engine.run("awkward", "title", ["hub", "ranker"], db=db)
    assert outcome.stored == 1
    assert "cannot be loaded" in outcome.problems[0]
