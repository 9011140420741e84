import pytest

import engine


@pytest.mark.outside
def test_a_real_server_answers_two_prompts_and_its_cuts_and_counts_are_kept(
    db, real_chat_server, configure, monkeypatch
):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    configure(
        '[systems.small]\nkind = "openai"\nurl = "{url}"\nmodel = "{model}"\n'.format(**real_chat_server)
        + 'max_tokens = 8\nsource_words = 40\nsystem_prompt = "You summarise papers."\n'
        + 'prompts = {short = "Summarise: {source}", bullets = "List the findings: {source}"}'
    )
    outcome = engine.run("plos", "title", "small", db=db)
    assert (outcome.stored, outcome.problems) == (8, [])
    board = engine.report("plos", "title", systems=["small/short", "small/bullets"], usage=True, db=db)
    assert board[["cut_sources", "cut_answers", "usage_completion_tokens"]].to_numpy().tolist() == [[4, 4, 32]] * 2
    assert board["usage_prompt_tokens"].between(4 * 50, 4 * 120).all()
    assert board["overlap"].gt(0).all()
