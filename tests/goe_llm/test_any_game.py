"""Prompts, rewards, labels and probabilities where actions are not poker's five words."""

import math

import pandas as pd
import pytest
import torch

from soulread.agents.language_model import played_policy, sample_replies
from soulread.core.params import param
from soulread.formats.populations import build_population
from soulread.games.game import load_game
from soulread.games.sequence_form import uniform_policy
from soulread.llm.chat import ChatError, Token
from soulread.llm.tree_model import TreeModel
from soulread.opponents.config import PopulationConfig, WindowsConfig
from soulread.training.goe_llm import tabulate
from soulread.training.goe_llm.config import LanguageModelConfig, MixtureConfig, styles_of
from soulread.training.goe_llm.mixture import play_mixture
from soulread.training.goe_llm.pairings import matchup_shares, pair_up
from soulread.training.goe_llm.prompts import canonical_reply, messages, reply_opening
from soulread.training.goe_llm.rewards import reward
from soulread.training.goe_llm.tabulate_chat import action_chances
from soulread.training.goe_llm.trainers.examples import Example
from soulread.training.goe_llm.trainers.supervised import _reply_parts
from soulread.training.profiler.windows import play_windows
from soulread.workflow.checks.mixture import check_mixture
from soulread.workflow.checks.suite import DataCheckError
from soulread.workflow.checks.windows import check_windows

# One round of bids from 0 to 10, so that `Bid 1` starts `Bid 10`.
SUMO = "oshi_zumo(coins=10,horizon=1,size=1)"


@pytest.fixture(scope="module")
def hexagons():
    game = load_game("dark_hex(board_size=2)")
    return build_population(game, PopulationConfig.of(game.name), lambda: uniform_policy(game.form))


@pytest.mark.parametrize(("label", "other"), [("1-3", "1-2"), ("Bid 1", "Bid 10"), ("[0,3]", "[3,0]")])
def test_only_the_whole_name_is_rewarded(label, other):
    def reply(action):
        return f"<think></think><answer>[{action}]</answer>"

    assert reward(reply(label), label) == reward(reply(label.upper()), label) == pytest.approx(1.2)
    assert reward(reply(other), label) == reward(reply(label), other) == pytest.approx(0.2)


def test_a_name_that_starts_another_gets_only_its_own_probability(tiny_model, monkeypatch):
    game, lm = load_game(SUMO), TreeModel.for_asking(str(tiny_model()), "float32")
    situation = game.situations[0]
    opening = reply_opening(situation)
    # A random model would never open an answer.
    monkeypatch.setattr(tabulate, "greedy", lambda _, at, *__, **___: [lm.append(p, opening) for p in at])
    table = tabulate.tabulate(lm, game, "", param("llm", LanguageModelConfig))
    start = lm.append(lm.prompt(messages(game.spec, situation, "", "compact")), opening)
    before = [lm.tree.tokens[node] for node in lm.tree.between(-1, start)]

    def plain_chance(text):
        tokens = lm.tokenizer.encode(text, add_special_tokens=False)
        with torch.no_grad():
            logs = lm.model(torch.tensor([before + tokens])).logits[0, len(before) - 1 : -1].log_softmax(-1)
        return math.exp(logs[range(len(tokens)), tokens].sum())

    for action in ("Bid 1", "Bid 10"):
        # The tiny tokenizer has two tokens that start with the bracket.
        expected = sum(plain_chance(name + end) for name in (action, action.lower()) for end in ("]", "]</"))
        assert table.loc[0, f"[{action}]"] == pytest.approx(expected, rel=1e-3, abs=0)
    assert set(sample_replies({"llm": table.assign(description="")})["action"]) <= set(game.actions)
    assert played_policy(game, table, "likeliest")[0] == pytest.approx(uniform_policy(game.form))

    example = Example(start, "", situation, "Bid 1")
    taught = _reply_parts(lm, example)[1]
    assert canonical_reply(situation, "Bid 1").startswith(lm.text(start, taught[-1]))
    assert "Bid 1]" in lm.text(start, taught[-1])


def token(text, **chances):
    return Token(text, 0.0, {name.strip("_").replace("end", "]"): math.log(p) for name, p in chances.items()})


def test_a_servers_alternatives_are_followed_through_the_name():
    reply = [token("<answer>["), token("Bid", Bid=0.9, Pass=0.1), token(" "), token("1", _1=0.6, _2=0.4)]
    reply[2].alternatives[" "] = 0.0
    reply.append(token("]", end=0.75, _0=0.25))
    chances = action_chances(reply, ("Bid 1", "Bid 2", "Bid 10", "Pass"))
    assert chances == pytest.approx({"Bid 1": 0.405, "Bid 2": 0.36, "Bid 10": 0.135, "Pass": 0.1})
    with pytest.raises(ChatError, match=r"36% undecided.*--samples"):
        action_chances(reply, ("Bid 1", "Bid 2", "Bid 10", "Bid 20"))


@pytest.mark.slow
def test_a_generated_mixture_passes_its_checks_and_the_other_seats_state_does_not(hexagons):
    game = hexagons.game
    config = MixtureConfig(game="hex", rows=100)
    pairings = pair_up(hexagons, config, pd.DataFrame(), 1e-4)
    splits = play_mixture(hexagons, pairings, config, styles_of(game.name), "compact", seed=1)
    assert set(splits["train"]["style"]) == {"random", "gto", "early", "late"}
    limits = config.rows, matchup_shares(pairings), 3000
    check_mixture("hex", game, splits, *limits)
    other = {seat: next(s for s in game.situations if s.seat != seat and len(s.key) > 12) for seat in (0, 1)}
    splits["train"]["prompt"] = [
        messages(game.spec, other[s], "", "compact") for s in splits["train"]["seat"]
    ]
    with pytest.raises(DataCheckError) as error:
        check_mixture("hex", game, splits, *limits)
    assert "prompt names only visible cards" in error.value.failed


def test_windows_pass_their_checks_and_features_of_hidden_moves_do_not(hexagons, monkeypatch):
    from scipy.sparse import eye_array

    config = WindowsConfig(lengths=[3], matches=50, windows_per_match=2)
    check_windows(hexagons, play_windows(hexagons, config, seed=1), config)
    for module in ("training.profiler.windows", "workflow.checks.windows"):
        everything = eye_array(hexagons.game.form.payoff.size, format="csr")
        monkeypatch.setattr(f"soulread.{module}.hand_features", lambda *_, all=everything: all)
    with pytest.raises(DataCheckError, match="no hidden card in a feature"):
        check_windows(hexagons, play_windows(hexagons, config, seed=1), config)
