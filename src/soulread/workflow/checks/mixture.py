"""What a mixture must satisfy before a model trains on it."""

import re
from collections.abc import Mapping
from functools import lru_cache, partial

import great_expectations.expectations as gxe
import pandas as pd

from soulread.games.game import Game
from soulread.games.naming import state_text
from soulread.training.goe_llm.mixture import labels, split_sizes
from soulread.workflow.checks.suite import Checks, always, check, check_shape

TEXT = ("matchup", "labeller", "opponent", "style", "description", "situation", "deal", "data_source")
COLUMNS = {"hand": "int64", "seat": "int64"} | dict.fromkeys(
    (*TEXT, "prompt", "reward_model", "extra_info"), "object"
)
# Rows by which a matchup may miss its share: each of its pairings is rounded to whole rows.
SHARE_SLACK = 3
CARD = re.compile(r"\b[JQK]\b")


def check_mixture(
    name: str,
    game: Game,
    splits: Mapping[str, pd.DataFrame],
    rows: int,
    shares: Mapping[str, float],
    max_prompt_characters: int,
) -> dict[str, list[str]]:
    """The names of the checks that each split passed. `shares` gives each matchup's part of the rows."""
    passed = {}
    for split, size in split_sizes(rows).items():
        passed[split] = check_shape(f"{name}/{split}", splits[split], size, COLUMNS)
    for split, size in split_sizes(rows).items():
        other_hands = splits["train" if split == "validation" else "validation"]["hand"]
        derived = _derive(game, splits[split], other_hands, {k: share * size for k, share in shares.items()})
        passed[split] += check(f"{name}/{split}", derived, _checks(game, max_prompt_characters))
    return passed


def _checks(game: Game, max_prompt_characters: int) -> Checks:
    return {
        "known situation": gxe.ExpectColumnValuesToBeInSet(
            column="situation", value_set=[situation.key for situation in game.situations]
        ),
        "chat roles": gxe.ExpectColumnValuesToBeInSet(column="roles", value_set=["system user"]),
        "legal label": always("label_is_legal"),
        "matchup shares": gxe.ExpectColumnValuesToBeBetween(
            column="rows_off_share", min_value=-SHARE_SLACK, max_value=SHARE_SLACK
        ),
        "prompt length": gxe.ExpectColumnValuesToBeBetween(
            column="prompt_characters", min_value=1, max_value=max_prompt_characters
        ),
        "no hand in both splits": always("hand_in_one_split"),
        "prompt names only visible cards": always("names_visible_cards"),
        "prompt depends only on what is visible": always("is_usual_prompt"),
    }


def _derive(
    game: Game, frame: pd.DataFrame, other_hands: pd.Series, rows: Mapping[str, float]
) -> pd.DataFrame:
    """Scalar columns, which are all that Great Expectations reads reliably."""
    legal = {situation.key: situation.legal for situation in game.situations}
    derived = frame[["hand", "matchup", "seat", "deal", "situation"]].assign(label=labels(frame))
    text = pd.Series(["\n".join(m["content"] or "" for m in chat) for chat in frame["prompt"]], frame.index)
    columns = [frame[name].tolist() for name in ("prompt", "description", "deal", "seat", "situation")]
    is_visible = _names_visible_cards if game.spec.is_poker else partial(_tells_own_state, game)
    same_view = [frame["description"], frame["situation"]]
    return derived.assign(
        roles=[" ".join(message["role"] or "" for message in chat) for chat in frame["prompt"]],
        label_is_legal=[
            label in legal.get(key, ())
            for key, label in zip(frame["situation"], derived["label"], strict=True)
        ],
        rows_off_share=frame["matchup"].map(
            frame["matchup"].value_counts().sub(pd.Series(rows), fill_value=0)
        ),
        prompt_characters=text.str.len(),
        hand_in_one_split=~frame["hand"].isin(other_hands),
        names_visible_cards=list(map(is_visible, *columns)),
        # A leak in any words would give one situation several prompts.
        is_usual_prompt=text.groupby(same_view).transform("nunique") == 1,
    )


def _names_visible_cards(
    chat: list[dict[str, str]], description: str, deal: str, seat: int, key: str
) -> bool:
    """Held against the deal itself, so that a fault in the situation shows too."""
    board_is_out = "/" in key
    visible = [*deal[2:3] * board_is_out, *deal[seat : seat + 1]]
    told = chat[-1]["content"] or "" if len(chat) else ""
    return CARD.findall(told.replace(description, "", 1)) == visible


def _tells_own_state(
    game: Game, chat: list[dict[str, str]], _description: str, deal: str, seat: int, _key: str
) -> bool:
    """Held against OpenSpiel's replay of the hand. A number may follow a state to keep it distinct."""
    told = (chat[-1]["content"] or "" if len(chat) else "").partition("\nState: ")[2]
    is_hand = deal.isdecimal() and int(deal) < game.form.payoff.size
    return is_hand and not {told, re.sub(r" \(\d+\)$", "", told)}.isdisjoint(
        _own_states(game, int(deal), seat)
    )


@lru_cache(maxsize=2**16)
def _own_states(game: Game, terminal: int, seat: int) -> set[str]:
    state, states = game.spiel.new_initial_state(), set()
    for action in game.state_at(game.routes.of_terminal[terminal]).history():
        if state.current_player() == seat:
            states.add(state_text(state.information_state_string()) or "start")
        state.apply_action(action)
    return states
