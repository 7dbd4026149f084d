import math

import pytest

import soulread
from soulread.agents.language_model import played_policy
from soulread.commands.tabulate import bootstrap_ci95
from soulread.core.errors import SoulreadError
from soulread.core.params import param
from soulread.games.exact import exploitability
from soulread.llm.chat import Token
from soulread.training.goe_llm.config import LanguageModelConfig
from soulread.training.goe_llm.tables import briefings, probability_table
from soulread.training.goe_llm.tabulate import tabulate_model
from soulread.training.goe_llm.tabulate_chat import action_chances


def tokens(*texts, at, alternatives):
    logs = {text: math.log(chance) for text, chance in alternatives.items()}
    return [Token(text, -0.1, logs if index == at else {text: -0.1}) for index, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (
            tokens(
                "<answer>",
                "[",
                "bet",
                "]",
                at=2,
                alternatives={"bet": 0.5, "Bet": 0.1, "ch": 0.2, "call": 0.1},
            ),
            {"check": 0.2, "bet": 0.6},
        ),
        (
            tokens(
                "<answer>",
                "[b",
                "et]",
                at=1,
                alternatives={"[b": 0.6, "[check]": 0.3, "[better": 0.05, "[": 0.05},
            ),
            {"check": 0.3, "bet": 0.6},
        ),
        (tokens("I", " bet", at=1, alternatives={" bet": 1}), {"check": 0, "bet": 0}),
    ],
)
def test_alternatives_are_shared_among_the_legal_actions(reply, expected):
    assert action_chances(reply, ("check", "bet")) == pytest.approx(expected)


def test_the_interval_narrows_with_the_root_of_the_samples(kuhn):
    table = probability_table(
        [{"situation": s.key, **dict.fromkeys(s.legal, 0.5)} for s in kuhn.game.situations]
    )
    few, many = (bootstrap_ci95(kuhn.game, table, "sampled", samples) for samples in (100, 1600))
    assert few / many == pytest.approx(4, rel=0.25)


def test_a_local_model_that_never_answers_is_refused(tiny_model, tmp_path):
    for allow in (False, True):
        with pytest.raises(SoulreadError, match=r"cut off.*--max-reply-tokens from 3"):
            options = {"style": "bluff", "max_reply_tokens": 3, "allow_unanswered": allow}
            soulread.tabulate("kuhn_poker", tiny_model(), tmp_path / "p.json", **options)
    assert not (tmp_path / "p.json").exists()


def test_the_pipeline_records_such_a_model_as_invalid_and_as_exploitable_as_random_play(tiny_model, kuhn):
    limits = param("llm", LanguageModelConfig).model_copy(update={"max_reply_tokens": 3})
    table = tabulate_model(tiny_model(), kuhn.game, briefings({}, "none"), limits)
    policy, invalid = played_policy(kuhn.game, table, "sampled")
    assert (invalid == 1).all()
    assert exploitability(kuhn.game.form, policy) == pytest.approx(11 / 24)


@pytest.mark.slow
def test_a_real_server_that_cuts_replies_off_is_not_scored(chat_server, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (model, url), out = chat_server, tmp_path / "p.json"
    options = {"url": url, "max_reply_tokens": 4, "concurrency": 2}
    with pytest.raises(SoulreadError, match="gives no log-probabilities"):
        soulread.tabulate("kuhn_poker", model, out, allow_unanswered=True, **options)
    with pytest.raises(SoulreadError, match="cut off"):  # Four tokens cannot hold an answer.
        soulread.tabulate("kuhn_poker", model, out, samples=2, **options)
    assert not out.exists()
