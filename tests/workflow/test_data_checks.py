"""Every check catches a fault that is planted for it."""

import copy

import numpy as np
import pytest

from soulread.core.params import param
from soulread.games import visible
from soulread.training.goe_llm.config import MixtureConfig, StyleConfig
from soulread.training.goe_llm.mixture import play_mixture
from soulread.training.goe_llm.pairings import matchup_shares, pair_up
from soulread.training.profiler import windows as window_maker
from soulread.training.profiler.config import WindowsConfig
from soulread.workflow.checks import windows as window_checks
from soulread.workflow.checks.mixture import check_mixture
from soulread.workflow.checks.suite import DataCheckError

WINDOWS = WindowsConfig(lengths=[10], matches=150, windows_per_match=2)


def with_cell(column, change):
    def plant(frame):
        cells = list(frame[column])
        cells[7] = change(copy.deepcopy(cells[7]), frame.iloc[7])
        return frame.assign(**{column: cells})

    return plant


def with_text(change):
    return with_cell(
        "prompt", lambda chat, row: [chat[0], chat[1] | {"content": change(chat[1]["content"], row)}]
    )


def tell_of_kings(frame):
    hints = [" They hold a king." * (row.deal[1 - row.seat] == "K") for row in frame.itertuples()]
    chats = zip(frame["prompt"], hints, strict=True)
    return frame.assign(
        prompt=[[system, user | {"content": user["content"] + hint}] for (system, user), hint in chats]
    )


SHAPE_FAULTS = [
    ("row count", lambda frame: frame.iloc[1:]),
    ("row count", lambda frame: frame.iloc[:0]),
    ("columns", lambda frame: frame.drop(columns="style")),
    ("columns", lambda frame: frame.assign(extra=1)),
    ("style has no nulls", with_cell("style", lambda *_: None)),
    ("style has no nulls", lambda frame: frame.assign(style=None)),
    ("seat is int64", lambda frame: frame.astype({"seat": float})),
]
MIXTURE_FAULTS = [
    ("known situation", with_cell("situation", lambda *_: "A:")),
    ("chat roles", with_cell("prompt", lambda chat, _: chat[1:])),
    ("legal label", with_cell("reward_model", lambda given, _: given | {"ground_truth": "all in"})),
    ("matchup shares", lambda frame: frame.assign(matchup=frame["matchup"].shift(20).bfill())),
    ("matchup shares", lambda frame: frame.assign(matchup="gto vs gto")),
    ("prompt length", with_text(lambda text, _: text + " " * 3000)),
    ("no hand in both splits", with_cell("hand", lambda *_: 400)),
    (
        "prompt names only visible cards",
        with_text(lambda text, row: f"{text}. Theirs: {row['deal'][1 - row['seat']]}"),
    ),
    ("prompt depends only on what is visible", tell_of_kings),
]
WINDOW_FAULTS = [
    ("seat", with_cell("seat", lambda *_: 2)),
    ("splits", lambda frame: frame.assign(split="train")),
    ("legal label", with_cell("style", lambda *_: "maniac")),
    ("style shares", lambda frame: frame.assign(style="random", opponent="random")),
    ("no match in both splits", with_cell("split", lambda split, _: "test" if split == "train" else "train")),
    ("window length", with_cell("hands", lambda hands, _: np.tile(hands, 2))),
    ("known hands", with_cell("hands", lambda hands, _: hands + 10_000)),
    ("no hidden card in a feature", with_cell("features", lambda features, _: features[1:])),
]


@pytest.fixture(scope="module")
def check_train_split(leduc):
    config = param("mixtures.leduc-paper", MixtureConfig).model_copy(update={"rows": 500})
    pairings = pair_up(leduc.suitless, config, None, 1e-4)
    styles = param("styles.leduc_poker", dict[str, StyleConfig])
    splits = play_mixture(leduc.suitless, pairings, config, styles, "compact", seed=0)

    def check(plant):
        faulty = splits | {"train": plant(splits["train"])}
        return check_mixture("paper", leduc.game, faulty, 500, matchup_shares(pairings), 3000)

    return check


@pytest.fixture(scope="module")
def windows(leduc):
    return window_maker.play_windows(leduc.suitless, WINDOWS, seed=0)


def test_clean_data_passes_and_every_check_has_a_planted_fault(check_train_split, leduc, windows):
    for passed, faults in [
        (check_train_split(lambda frame: frame)["train"], MIXTURE_FAULTS),
        (window_checks.check_windows(leduc.suitless, windows, WINDOWS), WINDOW_FAULTS),
    ]:
        own = {name for name in passed if not name.endswith(("has no nulls", "is int64"))}
        assert own == {"row count", "columns", *(name for name, _ in faults)}


@pytest.mark.parametrize(("name", "plant"), SHAPE_FAULTS + MIXTURE_FAULTS)
def test_a_mixture_fault_is_caught(check_train_split, name, plant):
    with pytest.raises(DataCheckError) as caught:
        check_train_split(plant)
    assert name in caught.value.failed


@pytest.mark.parametrize(("name", "plant"), SHAPE_FAULTS + WINDOW_FAULTS)
def test_a_window_fault_is_caught(leduc, windows, name, plant):
    with pytest.raises(DataCheckError) as caught:
        window_checks.check_windows(leduc.suitless, plant(windows), WINDOWS)
    assert name in caught.value.failed


def test_features_that_peek_at_folded_cards_are_caught(leduc, monkeypatch):
    def peek(ending, seat):
        return visible.VisibleHand(ending.cards[seat], ending.cards[1 - seat], ending.board, ending.rounds)

    monkeypatch.setattr(visible, "visible_hand", peek)
    for module in (window_maker, window_checks):
        monkeypatch.setattr(module, "hand_features", visible.hand_features.__wrapped__)
    leaky = window_maker.play_windows(leduc.suitless, WINDOWS, seed=0)
    with pytest.raises(DataCheckError, match="no hidden card in a feature"):
        window_checks.check_windows(leduc.suitless, leaky, WINDOWS)


def test_a_failure_names_the_expectation_and_shows_rows(check_train_split):
    with pytest.raises(
        DataCheckError, match=r"(?s)paper/train.*legal label \(ExpectColumn\w+\): 1 of 400.*all in"
    ):
        check_train_split(dict(MIXTURE_FAULTS)["legal label"])
