import numpy as np
import pytest

from soulread.agents.adaptive_opponents import KINDS, best_plans
from soulread.agents.budgeted import Budgeted, build_repertoire
from soulread.agents.config import BudgetedConfig, FightConfig
from soulread.agents.registry import Registry
from soulread.arena.fights import curves, hands_to_recover, play_fights, summary
from soulread.arena.kernels import expected_hand
from soulread.games.exact import chips_at_terminals, chips_per_hand, exploitability
from soulread.games.sequence_form import SEATS, realization_plan
from soulread.games.visible import lookalikes

BUDGETED = BudgetedConfig(budget=0.005, risks=[0.05, 0.2], pace=10)
CONFIG = FightConfig(
    hands=400, matches=30, relearn_every=10, half_life=200, budgeted=BUDGETED, curve_budgets=[]
)


@pytest.fixture(scope="module")
def results(kuhn):
    registry = Registry("kuhn_poker", kuhn)
    names = ("gto", "best-blind", "bayes", "budgeted")
    return {name: play_fights(kuhn.suitless, registry.named(name), CONFIG, seed=5) for name in names}


def test_the_learner_and_the_feigner_find_a_fixed_strategys_whole_weakness(kuhn, results):
    risk = exploitability(kuhn.game.form, kuhn.policy("best-blind"))
    chips = dict(zip(KINDS, results["best-blind"], strict=True))
    assert chips["feign"][:, 200:] == pytest.approx(np.full((30, 200), -risk))
    assert chips["learn"][:, 300:].mean() == pytest.approx(-risk, abs=0.002)
    assert results["gto"].min() > -1e-9


def test_the_switch_comes_at_mid_match(results):
    changes = np.abs(np.diff(results["best-blind"][KINDS.index("switch")])).sum(axis=0)
    assert np.flatnonzero(changes > 1e-12).tolist() == [199]


def test_the_budgeted_agent_holds_up_against_all_three(results):
    table = summary(results, CONFIG, seed=0).set_index(["agent", "opponent"])
    assert (table.loc["budgeted", "chips_per_hand"] > table.loc["gto", "chips_per_hand"]).all()
    assert (table.loc["budgeted", "hands_to_recover"] < 50).all()
    assert table.loc[("bayes", "learn"), "chips_per_hand"] < -0.1
    assert table.loc[("best-blind", "feign"), "hands_to_recover"] == np.inf
    assert 0 < table.loc[("bayes", "switch"), "hands_to_recover"] < 50
    last = curves(results).query("hand == 400").set_index(["agent", "opponent"])["chips"]
    assert (last / 400).to_dict() == pytest.approx(table["chips_per_hand"].to_dict())


@pytest.mark.parametrize("seat", SEATS)
def test_gifts_never_overstate_what_a_strategy_wins(population, arbitrary_policy, seat):
    """The guarantee's two premises: this, and that the bank uses only what the seat can see."""
    pooled = population.suitless
    form, known = pooled.game.form, build_repertoire(pooled, BUDGETED.model_copy(update={"risks": []}))
    value = chips_per_hand(form, pooled.gto, pooled.gto, seat)
    classes = lookalikes(pooled.game, seat)
    assert np.array_equal(
        known.gifts[seat], known.gifts[seat][:, np.unique(classes, return_index=True)[1][classes]]
    )
    assert known.gifts.min() >= -1e-12
    for seed in range(10):
        other = realization_plan(form, arbitrary_policy(pooled.game, seed))[form.last[1 - seat]]
        chances = form.chance * known.plans[:, form.last[seat]] * other
        credited = (chances * known.gifts[seat]).sum(axis=1) - known.risks[seat]
        assert (credited <= chances @ chips_at_terminals(form, seat) - value + 1e-4).all()


def test_one_who_sees_its_every_plan_wins_only_the_budget(kuhn):
    pooled, rng, total = kuhn.suitless, np.random.default_rng(0), 0.0
    form, known = pooled.game.form, build_repertoire(pooled, BUDGETED)
    for seat in SEATS:
        agent = Budgeted(pooled, known, BUDGETED, 10, seat, matches=20)
        for _ in range(200):
            plans = agent.plans()
            chips, _, endings = expected_hand(
                form, seat, plans, best_plans(form, plans, pooled.gto, 1 - seat), rng.random(20)
            )
            agent.observe(endings)
            total += chips.mean() / 400
            assert agent.bank.min() >= 0
    assert -BUDGETED.budget - 1e-9 <= total < 0


@pytest.mark.parametrize(
    ("edge", "hands"),
    [([0.2] * 100, 0), ([-1] * 7 + [0] * 93, 7), ([0.1] * 20 + [1] * 80, 20), ([-0.1] * 100, np.inf)],
)
def test_hands_to_recover(edge, hands):
    assert hands_to_recover(np.array(edge, float), slack=0.01) == hands
