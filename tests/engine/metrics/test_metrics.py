import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.translate.meteor_score import meteor_score
from rouge_score.rouge_scorer import RougeScorer

import engine
from engine import Text
from engine.metrics.meteor import meteor
from engine.metrics.overlap import overlap, repeat
from engine.metrics.rouge import rouge
from engine.metrics.scoring import ROUGES, score
from engine.metrics.wordnet import wordnet
from engine.text.tokens import WORD, words

SCORER = RougeScorer(list(ROUGES), use_stemmer=True)
WORDS = st.sampled_from("the cell cells dying dies IL-1α IL-1β 2.5 İ of was . generously".split())
SENTENCES = st.lists(st.lists(WORDS, max_size=12).map(" ".join), max_size=4)


def check_rouge(summary, reference):
    theirs = SCORER.score("\n".join(reference), "\n".join(summary))
    for name, ours in rouge(summary, reference).items():
        assert ours == pytest.approx((theirs[name].fmeasure, theirs[name].precision, theirs[name].recall), abs=1e-9)


@given(SENTENCES, SENTENCES)
def test_rouge_equals_rouge_scores(summary, reference):
    check_rouge(summary, reference)


def test_rouge_equals_rouge_scores_on_real_papers(papers):
    for paper in papers:
        check_rouge(paper.body.sentences[:10], paper.abstract.sentences)


@pytest.mark.outside
def test_meteor_equals_nltks(papers):
    for paper in papers:
        summary, reference = " ".join(paper.body.sentences[:10]), paper.abstract.content
        theirs = meteor_score([words(reference)], words(summary), wordnet=wordnet())
        assert meteor(summary, [reference]) == pytest.approx(theirs, abs=1e-9)


def test_overlap_and_repeat_count_distinct_content_words():
    assert overlap("The pears, the pears and the plums.", "Pears grew.") == 1 / 2
    assert repeat(Text.of("Pears grew. Pears fell early.")) == pytest.approx((1 / 2 + 1 / 3) / 2)
    assert (overlap("Of the.", "Pears."), repeat(Text.of("Pears grew."))) == (None, None)


def test_the_best_of_several_references_counts_and_none_gives_no_score():
    summary = Text.of("Pears grew.")
    assert score(summary, summary, [Text.of("Plums fell."), summary])["rouge2"].value == 1
    assert score(summary, summary, [])["rouge1"].value is None


@pytest.mark.parametrize(
    "text",
    [
        "Η απόδοση έπεσε κατά 5%.",
        "Урожай упал на треть (IL-6).",
        "产量下降了三分之一。",
        "基于Transformer的文本摘要方法",
        "Transformer для текста",
        "उपज में गिरावट",
        "α",
    ],
)
def test_rouge_is_undefined_against_a_reference_that_it_cannot_read(text):
    scores = engine.score_text(text, text)
    assert [scores[name] for name in ROUGES] == [None] * 4
    assert engine.score_text(text, "Yield fell.")["rouge1"] == 0  # the wrong language is no way out of a mean
    for way in ("best", "mean"):
        assert engine.score_text("Yield fell.", [text, "Yield rose."], settings={"references": way})["rouge1"] == 0.5


@pytest.mark.parametrize("reference", ["Die Größe von IL-1β stieg früh.", "α/β/γ Größe", "Huangqi (黄芪) von Mäusen"])
def test_rouge_of_latin_text_with_accents_and_greek_letters_is_rouge_scores(reference):
    summary = "Die Größe von IL-1α fiel früh."
    theirs = SCORER.score(reference, summary)["rouge1"].fmeasure
    assert engine.score_text(summary, reference)["rouge1"] == pytest.approx(theirs)


@given(st.text("aZ09.,_- \n", max_size=20))
def test_ascii_text_has_the_words_that_the_rule_for_every_script_gives(text):
    assert words(text) == WORD.findall(text.lower())
