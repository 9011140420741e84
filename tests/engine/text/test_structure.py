import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text import Text
from engine.text.structure import structure_of
from engine.text.thoughts import without_thoughts

CASES = Path(__file__).parents[2] / "cases/chat"


def stated(summary):
    text = summary if isinstance(summary, Text) else Text.of_summary(summary)
    return [one.text for one in structure_of(text).statements]


@pytest.mark.parametrize("name", ["headings", "same_facts", "check_preamble"])
def test_the_same_facts_are_the_same_statements_in_any_layout(name):
    found = [stated(json.loads(line)["summary"]) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]
    assert len(found[0]) == 1 + (name == "same_facts")
    assert found == [found[0]] * len(found)


@pytest.mark.parametrize(
    "summary",
    [
        "**Yield fell.** Birds left.",
        "### 1. Key findings\nYield fell.\n\n---\nBirds left.",
        "Yield fell.Birds left.",
        "• Yield fell\n  ◦ Birds left",
        "## Yield fell\n1) *Birds* left.",
        "Effects on pear trees\nYield fell. Birds left.",
        "Results\n=======\nYield fell.\r\n\r\n__Side effects observed__\r\nBirds left.",
        "```markdown\nTL;DR: Yield fell.\n```\n> Birds left.",
        "### 🔍 What the study found\n✅ Yield fell.\n- **Wildlife:** Birds left.",
        "Okay, here’s a summary of the text: Yield fell.\nThe authors also found the following:\n- Birds left.",
        "RESULTS: Yield fell. **Conclusion.** Birds left.\n\nWould you like me to shorten it?\n(Word count: 4)",
        "introduction: .\nmethods: : Yield fell.\n**Results:** —\nBirds left.",
        "Here's the summary — Yield fell.\n- **Finding 2:** `Birds` left.\nWould you like me to:\n1. Cut it?",
        "Sure, here it is:\nYield fell. Birds left.\n\nIf you want, I can also provide:\n- **A title**\n- A tweet",
        "Let's dive in. Here are three things to know:\nYield fell. Birds left. Do you have any other questions?",
        "Based on the paper you provided, the key findings are:\n- Yield fell.\n- Birds left.\nHappy to go deeper!",
        "Yield fell. Birds left. Let me know if you'd like me to show that in a table. Would you like to know more?",
        "1. **Effects on pears**\n   - Yield fell.\n2. **Effects on wildlife**\n- Birds left.",
        "1. **Effects on pears**\n\nYield fell.\n\n2. Key findings\n\nBirds left.",
        "<think>The user wants a summary. Hm</think>Yield fell. [Birds](https://example.org/birds) left.",
    ],
)
def test_headings_marks_chatter_and_thoughts_are_no_statements(summary):
    assert stated(summary) == ["Yield fell.", "Birds left."]


@pytest.mark.parametrize(
    "heading",
    [
        "Coffee prevents dementia",
        "Statins Lower Cholesterol",
        "Drug X cured all patients",
        "Smoking linked to cancer",
        "30% less inflammation",
        "No effect on survival",
        "THE TREATMENT WORKS",
        "Sleep Loss Contributes to Obesity",
        "Smoking Kills",
        "Drug X superior to placebo",
        "Mortality 3x higher in men",
        "When given early, it cured cancers",
        "WHO guidelines reduced mortality",
    ],
)
@pytest.mark.parametrize("form", ["## {}", "**{}**", "### 2. {}"])
def test_a_heading_that_makes_a_claim_is_a_statement(heading, form):
    assert stated(f"{form.format(heading)}\nYield fell.") == [f"{heading}.", "Yield fell."]


@pytest.mark.parametrize(
    "heading",
    [
        "Effects of Drug X in Mice with Induced Colitis",
        "A Randomized Controlled Trial",
        "Type 2 diabetes management",
        "Risks, Benefits and Costs",
        "Patients receiving drug X",
        "Does coffee help?",
        "Why it matters",
        "Things You Should Know",
        "Benefits vs. Risks",
        "Lower limb injuries",
        "What was done, and what was found",
    ],
)
def test_a_heading_that_names_a_topic_is_none(heading):
    assert stated(f"## {heading}\nYield fell.") == ["Yield fell."]


@pytest.mark.parametrize(
    "sentence",
    [
        "HLA-B*57:01 and CYP2D6*4 cost $5 and $6, at 5~10 mg.",
        "> 50% of the mice died.",
        "# patients were randomised .",
        "Both $a^*$ and $b^*$ rose, as did snake_case_names.",
        "Here we show that the results hold.",
        "Here is a summary of a study which found that coffee cures cancer.",
        "This abstract is about a study of selenium.",
        "If you have diabetes, talk to your doctor.",
        "No significant results.",
        "Coffee and dementia: a cohort study",
        "In 24 mice, drug X had three effects:",
        "It ran on Node.js and E.coli.",
        "The study included five participants.",
        "The authors found three major problems.",
        "Short follow-up.",
        "As an AI system, AlphaFold predicts structures.",
        "Here are the results of a trial in which aspirin halved mortality.",
        "If you take aspirin, your risk of bleeding doubles, so I'd talk to a doctor.",
    ],
)
def test_what_only_looks_like_layout_stays_whole(sentence):
    assert stated(f"Yield fell.\n{sentence}") == ["Yield fell.", sentence]


@pytest.mark.parametrize(
    "label",
    [
        "**Drug X:** reduced pain.",
        "**In men:** Pain fell.",
        "**Drug X works:** Pain fell.",
        "**Drug X:** Pain fell by 30%.",
        "**Placebo group:** Mortality was 5%.",
        "Women: Mortality was 20%.",
        "**Sample size:** 60.",
    ],
)
def test_a_label_that_the_sentence_needs_is_kept(label):
    assert stated(f"- {label}") == [label.replace("*", "")]


def test_labels_are_kept_where_only_they_and_the_numbers_differ():
    items = ["Aspirin: Mortality was 5%.", "Warfarin: Mortality was 20%.", "Safety: Bleeding was rare."]
    assert stated("\n".join(f"- {item}" for item in items)) == [*items[:2], "Bleeding was rare."]


@pytest.mark.parametrize(
    ("summary", "claims"),
    [
        (
            "Pain fell.\n\n- **Higher mortality**\n- **More cancer**",
            ["Pain fell.", "Higher mortality.", "More cancer."],
        ),
        ("- **Gout**\n- **More cancer**\n\nPain fell.", ["Gout.", "More cancer.", "Pain fell."]),
        ("**Sample size:** 60\nPain fell.", ["Sample size: 60", "Pain fell."]),
        ("**Limitations:** Short follow-up.\nPain fell.", ["Short follow-up.", "Pain fell."]),
        ("## Limitations\n- Short follow-up\n- Small sample", ["Short follow-up.", "Small sample."]),
        ("Drug X reduced:\n- pain\n- swelling", ["Drug X reduced: pain.", "Drug X reduced: swelling."]),
        ("## Side effects\n- Nausea\n- Two mice died\n\nGout", ["Side effects: Nausea.", "Two mice died.", "Gout"]),
        ("- Side effects:\n  - nausea\n- ten days", ["Side effects: nausea.", "ten days."]),
        ("| Arm | Deaths |\n|---|---|\n| Drug X | 5% |", ["For Drug X, Deaths was 5%."]),
    ],
)
def test_an_item_or_a_row_is_checked_with_the_words_that_lead_it(summary, claims):
    assert [one.claim for one in structure_of(Text.of_summary(summary)).statements] == claims


def test_plain_text_keeps_the_words_that_lead_a_list():
    text = Text.of_summary("## Results\n**Drug X reduced:**\n- pain")
    marks = structure_of(text).plain(text).marks
    shown = [one for at, one in enumerate(text.content) if not any(start <= at < end for start, end in marks)]
    assert "".join(shown).split() == ["Drug", "X", "reduced:", "pain"]


def test_a_title_is_a_statement_however_it_is_set():
    for title in ("# Pears in shade", "**Title:** Pears in shade", "Sure! Here is a title:\n\n**Pears in shade**"):
        assert stated(title) == ["Pears in shade"]
    assert stated("Sure! Here is a summary:\n## Results") == []


def test_sentences_that_were_stored_or_given_earlier_keep_their_numbers():
    earlier = Text.of_lines("### 1. Key findings\nYield fell.\n---\n- Birds left.")
    listed = Text.from_sentences(["## Key findings", "Yield fell.", "- Birds left."])
    assert [one.sentence for one in structure_of(earlier).statements] == [2, 4]
    assert [earlier.content[slice(*mark)] for mark in structure_of(earlier).marks] == ["### ", "- "]
    assert stated(earlier) == stated(listed) == ["Yield fell.", "Birds left."]


PIECES = [
    "*",
    "**",
    "_",
    "# ",
    "- ",
    "1. ",
    "\n",
    "\r\n",
    " ",
    "\t",
    "\\",
    "|",
    "> ",
    "---",
    ": ",
    ". ",
    "🧪",
    "$",
    "[",
    "]",
]
PIECES += ["Results", "Yield fell", "x", "</think>", "<think>", "\xa0", "(https://a.b)", "Sure", "\x0c", "\u2029"]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_every_character_of_a_statement_is_where_its_offset_says(content):
    for text in (Text.of_summary(content), Text.of_lines(content)):
        structure = structure_of(text)
        assert len(structure.prose.spans) == len(structure.statements)
        for one in structure.statements:
            start, end = text.spans[one.sentence]
            assert one.claim
            assert start <= one.offsets[0] <= one.offsets[-1] < end
            assert "".join(content[at] for at in one.offsets).split() == one.text[: len(one.offsets)].split()


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_no_word_is_lost_from_the_sentences_or_hidden_as_a_mark(content):
    text = Text.of_summary(content)
    assert "".join(text.sentences).count("Yield") == content.count("Yield")
    assert not any("Yield" in content[start:end] for start, end in structure_of(text).marks)


@pytest.mark.parametrize(
    ("written", "answer"),
    [
        ("<think>Hm.</think>\n\nA title", "A title"),
        ("Hm, the template opened this.</think>A title", "A title"),
        ("<thought>Hm.</thought>A title", "A title"),
        ("<|channel>thought\nHm.<channel|>A title<turn|>", "A title"),
        ("<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>A title", "A title"),
        ("<|channel|>analysis<|message|>Hm.<|end|>A title", "A title"),
        ("analysisWe need a title.assistantfinalA title", "A title"),
        ("A title<think>Was that right?</think>", "A title"),
        ("A title<reasoning>Was that right?</reasoning>", "A title"),
        ("A title<seed:think>Was that right?</seed:think>", "A title"),
        ("<unused94>thought\nHm.<unused95>A title", "A title"),
        ("<think>I think so </think> a title", "a title"),
        ("<think>Hm.</think>It opens with a <think> tag.", "It opens with a <think> tag."),
        ("<think>Hm, never closed", ""),
        ("<|channel|>analysis<|message|>Hm, never closed", ""),
        (" analysis of the final thought <b> ", " analysis of the final thought <b> "),
    ],
)
def test_thoughts_are_left_out(written, answer):
    assert without_thoughts(written) == answer


@pytest.mark.parametrize(
    "marks", ["a <think> tag", "<think> and </think> tags", "`<think>` and `</think>`", "<think>...</think> blocks"]
)
def test_a_summary_may_speak_of_the_marks(marks):
    summary = f"The model reasons in {marks}. Accuracy rose."
    assert without_thoughts(summary) == summary
    assert stated(summary)[1:] == ["Accuracy rose."]
