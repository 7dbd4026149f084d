import numpy as np
import pandas as pd
import pytest

from soulread.agents.holdem.actor_critic.opponent_model import OnlineModel
from soulread.agents.holdem.actor_critic.policy import PaperLearner, PaperPolicy
from soulread.agents.holdem.actor_critic.shaping import find_bluffs, shaped_rewards
from soulread.agents.holdem.actor_critic.tokens import hand_tokens
from soulread.agents.holdem.bots import BOTS
from soulread.agents.holdem.loading import load_agent
from soulread.arena.holdem.config import PredictionConfig, resolve
from soulread.core.errors import SoulreadError
from soulread.holdem.hands import join
from soulread.holdem.ranges import rewind
from soulread.holdem.vector_env import VectorEnv
from soulread.holdem.view import visible_board
from soulread.training.actor_critic.curriculum import Ladder, paper_test
from soulread.training.actor_critic.experiment import Experiment
from soulread.training.actor_critic.metrics import measures
from soulread.training.actor_critic.prediction import measure_prediction

TRASH = "3c2d AhAd Ks9h8c Js Qd"


def test_a_bluff_earns_its_reward_and_a_fifth_more_of_what_it_wins(written, paper):
    config = paper(bluff={"samples": 2000}).bluff
    hands = join([written("cc cpf", TRASH), written("cc cpc cc cc", TRASH), written("cc cpf")])
    bluffs = find_bluffs(hands, config, np.random.default_rng(0))
    assert np.argwhere(bluffs).tolist() == [[0, 3], [1, 3]]
    assert hands.chips().tolist() == [2, -6, 2]
    rewards = shaped_rewards(hands.turns, hands.chips(), bluffs, config, np.array([0, 0, 50]))
    assert np.argwhere(rewards).tolist() == [[0, 3], [1, 3], [1, 8], [2, 3]]
    assert rewards[rewards != 0] == pytest.approx([2 + 1.2, 2, -3, 51])


def test_promotion_needs_the_win_rate_over_a_full_window_at_that_tier(paper):
    ladder = Ladder(paper(curriculum={"promote_at": (0.7, 0.65), "window": 100}).curriculum)
    steps = [
        ([-1] * 31 + [1] * 69, "weak"),
        ([1], "medium"),
        ([1] * 65, "medium"),
        ([0] * 35, "strong"),
        ([1] * 200, "strong"),
    ]
    for chips, tier in steps:
        ladder.record(np.array(chips))
        assert ladder.tier == tier


@pytest.mark.parametrize(
    ("changes", "tier"), [({}, "weak"), ({"longest_stay": 500}, "medium"), ({"opponent": "strong"}, "strong")]
)
def test_the_tier_after_losing_500_hands(paper, changes, tier):
    ladder = Ladder(paper(curriculum=changes).curriculum)
    ladder.record(-np.ones(500))
    assert ladder.tier == tier


@pytest.mark.parametrize("critic", [True, False])
def test_both_learners_stop_folding_to_a_reward_for_showdowns(paper, critic):
    config, rng = paper().learner, np.random.default_rng(0)
    learner, tables = (
        PaperLearner(PaperPolicy.untrained(config, rng), config, critic=critic),
        VectorEnv(50, rng),
    )
    showdowns = []
    for _ in range(40):
        hands = tables.play(learner, BOTS["always-all-in"])
        learner.learn(hands, (hands.turns * np.where(hands.showdown, 1, -1)[:, None]).astype(np.float32))
        showdowns.append(hands.showdown.mean())
    assert showdowns[0] < 0.7 < 0.95 < showdowns[-1]


def test_a_run_climbs_every_tier_keeps_checkpoints_and_repeats(paper, tmp_path):
    first, second = (Experiment(paper(), 5, tmp_path).run("run", paper()) for _ in range(2))
    pd.testing.assert_frame_equal(first.log, second.log)
    assert first.log["tier"].unique().tolist() == ["weak", "medium", "strong"]
    assert sorted(path.name for path in (tmp_path / "seed-5/run").iterdir()) == ["hand-100", "hand-200"]
    saved = load_agent(tmp_path / "seed-5/run/hand-200")
    assert np.array_equal(saved.network.parameters, first.agent.network.parameters)

    log = first.log.query("decisions > 0")
    bonus = 0.2 * ((log["chips"] > 0) & (log["bluffs"] > 0))
    assert log["bluffs"].any()
    assert log["reward"].tolist() == pytest.approx(
        (log["chips"] / 2 * (1 + bonus) + 2 * log["bluffs"]).tolist()
    )

    before = first.agent.network.parameters.copy()
    assert len(paper_test(first.agent, first.agent, paper(), 0)) == 40
    assert np.array_equal(before, first.agent.network.parameters)


@pytest.mark.parametrize(
    ("changes", "inputs"),
    [({"opponent_model": {"enabled": False}}, 54), ({}, 55), ({"coach": {"kind": "rules"}}, 439)],
)
def test_observation_sizes(paper, tmp_path, changes, inputs):
    config = paper(hands=60, curriculum={"opponent": "weak"}, **changes)
    assert Experiment(config, 0, tmp_path).run("run", config).agent.network.sizes[0] == inputs


def test_the_opponent_model_cannot_see_ahead(paper):
    rng = np.random.default_rng(0)
    hands = VectorEnv(100, rng).play(BOTS["always-call"], BOTS["random"])
    model, turn = OnlineModel(paper().opponent_model, paper().bluff, rng).model, hands.betting["turn"] // 2
    earlier = rewind(hands.betting, turn)
    then = model(hand_tokens(earlier, visible_board(hands.board, earlier["street"]), hands.seat))
    later = model(hand_tokens(hands.betting, hands.board, hands.seat))
    np.testing.assert_allclose(
        *(out.detach()[np.arange(100), turn.astype(int)] for out in (then, later)), atol=1e-5
    )


def test_the_opponent_model_learns_nothing_from_cards_that_were_not_shown(paper):
    hands = VectorEnv(100, np.random.default_rng(0)).play(BOTS["random"], BOTS["random"])

    def learned(redealt):
        cards = hands.cards.copy()
        for row in np.flatnonzero(redealt):
            theirs = 2 * (1 - hands.seat[row])
            cards[row, theirs : theirs + 2] = np.setdiff1d(range(52), cards[row])[:2]
        online = OnlineModel(paper().opponent_model, paper().bluff, np.random.default_rng(1))
        online.study(hands._replace(cards=cards))
        return online.model.heads.weight.grad.tolist()

    assert learned([]) == learned(~hands.showdown) != learned(hands.showdown)


def test_the_opponent_model_nears_the_best_possible_against_equity_bot(paper):
    config = PredictionConfig(train_hands=12_000, test_hands=1000, candidates=50)
    rng = np.random.default_rng(0)
    model, baseline, best = measure_prediction(
        BOTS["equity-bot"], config, paper().opponent_model, paper().bluff, rng
    )
    assert model["accuracy"] > max(baseline["accuracy"], best["accuracy"] - 0.04)
    assert model["log_loss"] < baseline["log_loss"] - 0.05


def test_measures_of_a_written_log():
    columns = {
        "chips": [10, -4, 2, 0],
        "bluffs": [2, 1, 0, 1],
        "decisions": [4, 2, 1, 3],
        "turns": [8, 4, 2, 5],
    }
    others = ["hand", "entered", "raised_preflop", "saw_flop", "showdown", "folds", "raises", "calls", "tier"]
    predictions = {
        "predicted": 2,
        "model_right": 1,
        "baseline_right": 0.5,
        "model_loss": 3,
        "baseline_loss": 4,
    }
    found = measures(
        pd.DataFrame(columns | dict.fromkeys(others, 1) | predictions | {"reward": [8, 4, 0, 0]})
    )
    expected = {"win_rate": 50, "mbb_per_hand": 1000, "bluff_frequency": 40, "bluff_success": 50}
    expected |= {"reward_per_turn": 0.5, "model_accuracy": 50, "baseline_accuracy": 25, "model_log_loss": 1.5}
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bluff": {"rewrad": 1}}, "did you mean 'reward'"),
        ({"hands": 210}, "multiple of hands_per_update"),
        ({"adherence": {"scorer": "model"}}, "adherence needs advice"),
        ({"opponent_model": {"heads": 5}}, "multiple of heads"),
    ],
)
def test_a_bad_condition_is_named(paper, changes, message):
    with pytest.raises(SoulreadError, match=f"condition trial.*{message}"):
        resolve(paper(), {"trial": changes})
