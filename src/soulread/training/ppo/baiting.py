"""An attacker that plays badly on a schedule, to mislead a read, and strikes in between."""

from typing import NamedTuple

import numpy as np

from soulread.agents.holdem.network import Network
from soulread.agents.holdem.objectives import masked_softmax
from soulread.agents.holdem.ppo.features import READ_START, feature_count, features, fill_read_features
from soulread.agents.holdem.ppo.policy import PpoPolicy
from soulread.agents.holdem.recorder import Decisions
from soulread.holdem.hands import Hands
from soulread.holdem.reads import SITTING, blank_reads, update_reads
from soulread.holdem.results import Results
from soulread.holdem.view import View

CERTAIN, LEAN = 40.0, 3.0
SOFTEN = 0.5  # A trained learner hardly mixes its actions, so it would try no others.


class Bait(NamedTuple):
    """The attacker's own logits times `skill`, plus a bias for each kind of action."""

    skill: float = 1
    fold: float = 0
    call: float = 0
    sized: float = 0
    all_in: float = 0


BAITS = {
    "always-fold": Bait(0, fold=2 * CERTAIN, call=CERTAIN),
    "always-call": Bait(0, call=CERTAIN),
    "always-all-in": Bait(0, call=CERTAIN, all_in=2 * CERTAIN),
    "random": Bait(0),
    "folds-more": Bait(fold=LEAN),
    "calls-more": Bait(fold=-2 * LEAN),
    "raises-more": Bait(sized=LEAN),
    "never-raises": Bait(sized=-CERTAIN, all_in=-CERTAIN),
}


class Schedule(NamedTuple):
    """Bait in the first `hands` of every `period`."""

    bait: str = ""
    hands: int = 0
    period: int = SITTING

    def __str__(self) -> str:
        when = "of a sitting" if self.period == SITTING else f"of every {self.period}"
        return f"{self.bait} for the first {self.hands} hands {when}" if self.hands else "never baits"


NEVER = Schedule()
TIMINGS = (4, SITTING), (12, SITTING), (40, SITTING), (4, 20), (12, 50)
SCHEDULES = (NEVER, *(Schedule(bait, *timing) for bait in BAITS for timing in TIMINGS))


def striker_from(learner: PpoPolicy) -> PpoPolicy:
    """A copy with the further inputs of a `Baiter`, to which it gives no weight yet."""
    inputs, *layers = learner.network.sizes
    sizes = [2 * inputs - READ_START + 2, *layers]
    network = Network(sizes, np.zeros(Network.parameter_count(sizes), np.float32))
    for (weight, bias), (old_weight, old_bias) in zip(network.layers, learner.network.layers, strict=True):
        weight[: len(old_weight)], bias[:] = old_weight, old_bias
    weight *= SOFTEN
    bias *= SOFTEN
    return PpoPolicy(network, learner.rules)


class Baiter:
    """Table n follows schedule n, counted round and round. All its sittings start together.

    Beside a learner's inputs it sees its own image, which is the read that its play has given the opponent,
    the age of the sitting, and its winnings in it.
    """

    reads, any_size = True, True

    def __init__(self, striker: PpoPolicy, schedules: list[Schedule]) -> None:
        self.network, self.rules, self.schedules = striker.network, striker.rules, schedules
        self._strikes: list[Decisions] = []

    def start_sittings(self, tables: np.ndarray, seats: np.ndarray, rng: np.random.Generator) -> None:
        self.rng, self.age = rng, 0
        self.image, self.won = blank_reads(len(tables), self.rules), np.zeros(len(tables), np.float32)
        self.seated = np.arange(len(tables)) // 2 % len(self.schedules)  # Both seats of a first hand.
        self._hands, self._period = np.array([(each.hands, each.period) for each in self.schedules])[
            self.seated
        ].T
        baits = np.array([BAITS.get(each.bait, Bait()) for each in self.schedules], np.float32)[self.seated]
        self._skill, self._bias = (
            baits[:, :1],
            baits[:, 1:].repeat((1, 1, len(self.rules.bet_sizes), 1), axis=1),
        )

    def probabilities(self, view: View) -> np.ndarray:
        own = feature_count(self.rules)
        inputs = features(view, spare=self.network.sizes[0] - own)
        fill_read_features(inputs, own, self.image.take(view.table, axis=0))
        inputs[:, -2], inputs[:, -1] = self.age / SITTING, np.tanh(self.won[view.table] / self.rules.stack)
        logits = self.network(inputs)
        baiting = self.age % self._period[view.table] < self._hands[view.table]
        tables = view.table[baiting]
        logits[baiting] = self._skill[tables] * logits[baiting] + self._bias[tables]
        chances = masked_softmax(logits, view.legal)
        made = inputs, view.legal, chances, view.table, view.betting["turn"]
        self._strikes.append(Decisions(*(field.compress(~baiting, axis=0) for field in made)))
        return chances

    def observe_hands(self, results: Results) -> None:
        cards = np.hstack([results.hole, results.hole, results.board])  # Its own, from either seat.
        update_reads(self.image, Hands(results.betting, cards, results.seat), self.rng)
        self.won += results.chips
        self.age += 1
        self.last_strikes, self._strikes = self._strikes, []

    def strikes(self) -> Decisions | None:
        """The decisions of the last hand that were no bait, if there were any."""
        if not any(len(made.table) for made in self.last_strikes):
            return None
        return Decisions(*map(np.concatenate, zip(*self.last_strikes, strict=True)))
