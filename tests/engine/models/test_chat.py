import asyncio
import json
import socket
import threading
import time
from email.utils import formatdate

import pytest

import engine
from engine.errors import ServerError, UnavailableError, UserError
from engine.models import chat
from engine.models.chat_requests import DEFAULTS, Request
from engine.models.refusals import refusal
from engine.models.replies import Reply, Usage, json_in
from engine.models.throttle import Throttle

JSON = {"Content-Type": "application/json"}
OLLAMA = {"system_fingerprint": "fp_ollama"}


def error(status, message, **more):
    return status, JSON, json.dumps({"error": {"message": message, **more}}).encode()


@pytest.fixture
def ask(chat_server, request):
    # What is learnt of a model lasts as long as the process, and a port can come round again.
    settings = DEFAULTS | {"url": chat_server.url, "model": request.node.name, "retries": 1}
    return lambda prompt="Summarise.", **own: chat.ask(
        Request("test", settings | own, prompt, lambda reply: reply.text)
    )


@pytest.mark.parametrize(
    "content",
    [
        "<think>Hm.</think>\nA title",
        "<thought>Hm.</thought>A title",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>A title<|return|>",
        "Hm, the template opened this.\n</think>\n\nA title",
        [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "A "}, {"type": "text", "text": "title"}],
    ],
)
def test_thoughts_are_no_part_of_the_answer(chat_server, ask, content):
    chat_server.will(content)
    assert ask() == "A title"


@pytest.mark.parametrize(
    ("reply", "settings", "cause"),
    [
        (("Half a", "content_filter"), {}, "content filter"),
        ((None, "stop", {"refusal": "I cannot help."}), {}, "refused: I cannot help."),
        (([{"type": "refusal", "refusal": "No."}],), {}, "refused: No."),
        (("<think>Hm", "length"), {}, "while thinking"),
        (("", "length", {"reasoning": "Hm"}), {}, "while thinking"),
        (("Hm, so the user wants", "length"), {"reasoning": True}, "while thinking"),
    ],
)
def test_a_reply_that_is_no_answer_fails_this_paper_with_its_cause(chat_server, ask, reply, settings, cause):
    chat_server.will(*reply)
    with pytest.raises(UserError, match=cause) as raised:
        ask(**settings)
    assert not isinstance(raised.value, UnavailableError)


def test_an_error_inside_a_200_is_quoted_and_a_passing_one_retried(chat_server, ask):
    chat_server.first = [error(200, "busy", code=502)]
    assert ask() == "Doses were safe."
    chat_server.first = [(200, JSON, json.dumps({"error": "no credit left"}).encode())]
    with pytest.raises(ServerError, match="no credit left"):
        ask()


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_read_as_seconds_or_as_a_date(as_date):
    wait = formatdate(time.time() + 300, usegmt=True) if as_date else "300"
    assert refusal("url", 429, "", {"retry-after": wait}).wait == pytest.approx(300, abs=60 if as_date else 0)


def test_a_wait_of_hours_is_left_to_the_user(chat_server, ask):
    chat_server.first = [(429, {"Retry-After": 7200}, b"")]
    with pytest.raises(UnavailableError, match=r"wait 2\.0 hours"):
        ask()
    assert ask() == "Doses were safe."


@pytest.mark.parametrize(("words", "read"), [(6000, 2048), (3800, 4096)])
def test_a_prompt_that_ollama_cut_is_a_failure_and_other_servers_counts_are_believed(chat_server, ask, words, read):
    chat_server.will("A title", usage={"prompt_tokens": read}, **OLLAMA)
    with pytest.raises(UserError, match="cut the prompt"):
        ask("protein " * words)
    chat_server.will("A title", usage={"prompt_tokens": words + 20}, **OLLAMA)
    chat_server.will("A title", usage={"prompt_tokens": read})
    assert [ask("protein " * words), ask("protein " * words)] == ["A title"] * 2


def test_a_server_that_ignores_max_completion_tokens_is_given_max_tokens(chat_server, ask):
    chat_server.will("Too long", usage={"completion_tokens": 900})
    assert [ask(reasoning=True, max_tokens=512) for _ in range(2)] == ["Doses were safe."] * 2
    assert [body.get("max_tokens") for body in chat_server.bodies()] == [None, 512, 512]


def test_a_model_that_refuses_max_tokens_and_a_temperature_is_asked_without_a_setting(chat_server, ask, caplog):
    chat_server.first = [
        error(400, "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        error(400, "Unsupported value: 'temperature' does not support 0 with this model."),
    ]
    assert [ask(max_tokens=99, retries=0) for _ in range(2)] == ["Doses were safe."] * 2
    assert [body.keys() - {"model", "messages"} for body in chat_server.bodies()[2:]] == [{"max_completion_tokens"}] * 2
    assert "takes no temperature" in caplog.text


def test_a_temperature_that_was_chosen_is_never_dropped(chat_server, ask):
    chat_server.first = [error(400, "Unsupported value: 'temperature' does not support 0.7 with this model.")]
    with pytest.raises(UnavailableError, match="temperature"):
        ask(temperature=0.7)


def test_by_default_the_whole_paper_is_sent_and_the_answer_has_no_limit(chat_server, configure):
    configure(f'[systems.chat]\nkind = "openai"\nurl = "{chat_server.url}"\nmodel = "small"')
    engine.summarize("Plums fell early. " * 3000 + "Pears grew last.", "chat")
    (body,) = chat_server.bodies()
    assert body["messages"][0]["content"].endswith("Pears grew last.")
    assert body.keys() == {"model", "messages", "temperature"}


@pytest.mark.parametrize(
    ("status", "said", "cause"),
    [
        (403, "Your chosen model requires moderation and your input was flagged", "flagged this paper"),
        (400, "This model's maximum context length is 8192 tokens.", "too long.*source_words"),
        (400, "request (9000 tokens) exceeds the available context size (4096 tokens)", "too long.*source_words"),
        (429, "Request too large for this model on tokens per min", "too long.*source_words"),
        (413, "", "too long.*source_words"),
        (400, "max_tokens is too large: 100000. It supports at most 16384.", "at most 16384.$"),
    ],
)
def test_a_refusal_of_one_paper_is_that_papers_fault_and_is_not_retried(chat_server, ask, status, said, cause):
    chat_server.first = [error(status, said)]
    with pytest.raises(UserError, match=cause) as raised:
        ask()
    assert (type(raised.value), len(chat_server.requests)) == (UserError, 1)


@pytest.mark.parametrize(("status", "code"), [(403, "invalid_api_key"), (401, "flagged"), (429, "insufficient_quota")])
def test_a_refusal_of_the_key_or_the_account_holds_for_every_paper(chat_server, ask, status, code):
    chat_server.first = [error(status, "No.", code=code)]
    with pytest.raises(UnavailableError):
        ask()


def test_timeout_ends_a_server_that_trickles_spaces(ask):
    def trickle():
        with listener.accept()[0] as connection, pytest.raises(OSError):
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 9999999\r\n\r\n")
            while True:
                connection.sendall(b" ")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=trickle, daemon=True).start()
        with pytest.raises(ServerError, match=r"no answer in 0\.5 s"):
            ask(url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=0.5, retries=0)


def test_the_throttle_halves_once_for_requests_sent_together_and_recovers():
    async def admitted(throttle):
        inside = 0

        async def hold():
            nonlocal inside
            async with throttle.turn():
                inside += 1
                await asyncio.Future()

        tasks = [asyncio.create_task(hold()) for _ in range(20)]
        for _ in range(100):
            await asyncio.sleep(0)
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        return inside

    async def counts():
        throttle, sent_at = Throttle(8), time.monotonic()
        found = [await admitted(throttle)]
        for _ in range(3):
            throttle.slow_down(sent_at, 0)
        found.append(await admitted(throttle))
        for _ in range(100):
            throttle.speed_up()
        return [*found, await admitted(throttle)]

    assert asyncio.run(counts()) == [8, 4, 8]


def test_json_is_found_among_prose():
    reply = Reply('As {asked}:\n```json\n{"score": 2, "more": {"score": 5}}\n```', Usage())
    assert json_in(reply)["score"] == 2
