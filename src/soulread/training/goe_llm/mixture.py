"""Play a mixture's pairings into labelled prompts, with the columns that verl reads."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from soulread.core.errors import SoulreadError
from soulread.core.seeds import generator
from soulread.games.exact import terminal_probabilities
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, uniform_policy
from soulread.games.sums import ancestry, spread
from soulread.opponents.population import Population
from soulread.training.goe_llm.config import MixtureConfig, StyleConfig
from soulread.training.goe_llm.pairings import Pairing
from soulread.training.goe_llm.prompts import PromptLength, describe, messages

VALIDATION_SHARE = 0.2


def split_sizes(rows: int) -> dict[str, int]:
    validation = round(rows * VALIDATION_SHARE)
    return {"train": rows - validation, "validation": validation}


def play_mixture(
    population: Population,
    pairings: list[Pairing],
    config: MixtureConfig,
    styles: Mapping[str, StyleConfig],
    length: PromptLength,
    seed: int,
) -> dict[str, pd.DataFrame]:
    """One row for each decision of a labeller. Each split plays hands of its own."""
    splits = {}
    hands_played = 0
    for split, rows in split_sizes(config.rows).items():
        bounds = np.round(np.cumsum([0, *(pairing.share for pairing in pairings)]) * rows).astype(int)
        parts = []
        for pairing, count in zip(pairings, np.diff(bounds).tolist(), strict=True):
            if count:
                rng = generator(seed, "mixture", split, pairing.matchup, pairing.labeller)
                part = _play(
                    population, pairing, _descriptions(pairing, config, styles), config.explore, count, rng
                )
                parts.append(part.assign(hand=part["hand"] + hands_played))
                hands_played += count
        splits[split] = _with_prompts(pd.concat(parts, ignore_index=True), population, length)
    return splits


def _descriptions(pairing: Pairing, config: MixtureConfig, styles: Mapping[str, StyleConfig]) -> list[str]:
    if config.read == "none":
        return [""]
    if pairing.read.style not in styles:
        raise SoulreadError(f"params.yaml: styles.{config.game} has no wording for {pairing.read.style!r}.")
    wordings = styles[pairing.read.style].wordings
    return [
        describe(text, pairing.read.confidence) for text in wordings[: None if config.vary_wording else 1]
    ]


def _play(
    population: Population,
    pairing: Pairing,
    descriptions: list[str],
    explore: float,
    rows: int,
    rng: np.random.Generator,
) -> pd.DataFrame:
    game = population.game
    played = (1 - explore) * pairing.policy + explore * uniform_policy(game.form)
    chances = np.array(
        [
            [
                terminal_probabilities(game.form, played, opponent.policy, seat)
                for opponent in population.opponents
            ]
            for seat in SEATS
        ]
    ) * (pairing.opponents[:, :, None] / len(SEATS))
    # Only hands in which the labeller has a choice are played, so `rows` hands are enough.
    is_choice = spread(game.form, np.diff(game.form.action_start), root=0) > 1
    chooses = (ancestry(game) @ is_choice)[game.form.last] > 0
    if not chooses.all():
        chances *= chooses[:, None]
        chances /= chances.sum()
    seats, opponents, terminals = np.unravel_index(
        rng.choice(chances.size, rows, p=chances.ravel()), chances.shape
    )
    paths = {
        (seat, terminal): game.path(seat, terminal)
        for seat, terminal in set(zip(seats, terminals, strict=True))
    }
    decisions = [
        (hand, sequence)
        for hand, key in enumerate(zip(seats, terminals, strict=True))
        for sequence in paths[key]
        if is_choice[sequence]
    ]
    hand, sequence = np.array(decisions[:rows]).T
    infoset = game.infoset_of(sequence)

    # An explored action is not the labeller's, so labels are then drawn afresh.
    label = _draw_sequences(population, pairing, infoset, rng) if explore else sequence
    return pd.DataFrame(
        {
            "hand": hand,
            "matchup": pairing.matchup,
            "labeller": pairing.labeller,
            "opponent": [population.opponents[index].name for index in opponents[hand]],
            "style": pairing.read.style,
            "description": rng.choice(descriptions, rows)[hand],
            "seat": seats[hand],
            "situation": [game.situations[index].key for index in infoset],
            "label": [game.moves[number - 1][1] for number in label],
            "deal": [_deal(game, terminal) for terminal in terminals[hand]],
        }
    )


def _deal(game: Game, terminal: int) -> str:
    """All that was hidden, for the data checks: the terminal history's number, or in poker its cards."""
    if not game.spec.is_poker:
        return str(terminal)
    return "".join(game.terminals[terminal].cards) + game.terminals[terminal].board


def _draw_sequences(
    population: Population, pairing: Pairing, infosets: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    drawn = np.empty_like(infosets)
    for infoset in np.unique(infosets):
        where, options = infosets == infoset, population.game.sequences(infoset)
        drawn[where] = rng.choice(np.r_[options], where.sum(), p=pairing.policy[options])
    return drawn


def _with_prompts(frame: pd.DataFrame, population: Population, length: PromptLength) -> pd.DataFrame:
    game = population.game
    situations = {situation.key: situation for situation in game.situations}
    keys = list(zip(frame["situation"].tolist(), frame["description"].tolist(), strict=True))
    prompts = {key: messages(game.spec, situations[key[0]], key[1], length) for key in set(keys)}
    return with_verl_columns(frame, game.name, [prompts[key] for key in keys])


def with_verl_columns(frame: pd.DataFrame, game: str, prompts: list[list[dict[str, str]]]) -> pd.DataFrame:
    """The column `label` becomes verl's `reward_model`."""
    return frame.assign(
        data_source=f"soulread/{game}",
        prompt=prompts,
        reward_model=[{"style": "rule", "ground_truth": label} for label in frame["label"].tolist()],
        extra_info=[{"index": index} for index in range(len(frame))],
    ).drop(columns="label")


def labels(frame: pd.DataFrame) -> pd.Series:
    return frame["reward_model"].str.get("ground_truth")


def label_conflict(frame: pd.DataFrame) -> dict[str, float]:
    """How often one prompt carries different labels.

    `conflicted_rows` is the share of rows whose prompt has more than one label. `best_accuracy` is what
    always giving a prompt's commonest label would score.
    """
    counts = frame.groupby(["description", "situation", labels(frame)]).size().groupby(level=[0, 1])
    return {
        "conflicted_rows": float(counts.sum()[counts.size() > 1].sum() / len(frame)),
        "best_accuracy": float(counts.max().sum() / len(frame)),
    }
