"""What a mixture of tendencies must satisfy before a model trains on it."""

from collections.abc import Mapping

import great_expectations.expectations as gxe
import pandas as pd

from soulread.games.game import Game
from soulread.opponents.tendencies import TENDENCIES
from soulread.training.goe_llm.mixture import labels, split_sizes
from soulread.workflow.checks.mixture import CARD
from soulread.workflow.checks.suite import Checks, always, check, check_shape

TEXT = ("situation", "thought", "description", "data_source", "prompt", "reward_model", "extra_info")
COLUMNS = {"read": "int64"} | dict.fromkeys(TEXT, "object")


def check_open_mixture(
    name: str,
    game: Game,
    reads: pd.DataFrame,
    splits: Mapping[str, pd.DataFrame],
    rows: int,
    max_prompt_characters: int,
) -> dict[str, list[str]]:
    """The names of the checks that the reads and each split passed."""
    situations = {situation.key: situation for situation in game.situations}
    catalogue: Checks = {
        "every situation has a read": gxe.ExpectColumnDistinctValuesToEqualSet(
            column="situation", value_set=list(situations)
        ),
        **{
            f"{t} is a frequency": gxe.ExpectColumnValuesToBeBetween(column=t, min_value=0, max_value=1)
            for t in TENDENCIES
        },
        "one prompt for each read": gxe.ExpectColumnValuesToBeUnique(column="text"),
    }
    texts = {split: _texts(frame) for split, frame in {"reads": reads, **splits}.items()}
    passed = {
        "reads": check(
            f"{name}/reads", reads[["situation", *TENDENCIES]].assign(text=texts["reads"]), catalogue
        )
    }
    checks: Checks = {
        "legal label": always("label_is_legal"),
        "prompt length": gxe.ExpectColumnValuesToBeBetween(
            column="prompt_characters", min_value=1, max_value=max_prompt_characters
        ),
        "no read in both splits": always("read_in_one_split"),
        "prompt names only visible cards": always("names_visible_cards"),
    }
    for split, size in split_sizes(rows).items():
        frame, other = splits[split], texts["train" if split == "validation" else "validation"]
        passed[split] = check_shape(f"{name}/{split}", frame, size, COLUMNS)
        asked = [situations.get(key) for key in frame["situation"]]
        derived = frame[["situation", "read"]].assign(
            label_is_legal=[
                bool(s and label in s.legal) for s, label in zip(asked, labels(frame), strict=True)
            ],
            prompt_characters=texts[split].str.len(),
            read_in_one_split=~texts[split].isin(other),
            names_visible_cards=[
                bool(s and CARD.findall(chat[-1]["content"]) == [*s.board, s.card])
                for s, chat in zip(asked, frame["prompt"], strict=True)
            ],
        )
        passed[split] += check(f"{name}/{split}", derived, checks)
    return passed


def _texts(frame: pd.DataFrame) -> pd.Series:
    return frame["prompt"].map(lambda chat: "\n".join(message["content"] for message in chat))
