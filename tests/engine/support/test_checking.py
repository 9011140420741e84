import json

import pytest

import engine
from engine.errors import UnavailableError, UserError
from engine.metrics.columns import column
from engine.metrics.registry import metric_named
from engine.models import hub
from engine.suggestions import suggest
from engine.support import model_choice
from engine.support.checking import check_summary
from engine.support.entailment import EntailmentChecker
from engine.support.results import Support
from engine.text import Text

SOURCE = "Obesity is common. We gave metformin to 48 rats for 12 weeks. Their weight fell by 10%. No rat died."
LABELS = {"0": "entailment", "1": "neutral", "2": "contradiction"}


@pytest.fixture
def small(small_entailment_model):
    return {"model": small_entailment_model}


@pytest.fixture
def folder_with(tmp_path):
    """Makes a model's folder that has labels and no weights."""

    def make(labels):
        (tmp_path / "model").mkdir()
        (tmp_path / "model" / "config.json").write_text(json.dumps({"model_type": "bert", "id2label": labels}))
        return str(tmp_path / "model")

    return make


@pytest.mark.outside
def test_each_sentence_gets_its_verdict_and_its_evidence(small):
    sentences = ["Rats were given metformin.", "The weight of the rats rose.", "The rats enjoyed cheese."]
    summary = f"🧪 {' '.join(sentences)}"
    checked = engine.check(summary, SOURCE, settings=small)
    assert [claim.verdict for claim in checked.sentences] == ["supported", "contradicted", "unsupported"]
    assert [summary[claim.start : claim.end] for claim in checked.sentences] == sentences
    assert checked.sentences[1].evidence[0] == "Their weight fell by 10%."
    assert checked.support == pytest.approx(sum(claim.support for claim in checked.sentences) / 3)


@pytest.mark.outside
def test_a_sentence_scores_the_same_whatever_it_is_batched_with(small):
    claim = "The rats lost weight."
    alone = engine.check([claim], SOURCE, settings=small)
    among = engine.check(["Metformin, a drug, was given to many rats for weeks on end.", claim], SOURCE, settings=small)
    assert among.sentences[1].support == pytest.approx(alone.support, abs=1e-4)


@pytest.mark.outside
def test_a_fault_past_the_models_window_is_found(small):
    sentence = "We gave metformin to 48 rats for 12 weeks, " * 50 + "and the weight of the rats rose by 10%."
    checked = engine.check([sentence], SOURCE, settings=small)
    assert checked.sentences[0].verdict == "contradicted"
    assert "checked in parts" in checked.notes[0]


@pytest.mark.outside
def test_evidence_is_found_in_another_script(small):
    checked = engine.check("体重上升。", "我们给48只大鼠服用二甲双胍。体重下降。", settings=small)
    assert checked.sentences[0].evidence[0] == "体重下降。"


@pytest.mark.outside
def test_the_model_finds_what_the_rules_miss_and_marks_the_words(small):
    summary = Text.of("We gave metformin to 48 penguins for 12 weeks.")
    source = Text.of(SOURCE.replace("48 rats", "48 farmers"))
    found = suggest(summary, source, engine.check(summary, source, settings=small))
    assert [(summary.content[one.start : one.end], one.evidence) for one in found] == [("penguins", 1)]
    assert "The model finds" in found[0].reason


@pytest.mark.outside
def test_weights_that_the_folder_lacks_are_never_made_up(small, tmp_path):
    from safetensors.numpy import save_file

    for file in hub.fetch(small["model"]).iterdir():
        if file.suffix != ".safetensors":
            (tmp_path / file.name).symlink_to(file)
    save_file({}, tmp_path / "model.safetensors", metadata={"format": "pt"})
    with pytest.raises(UnavailableError, match="has no weights for classifier"):
        engine.check("Rats were treated.", SOURCE, settings={"model": str(tmp_path)})


def test_copied_sentences_and_empty_summaries_need_no_model_call(folder_with):
    unloadable = {"model": folder_with(LABELS)}
    checked = engine.check("no rat died . Obesity is common. ***", SOURCE, settings=unloadable)
    assert [(claim.support, claim.evidence) for claim in checked.sentences[:1]] == [(1, ("No rat died.",))]
    assert checked.support == 1
    empty = engine.check(" ", SOURCE, settings=unloadable)
    assert (empty.support, empty.notes) == (0, ["The summary is empty, or states nothing, so its support is 0."])


def test_headings_bullets_and_bold_type_do_not_change_a_summarys_support(chat_checker):
    server = chat_checker(lambda claim: {"verdict": "supported" if claim == "Rats lost weight." else "unsupported"})
    summary = "## Results\n**Key findings:**\n1. No rat died.\n- Rats **lost weight**."
    checked = engine.check(summary, SOURCE, settings=server.settings)
    assert [(claim.text, claim.copied) for claim in checked.sentences] == [
        ("No rat died.", True),
        ("Rats **lost weight**.", False),
    ]
    assert checked.support == 1


@pytest.mark.parametrize("labels", [{}, {"0": "NEGATIVE", "1": "POSITIVE"}, {"0": "LABEL_0", "1": "LABEL_1"}])
def test_a_folder_with_another_kind_of_model_is_refused(folder_with, labels):
    with pytest.raises(UnavailableError, match="holds no entailment model"):
        engine.check("Rats were treated.", SOURCE, settings={"model": folder_with(labels)})


def test_an_empty_folder_and_an_empty_source_are_refused(tmp_path, folder_with):
    with pytest.raises(UnavailableError, match=r"no config\.json"):
        engine.check("Rats were treated.", SOURCE, settings={"model": str(tmp_path)})
    with pytest.raises(UserError, match="source is empty"):
        engine.check("Rats were treated.", "", settings={"model": folder_with(LABELS)})


def test_with_no_network_and_no_model_the_command_says_what_to_do(cli, jsonl, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "nothing"))
    done = cli("check", jsonl({"source": SOURCE, "summary": "Rats were treated."}), "--json", status=2)
    assert model_choice.DEFAULT_MODEL in done.stderr and "copy the model to a folder" in done.stderr
    assert done.stdout == ""


def test_no_other_model_is_fetched_when_the_default_cannot_be(monkeypatch):
    asked = []

    def fetch(name):
        asked.append(name)
        raise UnavailableError("not given")

    monkeypatch.setattr(hub, "fetch", fetch)
    with pytest.raises(UnavailableError, match="not given"):
        engine.check("No rat died.", SOURCE)
    assert asked == [model_choice.DEFAULT_MODEL]


@pytest.mark.parametrize(("summary", "source"), [("Вес вырос.", SOURCE), ("Weight rose.", "Вес крыс снизился.")])
def test_an_english_model_gives_no_verdict_on_another_script(summary, source, tmp_path):
    with pytest.raises(engine.UserError, match="multilingual"):
        check_summary(Text.of(summary), Text.of(source), EntailmentChecker(model_choice.DEFAULT_MODEL, tmp_path))


def test_the_signature_follows_the_models_files(folder_with, tmp_path):
    metric = metric_named("support")
    settings = metric.settings({"model": folder_with(LABELS)})
    before = metric.signature(settings)
    (tmp_path / "model" / "model.safetensors").write_text("other weights")
    assert before.startswith("support|model:model|weights:") and metric.signature(settings) != before


def test_a_chat_models_invented_quotes_are_dropped_and_counted(chat_checker):
    quotes = ["their  WEIGHT fell", "The rats grew fat.", 7]
    server = chat_checker(lambda claim: {"verdict": "Contradicted", "quotes": quotes, "reason": "It fell."})
    metric = metric_named("support")
    settings = metric.settings(server.settings)
    summary, source = Text.of("No rat died. The rats grew."), Text.of(SOURCE)
    score = metric.score(summary, source, [], settings)
    _, claim = Support.from_stored(json.loads(json.dumps(score.details)), summary, source).sentences
    assert (claim.verdict, claim.evidence, claim.reason) == ("contradicted", ("Their weight fell by 10%.",), "It fell.")
    assert (score.value, score.details["dropped_quotes"], len(server.requests)) == (0.5, 2, 1)
    assert column("support", metric.signature(settings)).by_model


@pytest.mark.parametrize("answer", ["I think so.", {"verdict": "maybe"}, {"quotes": []}])
def test_a_chat_answer_that_cannot_be_parsed_is_a_failure(chat_checker, answer):
    with pytest.raises(UserError, match="its answer"):
        engine.check("The rats grew.", SOURCE, settings=chat_checker(lambda claim: answer).settings)


def test_check_keeps_ids_and_gives_a_failed_input_a_line_with_no_score(cli, jsonl, chat_checker, configure):
    answers = {"The rats grew.": {"verdict": "contradicted", "quotes": ["weight fell"]}, "Rats ate.": "Perhaps."}
    configure(chat_checker(answers.get).toml)
    pairs = [{"id": number, "source": Text.of(SOURCE).sentences, "summary": one} for number, one in enumerate(answers)]
    path = jsonl(*pairs, {"id": "last", "summary": "No source."})
    good, *failed = map(json.loads, cli("check", path, "--json", status=1).stdout.splitlines())
    (sentence,) = good["sentences"]
    assert (good["id"], good["support"], good["model"]) == (0, 0, "the chat model judge-1")
    assert (sentence["start"], sentence["end"], sentence["evidence"]) == (0, 14, ["Their weight fell by 10%."])
    assert [(line["id"], line["support"], "error" in line) for line in failed] == [
        (1, None, True),
        ("last", None, True),
    ]


def test_suggest_asks_the_model_only_when_told_to(cli, jsonl, chat_checker, configure):
    server = chat_checker(lambda claim: {"verdict": "supported"})
    configure(server.toml)
    path = jsonl({"id": "a", "source": SOURCE, "summary": "Metformin was given to 84 rats."})
    assert len(json.loads(cli("suggest", path, "--json").stdout)["suggestions"]) == 1
    assert not server.requests
    assert json.loads(cli("suggest", path, "--json", "--model").stdout) == {"id": "a", "suggestions": []}


def test_scoring_by_a_chat_checker_needs_a_server_and_counts_dropped_quotes_once(db, chat_checker, configure, caplog):
    server = chat_checker(lambda claim: {"verdict": "supported", "quotes": ["made up"]})
    configure(server.toml)
    assert metric_named("support").needs == ("source", "server")
    engine.score("awkward", "abstract", "support", "lead", db=db)
    said = [message for message in caplog.messages if "quotes" in message]
    assert said == [f"support: quotes dropped because they are not in the text: {len(server.requests)}."]
