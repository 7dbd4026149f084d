import pandas as pd
import pytest

from soulread.core.errors import SoulreadError
from soulread.core.params import param
from soulread.games.exact import exploitability, seat_averaged_chips
from soulread.training.goe_llm.config import MixtureConfig, StyleConfig
from soulread.training.goe_llm.mixture import label_conflict, labels, play_mixture
from soulread.training.goe_llm.pairings import check_cycles, matchup_shares, pair_up
from soulread.training.goe_llm.prompts import messages

TOLERANCE = 1e-4
STYLES = param("styles.kuhn_poker", dict[str, StyleConfig])


def mixture(*pairs, **settings):
    matchups = [{"opponent": opponent, "agent": agent, "size": 1} for opponent, agent in pairs]
    return MixtureConfig(
        **{"game": "kuhn_poker", "read": "style", "rows": 1000, "matchups": matchups} | settings
    )


def play(kuhn, config, seed=0, calibration=None):
    pairings = pair_up(kuhn.suitless, config, calibration, TOLERANCE)
    return play_mixture(kuhn.suitless, pairings, config, STYLES, "compact", seed)


@pytest.mark.parametrize("length", ["compact", "full"])
def test_every_situation_has_a_prompt_of_its_own(population, length):
    game = population.game.suitless
    prompts = {messages(game.spec, situation, "", length)[1]["content"] for situation in game.situations}
    assert len(prompts) == len(game.situations)


def test_a_queen_before_any_action_and_after_a_check(kuhn):
    prompts = {s.key: messages(kuhn.game.spec, s, "", "compact")[1]["content"] for s in kuhn.game.situations}
    assert prompts["Q:"] == "Round 1: you open.\nActions: check, bet.\nYour card: Q"
    assert prompts["Q:check"] == "Round 1: they check.\nActions: check, bet.\nYour card: Q"


def test_the_papers_kuhn_mixture(kuhn):
    splits = play(kuhn, param("mixtures.kuhn-paper", MixtureConfig).model_copy(update={"rows": 64000}))
    train = splits["train"]
    assert (len(train), len(splits["validation"])) == (51200, 12800)
    assert train["style"].value_counts().to_dict() == {"gto": 25600, "random": 12800, "bluff": 12800}
    assert {"data_source", "prompt", "reward_model", "extra_info"} <= set(train)
    share = labels(train).isin(["bet", "call"]).groupby([train["labeller"], train["situation"]]).mean()
    assert share["gto"][["J:", "K:", "Q:check,bet"]].tolist() == pytest.approx([1 / 3, 1, 2 / 3], abs=0.03)
    assert share["counter-bluff"][["J:", "K:", "Q:bet"]].tolist() == [0, 0, 1]


def test_the_same_seed_gives_the_same_hands(kuhn):
    config = mixture(("random", "gto"))
    first, again, other = (play(kuhn, config, seed)["train"] for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


def test_exploring_reaches_more_situations_with_the_same_labels(kuhn):
    plain, explored = (
        play(kuhn, mixture(("random", "counter-random"), explore=e))["train"] for e in (0, 0.5)
    )
    assert plain["situation"].nunique() < explored["situation"].nunique() == 12
    assert label_conflict(pd.concat([plain, explored], ignore_index=True))["conflicted_rows"] == 0


def test_held_out_wordings_never_reach_a_prompt(kuhn):
    told = set(play(kuhn, mixture(("bluff", "counter-bluff"), vary_wording=True))["train"]["description"])
    assert told == {f"Opponent: {wording}" for wording in STYLES["bluff"].wordings}


def test_label_conflict_on_a_written_out_table():
    given = [{"ground_truth": label} for label in ("bet", "bet", "check", "fold")]
    frame = pd.DataFrame({"description": "", "situation": ["J:", "J:", "J:", "J:bet"], "reward_model": given})
    assert label_conflict(frame) == {"conflicted_rows": 0.75, "best_accuracy": 0.75}


def test_leducs_tight_side_wins_and_so_labels(leduc):
    pairings = pair_up(leduc.suitless, param("mixtures.leduc-paper", MixtureConfig), None, TOLERANCE)
    assert matchup_shares(pairings) == {"gto vs random": 0.3, "gto vs gto": 0.4, "tight vs loose": 0.3}
    assert check_cycles(leduc.suitless, pairings, TOLERANCE, allow_cycles=False) == []


@pytest.mark.parametrize("agent", ["random", "gto"])
def test_a_labeller_that_loses_or_only_breaks_even_is_refused(kuhn, agent):
    with pytest.raises(SoulreadError, match=f"{agent} cannot label hands against bluff1"):
        pair_up(kuhn.suitless, mixture(("bluff", agent)), None, TOLERANCE)


def test_a_cycle_is_named_with_its_payoffs_unless_allowed(kuhn):
    config = mixture(*((style, f"counter-{style}") for style in ("bluff", "value", "passive")))
    pairings = pair_up(kuhn.suitless, config, None, TOLERANCE)
    with pytest.raises(SoulreadError, match=r"counter-bluff beats counter-passive by 0\.\d+, .*allow_cycles"):
        check_cycles(kuhn.suitless, pairings, TOLERANCE, allow_cycles=False)
    assert len(check_cycles(kuhn.suitless, pairings, TOLERANCE, allow_cycles=True)) == 1


def test_a_doubtful_read_is_labelled_for_who_is_really_behind_it(kuhn):
    rows = [(seat, "passive", "unsure", name, 1000) for seat in (0, 1) for name in ("bluff8", "random")]
    calibration = pd.DataFrame(rows, columns=["seat", "style", "confidence", "opponent", "windows"])
    config = mixture(("passive", "counter-passive"), ("bluff", "counter-bluff"), read="uncertain")
    pairings = pair_up(kuhn.suitless, config, calibration, TOLERANCE)
    (doubtful,) = [pairing for pairing in pairings if pairing.read == ("passive", "unsure")]
    form, bluffer = kuhn.suitless.game.form, kuhn.suitless.policy("bluff8")
    assert seat_averaged_chips(form, doubtful.policy, bluffer) == pytest.approx(exploitability(form, bluffer))
    assert not doubtful.opponents[:, 0].any()  # `random` is not among the matchups.
    assert sum(pairing.share for pairing in pairings) == pytest.approx(1)
