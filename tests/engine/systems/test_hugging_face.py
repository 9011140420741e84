"""Small random models of each family, whose calls to `generate` are watched."""

import pytest

import engine
from engine.models.hub import stated_window

SMALL = {"vocab_size": 8, "d_model": 8, "encoder_layers": 1, "decoder_layers": 1, "encoder_ffn_dim": 8}
SMALL |= {"decoder_ffn_dim": 8, "encoder_attention_heads": 1, "decoder_attention_heads": 1}
WORDS = ["<s>", "<pad>", "</s>", "<unk>", "Pears", "grew.", "<n>", "Plums"]


@pytest.fixture
def summarised(tmp_path, configure, monkeypatch, papers):
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    def summarise(kind, shape, generation=(), task="abstract", written=None, settings=None):
        model = transformers.AutoModelForSeq2SeqLM.from_config(transformers.AutoConfig.for_model(kind, **shape))
        model.generation_config.update(suppress_tokens=[0, 1, 3], forced_bos_token_id=4, **dict(generation))
        model.save_pretrained(tmp_path / kind)
        words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "<unk>"))
        words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        special = {"bos_token": "<s>", "pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=words, model_max_length=500 if kind == "t5" else 10**9, **special
        ).save_pretrained(tmp_path / kind)
        generate, calls = transformers.GenerationMixin.generate, []

        def watched(self, given, **options):
            calls.append({"tokens": given.shape[1], **options})
            output = generate(self, given, **options, sequence_bias=[[[2], 100.0]])  # it ends as soon as it may
            return output if written is None else output.new_tensor([written])

        configure(f'[systems.own]\nkind = "transformers"\nmodel = "{kind}"\nmax_tokens = 40')
        with monkeypatch.context() as patch:
            patch.setattr(transformers.GenerationMixin, "generate", watched)
            return engine.summarize(papers[0], "own", task=task, settings=settings), calls[0]

    return summarise


def test_pegasuss_line_mark_becomes_a_line_break(summarised):
    summary, _ = summarised(
        "pegasus", SMALL | {"max_position_embeddings": 64, "forced_eos_token_id": 2}, written=[1, 4, 5, 6, 7, 5, 2]
    )
    assert summary.text.sentences == ["Pears grew.", "Plums grew."]


def test_led_reads_up_to_its_own_limit_with_global_attention_on_the_first_token(summarised):
    _, call = summarised("led", SMALL | {"max_encoder_position_embeddings": 1200, "attention_window": 4})
    assert call["tokens"] == 1200
    assert call["global_attention_mask"].nonzero().tolist() == [[0, 0]]


def test_t5_decodes_with_its_own_settings_for_summaries(summarised):
    own = {"summarization": {"num_beams": 3, "min_length": 9, "max_length": 200, "prefix": "summarize: "}}
    shape = {"vocab_size": 8, "d_model": 8, "d_kv": 8, "d_ff": 8, "num_layers": 1, "num_heads": 1}
    summary, call = summarised(
        "t5", shape | {"task_specific_params": own, "decoder_start_token_id": 1, "eos_token_id": 2}
    )
    assert call["num_beams"] == 3
    assert len(summary.text.content.split()) == 8


@pytest.mark.parametrize(("task", "words"), [("title", 1), ("abstract", 29)])
def test_barts_least_length_holds_for_abstracts_and_not_for_titles(summarised, task, words):
    summary, _ = summarised("bart", SMALL | {"max_position_embeddings": 64}, {"min_length": 30}, task)
    assert len(summary.text.content.split()) == words


def test_a_limit_is_found_in_a_nested_configuration():
    from types import SimpleNamespace

    import transformers

    tokenizer = SimpleNamespace(model_max_length=10**30)
    parts = [transformers.RobertaConfig(max_position_embeddings=514), transformers.BertConfig()]
    assert stated_window(tokenizer, transformers.EncoderDecoderConfig.from_encoder_decoder_configs(*parts)) == 512
    assert stated_window(tokenizer, transformers.Gemma3Config(text_config={"max_position_embeddings": 4000})) == 4000


def test_source_tokens_raises_t5s_limit_but_not_past_a_models_positions(summarised):
    t5 = {"vocab_size": 8, "d_model": 8, "d_kv": 8, "d_ff": 8, "num_layers": 1, "num_heads": 1}
    t5 |= {"decoder_start_token_id": 1, "eos_token_id": 2}
    read = [summarised("t5", t5, settings=own)[1]["tokens"] for own in ({}, {"source_tokens": 900})]
    assert read == [500, 900]
    assert (
        summarised("bart", SMALL | {"max_position_embeddings": 64}, settings={"source_tokens": 900})[1]["tokens"] == 64
    )


@pytest.mark.parametrize(
    ("prompt", "written"),
    [
        ("Go", "<|channel> thought Hm <channel|> Pears grew. <eos>"),
        ("Go <|channel> thought", "Hm <channel|> Pears grew. <eos>"),
        ("Go <|channel> thought <channel|>", "Pears grew. <eos>"),
        ("Go <|start|>", "<|channel|> analysis <|message|> Hm <|end|> <|channel|> final <|message|> Pears grew. <eos>"),
    ],
)
def test_thoughts_between_special_tokens_are_no_part_of_the_answer(prompt, written):
    from types import SimpleNamespace

    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    from engine.models.generation import answer_in

    vocabulary = dict.fromkeys(f"{prompt} {written}".split())
    words = Tokenizer(models.WordLevel({word: n for n, word in enumerate(vocabulary)}, "Go"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    words.add_special_tokens([word for word in vocabulary if word.startswith("<")])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words)
    config = SimpleNamespace(is_encoder_decoder=False, model_type="chat")
    assert answer_in(tokenizer, config, tokenizer.encode(prompt), tokenizer.encode(written)) == "Pears grew."


def test_a_gated_models_message_says_to_log_in(monkeypatch):
    from types import SimpleNamespace

    from huggingface_hub.errors import GatedRepoError

    from engine.models import hub

    def gated(*_, **__):
        raise GatedRepoError("401 Client Error.", response=SimpleNamespace(headers={}, request=None))

    monkeypatch.setattr("huggingface_hub.model_info", gated)
    with pytest.raises(engine.UserError, match=r"is gated.*hf auth login"):
        hub.fetch("some/gated-model")


def test_auto_finds_apples_gpu_where_there_is_no_other(monkeypatch):
    from engine.models.devices import choose_device, choose_own_device

    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    assert [choose_device().type, choose_own_device("auto").type, choose_own_device("mps").type] == [
        "mps",
        "cpu",
        "mps",
    ]


@pytest.mark.outside
@pytest.mark.parametrize("model", ["google-t5/t5-small", "HuggingFaceTB/SmolLM2-135M-Instruct"])
def test_a_run_batches_papers_in_this_process_and_writes_what_each_gets_alone(
    db, papers, configure, monkeypatch, model
):
    import transformers

    configure(f'[systems.hub]\nkind = "transformers"\nmodel = "{model}"\nmax_tokens = 12')
    alone = [engine.summarize(paper, "hub", "title") for paper in papers]
    generate, sizes = transformers.GenerationMixin.generate, []

    def watched(self, given, **options):
        sizes.append(len(given))
        return generate(self, given, **options)

    monkeypatch.setattr(transformers.GenerationMixin, "generate", watched)
    assert engine.run("plos", "title", "hub", jobs=2, db=db).stored == 4
    stored = list(engine.export_outputs("plos", "title", "hub", db=db))
    assert sizes == [4]
    assert [(one["text"], one["answer_cut"]) for one in stored] == [(s.text.content, s.answer_cut) for s in alone]
    assert [one["usage"]["completion_tokens"] for one in stored] == [s.usage.completion_tokens for s in alone]
