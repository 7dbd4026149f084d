"""Score an agent against opponents in both seats: exactly between two tables, and otherwise in matches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from soulread.agents.fixed import Fixed, seat_together
from soulread.agents.protocol import Agent, NamedAgent
from soulread.arena.matches import draws_from, play_hands
from soulread.arena.scores import Scores, exact_scores
from soulread.core.errors import SoulreadError
from soulread.core.seeds import generator
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Ints
from soulread.opponents.population import Opponent

STRETCHES = 12
MAX_HANDS, MAX_MATCHES = 10**7, 10**6


class Schedule(NamedTuple):
    """The matches against each opponent in each seat. All agents meet the same deals."""

    hands: int
    matches: int
    seed: int

    def checked(self) -> "Schedule":
        for name, value, most in (("hands", self.hands, MAX_HANDS), ("matches", self.matches, MAX_MATCHES)):
            if not (isinstance(value, int | np.integer) and 1 <= value <= most):
                raise SoulreadError(f"--{name} must be a whole number from 1 to {most:,}, not {value!r:.40}.")
        return self


def stretch_ends(hands: int) -> Ints:
    """The last hand of each stretch. They grow, since an agent learns most at first."""
    return np.unique(np.ceil(hands * np.linspace(0, 1, STRETCHES + 1)[1:] ** 2).astype(np.int64))


def score(
    game: Game,
    agent: Agent,
    opponents: Sequence[NamedAgent],
    schedule: Schedule,
    baseline: Fixed | None = None,
    tally: bool = False,
) -> Scores:
    """Tables are scored in `game`. `baseline`, usually the equilibrium, measures the luck of a dealt hand.

    With `tally`, `game` must be suitless, and the scores have their `last_actions`.
    """
    tables = [opponent.agent for opponent in opponents if isinstance(opponent.agent, Fixed)]
    if isinstance(agent, Fixed) and len(tables) == len(opponents):
        policy = agent.policy_in(game)
        fixed = [Opponent("", "", table.policy_in(game)) for table in tables]
        return exact_scores(game, fixed, lambda _: policy, tally)
    # Tables share one batch. An opponent with memory is a batch of its own.
    batches = [opponents] if len(tables) == len(opponents) else [[opponent] for opponent in opponents]
    played = [
        [_play(game.full, agent, batch, seat, schedule, baseline, tally) for batch in batches]
        for seat in SEATS
    ]
    parts = range(len(played[0][0]))
    return Scores(*(np.array([np.concatenate([b[n] for b in seat]) for seat in played]) for n in parts))


def _play(
    game: Game,
    agent: Agent,
    batch: Sequence[NamedAgent],
    seat: int,
    schedule: Schedule,
    baseline: Fixed | None,
    tally: bool,
) -> list[Floats]:
    """Chips, wins, chips by stretch and any tally, each starting with [opponent, match]."""
    (hands, matches, seed), first = schedule, batch[0]
    tables, ends = [o.agent for o in batch if isinstance(o.agent, Fixed)], stretch_ends(hands)
    outcomes = play_hands(
        game,
        seat,
        agent.start(seat, len(batch) * matches, generator(seed, "agent", first.name, seat)),
        seat_together(tables, matches)
        if tables
        else first.agent.start(1 - seat, matches, generator(seed, "opponent", first.name, seat)),
        draws_from([generator(seed, "live", opponent.name, seat) for opponent in batch], matches, hands),
        None if baseline is None else baseline.policy_in(game),
    )
    (chips, wins), so_far = np.zeros((2, len(batch) * matches)), dict.fromkeys(ends.tolist(), np.zeros(0))
    form, every_match = game.suitless.form, np.arange(chips.size)
    last_actions = np.zeros((chips.size, form.action_start[-1] if tally else 0))
    for hand, outcome in enumerate(outcomes, start=1):
        if tally:
            last_actions[every_match, form.last[seat, outcome.terminals]] += 1
        chips += outcome.chips
        wins += outcome.wins
        if hand in so_far:
            so_far[hand] = chips.copy()
    by_hand = np.diff(np.array(list(so_far.values())).T, prepend=0) / np.diff(ends, prepend=0)
    shape = len(batch), matches
    parts = [chips.reshape(shape) / hands, wins.reshape(shape) / hands, by_hand.reshape(*shape, -1)]
    return [*parts, last_actions.reshape(*shape, -1) / hands] if tally else parts
