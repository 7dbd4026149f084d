import math

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from benchmarks.scout import COUNTS, FAMILIES, dealt_log, gain_shares, plain_counts
from soulread.agents.prior import _kind_features, _Regression
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.games.exact import seat_averaged_chips
from soulread.games.sequence_form import normalised, realization_plan, uniform_policy
from soulread.games.sums import spread, totals
from soulread.scouting.counters import Counters
from soulread.scouting.dossier import Dossier
from soulread.scouting.estimate import estimate
from soulread.scouting.leaks import action_costs


@pytest.mark.parametrize("family", ["any mix", "by hand strength", "two styles", "any mix, by suit"])
def test_5000_hands_give_most_of_what_knowing_the_player_would(leduc, family):
    shares = gain_shares(leduc, family, np.random.default_rng(1), 5000, hide=False)
    assert shares[math.inf, "scout"] >= 0.75
    assert shares[0.1, "scout"] >= 0.9 * shares[0.1, "player known"]
    if not family.startswith("any mix"):  # For which a flat prior is the true one.
        assert shares[math.inf, "scout"] > max(shares[math.inf, name] for name in COUNTS)


@pytest.mark.parametrize("hide", [False, True])
def test_intervals_cover_the_truth(leduc, hide):
    rng, pooled = np.random.default_rng(2), leduc.suitless
    player = FAMILIES["any mix"](pooled.game, pooled.gto, rng)
    log = dealt_log(leduc.game, player[leduc.game.pooled], leduc.gto, 5000, rng, hide)
    low, high = np.quantile(estimate(pooled, log.sightings()).draws, [0.025, 0.975], axis=0)
    assert 0.9 < np.mean((low <= player) & (player <= high)) < 0.99


@pytest.mark.parametrize("mucking", [["Ann"], ["Ann", "Bob"]])
def test_hidden_folds_are_counted(kuhn, dealt, mucking):
    game, player = kuhn.game, kuhn.policy("passive2")
    log = read_acpc_log(dealt(game, player, uniform_policy(game.form), 40_000, mucking=mucking)).of("Ann")
    found, truth = estimate(kuhn.suitless, log.sightings()), kuhn.suitless.policy("passive2")
    is_seen = spread(game.form, totals(game.form, found.counts)) > 500
    assert is_seen.sum() >= 20
    assert np.abs(found.policy - truth)[is_seen].max() < 0.06
    showdowns_alone = normalised(game.form, plain_counts(log, by_suit=False) + 1)
    assert np.abs(showdowns_alone - truth)[is_seen].max() > 0.4


def test_what_a_long_log_cannot_show_stays_uncertain(kuhn, dealt):
    """Bob always folds and never bets, so Ann's bets are never shown; only her checks tell on them."""
    game = kuhn.game
    meek = np.array([1.0, *(action in ("check", "fold") for _, action in game.moves)])
    found = estimate(
        kuhn.suitless,
        read_acpc_log(dealt(game, kuhn.gto, meek, 20_000, mucking=["Ann"])).of("Ann").sightings(),
    )
    widths = dict(zip(game.suitless.moves, np.ptp(found.draws, axis=0)[1:], strict=True))
    by_key = {(situation.key, action): width for (situation, action), width in widths.items()}
    assert by_key["J:", "bet"] < 0.1 < 0.5 < by_key["Q:bet", "call"]


@pytest.mark.parametrize("by_suit", [False, True])
def test_suits_are_pooled_unless_the_player_tells_them_apart(leduc, arbitrary_policy, by_suit):
    game, rng = leduc.game, np.random.default_rng(4)
    player = arbitrary_policy(game, 0) if by_suit else arbitrary_policy(game.suitless, 0)[game.pooled]
    log = dealt_log(game, player, leduc.gto, 3000, rng)
    counters = Counters(leduc, log, estimate(leduc.suitless, log.sightings()))
    best = counters.within(math.inf)
    assert counters.uses_suits == by_suit != np.allclose(best, game.without_suits(best)[game.pooled])
    gain = seat_averaged_chips(game.form, best, player) - seat_averaged_chips(game.form, leduc.gto, player)
    assert counters.prospects(best)["gain"] == pytest.approx(gain, rel=0.2)


def test_the_regressions_gradient_is_right(kuhn):
    rng, game = np.random.default_rng(0), kuhn.suitless.game
    counts = rng.poisson(5, (2, 25)) * (np.arange(25) > 0)
    fit = _Regression(game.form, _kind_features(game), counts)
    point = rng.normal(size=fit._best.size) / 2
    assert fit._loss(point)[1] == pytest.approx(
        approx_fprime(point, lambda p: fit._loss(p)[0], 1e-6), abs=1e-3
    )


def test_leaks_add_up_to_what_the_counter_gains(population, arbitrary_policy):
    pooled = population.suitless
    form, player = pooled.game.form, arbitrary_policy(pooled.game, 3)
    counter = pooled.counter(player)
    gain = seat_averaged_chips(form, counter, player) - seat_averaged_chips(form, counter, pooled.gto)
    assert action_costs(pooled.game, pooled.gto, counter)[0] @ realization_plan(
        form, player
    ) == pytest.approx(gain)


@pytest.mark.parametrize(
    ("player", "style", "leak"),
    [
        ("bluff7", "bluff", "Bets too much with J, first to act"),
        ("passive4", "passive", "Folds too much with Q, facing a bet"),
        ("gto1", "gto", None),  # Another equilibrium than the usual one is no leak.
    ],
)
def test_style_and_biggest_leak(kuhn, dealt, player, style, leak):
    match = read_acpc_log(dealt(kuhn.game, kuhn.policy(player), kuhn.gto, 5000))
    summary = Dossier(match, "Ann", kuhn, 0.02).summary()
    assert summary["style"]["name"] == style
    assert [found["leak"].partition(":")[0] for found in summary["leaks"][:1]] == [leak] * bool(leak)
