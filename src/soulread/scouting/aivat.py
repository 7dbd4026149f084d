"""AIVAT (Burch and others, 2018): a player's winnings with most of the luck taken out, and no bias.

With one strategy known, the estimator's terms for cards, for the known player's actions and for imaginary
observations telescope. What is left is the expected result against a model of the other player, plus what
each of their real actions gained over that model. Any model leaves it unbiased; a good one makes it tight.
"""

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.formats.match_logs.hands import HIDDEN, endings_by_hand
from soulread.formats.match_logs.match_log import PlayerLog
from soulread.games.exact import chips_at_terminals, chips_per_hand, terminal_probabilities
from soulread.games.game import Game
from soulread.games.sequence_form import SEATS, Floats, Policy, realization_plan
from soulread.games.sums import gains_on_the_way
from soulread.opponents.population import Population
from soulread.scouting.estimate import estimate
from soulread.scouting.suits import full_policy


def aivat_values(game: Game, known: Policy, model: Policy, seat: int) -> Floats:
    """[terminal]: what stands for the known player's chips in `seat`. Their own card plays no part."""
    return chips_per_hand(game.form, known, model, seat) - gains_on_the_way(game, model, known, 1 - seat)


def own_luck_values(game: Game, known: Policy, model: Policy, seat: int) -> Floats:
    """The same where the other card may be hidden: only the luck of one's own card and choices comes out."""
    chances, chips = (
        terminal_probabilities(game.form, known, model, seat),
        chips_at_terminals(game.form, seat),
    )
    cards = np.unique([terminal.cards[seat] for terminal in game.terminals], return_inverse=True)[1]
    card_luck = np.bincount(cards, chances * chips) / np.bincount(cards, chances) - chances @ chips
    return -card_luck[cards] - gains_on_the_way(game, known, model, seat)


def corrected_chips(log: PlayerLog, known: Policy, population: Population) -> tuple[Floats, bool]:
    """Each hand's value for the player whose log and strategy these are, and whether it is the full AIVAT.

    Each half of the hands uses a model fitted to the other half, which keeps it independent of them.
    """
    numbers = np.unique(log.hands)
    has_suits = all(log.different[number].suits for number in numbers)
    game, known = (log.game, known) if has_suits else (log.game.suitless, log.game.without_suits(known))
    lookup, plan = endings_by_hand(game), realization_plan(game.form, known)
    terminals = np.zeros(len(log.different), np.int64)
    is_possible, is_hidden = np.zeros((2, len(log.different), len(SEATS)), bool)
    for number in numbers:
        hand = log.different[number]
        fitting = lookup[hand if has_suits else hand._replace(suits=())]
        terminals[number], is_possible[number] = fitting[0], plan[game.form.last[:, fitting]].any(axis=1)
        is_hidden[number] = np.equal(hand.ranks[:2], HIDDEN)
    if not (fits := is_possible[log.hands, log.seats]).all():
        raise SoulreadError(
            f"line {log.lines[fits.argmin()]}: the known strategy never plays as in this hand."
        )
    is_full = not is_hidden[log.hands, 1 - log.seats].any()
    if not is_full and is_hidden[log.hands, log.seats].any():
        raise SoulreadError(
            "AIVAT needs one of the two players' cards in every hand, and this log hides both."
        )

    # Seats alternate, so the halves take the hands in pairs.
    is_even, values = np.arange(log.hands.size) // 2 % 2 == 0, np.zeros(log.hands.size)
    for half in (is_even, ~is_even):
        rest = log[~half].other_side
        model = population.gto
        if rest.hands.size:
            model = full_policy(population, rest, estimate(population.suitless, rest.sightings()))
        model = model if has_suits else log.game.without_suits(model)
        table = np.array(
            [(aivat_values if is_full else own_luck_values)(game, known, model, s) for s in SEATS]
        )
        values[half] = table[log.seats[half], terminals[log.hands[half]]]
    return (values if is_full else values + log.chips), is_full
