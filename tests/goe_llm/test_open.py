"""goe-llm-open, from the tendencies to the agent."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread import SoulreadError
from soulread.agents.fixed import as_agents
from soulread.agents.open_model import OpenModel, label_lookup, read_accuracy
from soulread.arena.scoring import Schedule, score
from soulread.core.params import param, validate
from soulread.games.exact import exploitability, seat_averaged_chips
from soulread.games.sequence_form import realization_plan
from soulread.opponents.families import draw_family
from soulread.opponents.population import Opponent
from soulread.opponents.rules import make_policy
from soulread.opponents.tendencies import TENDENCIES, tendencies
from soulread.training.goe_llm.config import FitConfig, LanguageModelConfig, MixtureConfig, RecipeConfig
from soulread.training.goe_llm.few_shot import worked_examples
from soulread.training.goe_llm.open.mixture import draw_rows, with_prompts
from soulread.training.goe_llm.open.prompts import break_evens
from soulread.training.goe_llm.open.reads import choose_reads

CHANCES = st.lists(st.floats(0.05, 0.95), min_size=3, max_size=3)


def mixture(**generated):
    settings = {"game": "kuhn_poker", "read": "tendencies", "rows": 400, "generated": generated}
    return validate(MixtureConfig, settings, "")


@pytest.fixture(scope="module")
def made(kuhn):
    game, config = kuhn.game.suitless, mixture(members=60, reads=16, think=True)
    reads = with_prompts(game, choose_reads(kuhn.suitless, config.generated, seed=1), config, "compact")
    return reads, draw_rows(game, reads, config, seed=1)


@given(CHANCES, CHANCES)
def test_tendencies_have_their_closed_form_in_kuhn(kuhn, bet, call):
    game = kuhn.game.suitless
    policy = make_policy(game, "table", {"bet": [bet, bet], "call": [call, call]}, None)
    found = dict(
        zip(game.infosets, tendencies(game).of(realization_plan(game.form, policy)[None])[0], strict=True)
    )
    opening = [0.5, 1 - (call[0] + call[2]) / 2, call[0] / (call[0] + call[2]), (bet[0] + bet[2]) / 2]
    assert found["Q:"] == pytest.approx(opening)
    assert found["Q:bet"] == pytest.approx([bet[0] / (bet[0] + bet[2]), 0, 0, 0])


def test_the_deciding_quantities_are_the_pot_odds(kuhn, leduc):
    assert (break_evens(kuhn.game)["Q:bet"], break_evens(kuhn.game)["J:"]) == pytest.approx((1 / 4, 1 / 3))
    found = break_evens(leduc.game)
    assert (found["Q:bet"], found["QK:bet,call/bet,raise"], found["J:"]) == pytest.approx(
        (2 / 6, 4 / 22, 2 / 4)
    )


def test_held_out_reads_and_families_never_reach_training(made):
    reads, splits = made
    assert set(splits["train"]["read"]) <= set(reads.index[~reads["held_out"]])
    assert set(splits["validation"]["read"]) <= set(reads.index[reads["held_out"]])
    assert reads[~reads["held_out"]]["situation"].nunique() == 12
    with pytest.raises(SoulreadError, match="Unknown tuning family 'quantal'"):
        mixture(families=["quantal"])


def test_the_labels_close_most_of_the_gap_for_new_opponents(kuhn, made):
    known, form = kuhn.suitless, kuhn.game.suitless.form
    agent = OpenModel(known, label_lookup(known.game, made[0]), "likeliest")
    policies = draw_family(known.game, known.gto, "arbitrary", 12, seed=7)
    gto, told, best = np.mean(
        [
            (
                seat_averaged_chips(form, known.gto, p),
                seat_averaged_chips(form, agent.told(p), p),
                exploitability(form, p),
            )
            for p in policies
        ],
        axis=0,
    )
    opponents = as_agents(known.game, [Opponent(str(n), "", p) for n, p in enumerate(policies)])
    live = score(known.game, agent, opponents, Schedule(200, 2, seed=1)).chips.mean()
    assert 0.7 < (live - gto) / (best - gto) < (told - gto) / (best - gto) <= 1


@pytest.mark.parametrize(
    ("spoil", "failed"),
    [
        (lambda splits: splits, None),
        (lambda s: s | {"validation": s["train"].head(len(s["validation"]))}, "no read in both splits"),
        (lambda s: s | {"train": s["train"].assign(situation="K:bet")}, "legal label"),
    ],
)
def test_the_data_checks(kuhn, made, spoil, failed):
    from soulread.workflow.checks.open_mixture import check_open_mixture

    def check():
        return check_open_mixture("open", kuhn.game, made[0], spoil(made[1]), 400, 3000)

    if failed is None:
        assert "no read in both splits" in check()["validation"]
    else:
        with pytest.raises(SoulreadError, match=failed):
            check()


def test_a_model_learns_the_thought_and_is_asked_every_read(kuhn, made, tiny_model, tmp_path):
    from soulread.training.goe_llm.open.tabulate import tabulate_reads
    from soulread.training.goe_llm.trainers.local import train_locally

    reads, limits = made[0].query("situation == 'K:bet'"), param("llm", LanguageModelConfig)
    rows = made[1]["train"].query("situation == 'K:bet'")
    recipe = RecipeConfig(supervised=FitConfig(steps=120, prompts=1, learning_rate=3e-3, decay=0.5))
    list(train_locally(tiny_model(), kuhn.game, rows, recipe, limits, {tmp_path / "run": 0}))
    [table] = tabulate_reads([tmp_path / "run"], kuhn.game, reads.reset_index(drop=True), limits)
    assert table["reply"].tolist() == ["<think>Need 25%, have 100%. K</think><answer>["]
    assert set(TENDENCIES) <= set(table)
    wrong = table.assign(label="fold", thought="Need 33%")
    scores = read_accuracy(kuhn.game, {"model": pd.concat([table.assign(run=0), wrong.assign(run=1)])})
    assert scores[["accuracy", "exact_thoughts"]].to_numpy().tolist() == [[1, 1], [0, 0]]


def test_worked_examples_show_each_action_once_before_any_twice(kuhn):
    turns = worked_examples(kuhn.game.suitless, kuhn.suitless.gto, 4, "compact")
    assert [turn["role"] for turn in turns] == ["user", "assistant"] * 4
    assert {turn["content"].split("[")[1][:4] for turn in turns[1::2]} == {"chec", "bet]", "call", "fold"}
