from pathlib import Path

import numpy as np
import pytest
import torch

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.arena.holdem.config import HoldemConfig
from soulread.core.params import read_yaml
from soulread.holdem.cards import parse_cards
from soulread.holdem.engine import act, post_blinds
from soulread.holdem.hands import Hands

LETTERS = "fchpa"  # Fold, check or call, half pot, pot, all in.


@pytest.fixture(scope="session", autouse=True)
def one_torch_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def written():
    """Build a hand from its actions and its cards (button, big blind, board), from the button's side."""

    def build(actions, cards="AhAd 7c2d Ks9h4c 3s Jd", stacks=(100, 100)):
        betting = post_blinds(1, stacks)
        for letter in actions.replace(" ", ""):
            act(betting, np.array([0]), np.array([LETTERS.index(letter)]))
        return Hands(betting, np.array([parse_cards(cards)], np.int8), np.array([0]))

    return build


@pytest.fixture(scope="session")
def small() -> HoldemConfig:
    return HoldemConfig.model_validate(read_yaml(Path(__file__).with_name("small.yaml")))


@pytest.fixture(scope="session")
def paper(small):
    """The small settings of the paper's agent, with changes."""
    return lambda **changes: PaperConfig.model_validate(small.paper.changed(changes))
