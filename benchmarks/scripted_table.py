"""A table of scripted no-limit players whose rates are known, as PHH text.

The players ignore their cards. Whoever bets the river is dealt cards afterwards, to fit its rate of bluffs.
"""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from soulread.holdem.cards import DECK, card_names
from soulread.scouting.holdem.counts import is_bluff

BIG_BLIND, STACK = 120, 36_000  # Every pot splits evenly.
OPENS = (0.50, 0.28, 0.21, 0.17, 0.12)  # By seats before the button.
SMALL_BLIND_OPENS, HEADS_UP_OPENS = 0.45, 0.85
BET_SIZES = (1 / 3, 1 / 2, 3 / 4, 1)


class Style(NamedTuple):
    opens: float = 1  # Times the usual rate.
    limps: float = 0  # Of the pots that it enters first.
    reraises: float = 0.08
    calls: float = 0.10  # An opening raise, outside the big blind.
    bets: float = 0.45
    # Added to the share of folds at which a bluff breaks even, on each street.
    overfolds: tuple[float, float, float, float] = (0, 0, 0, 0)
    overbluffs: float = 0  # Added to the share of river bluffs at which a call breaks even.


SOUND = Style()


def deal_log(styles: Sequence[Style], hands: int, seed: int) -> Iterator[str]:
    """The players are named `player 0` and so on, and the button moves each hand."""
    rng, size = random.Random(seed), len(styles)
    for number in range(hands):
        order = [(seat + number) % size for seat in range(size)]
        actions = _play([styles[player] for player in order], rng)
        yield (
            f"[{number + 1}]\nvariant = 'NT'\nantes = {[0] * size}\n"
            f"blinds_or_straddles = {[BIG_BLIND // 2, BIG_BLIND] + [0] * (size - 2)}\nmin_bet = {BIG_BLIND}\n"
            f"starting_stacks = {[STACK] * size}\nactions = {actions}\nvenue = 'table {seed}'\n"
            f"hand = {number}\nplayers = {[f'player {player}' for player in order]}\n\n"
        )


def _play(styles: list[Style], rng: random.Random) -> list[str]:
    size = len(styles)
    cards, standing = rng.sample(range(DECK), 2 * size + 5), list(range(size))
    holes = [card_names(cards[5 + 2 * seat : 7 + 2 * seat]) for seat in standing]
    actions, pot = [f"d dh p{seat + 1} ????" for seat in standing], 0
    for street, board in enumerate((cards[:0], cards[:3], cards[3:4], cards[4:5])):
        bets, waiting, raises, price = [0] * size, standing.copy(), 0, 0.0
        if street:
            actions.append(f"d db {card_names(board)}")
        else:
            bets[:2] = (BIG_BLIND // 2, BIG_BLIND) if size > 2 else (BIG_BLIND, BIG_BLIND // 2)
            waiting = standing[2:] + standing[:2] if size > 2 else [1, 0]
        while waiting and len(standing) > 1:
            seat = waiting.pop(0)
            folds, raising = _rates(styles[seat], seat, bets, street, raises, price)
            draw, total = rng.random(), pot + sum(bets)
            if draw < folds:
                standing.remove(seat)
                actions.append(f"p{seat + 1} f")
            elif draw < folds + raising and total < STACK // 8:
                bet = 3 * max(bets) or BIG_BLIND * max(1, round(rng.choice(BET_SIZES) * total / BIG_BLIND))
                price, raises = (bet - bets[seat]) / (total + bet - bets[seat]), raises + 1
                bets[seat], place = bet, standing.index(seat)
                waiting = standing[place + 1 :] + standing[:place]
                actions.append(f"p{seat + 1} cbr {bet}")
                if street == 3 and raises == 1:
                    bluffs = rng.random() < bet / (total + 2 * bet) + styles[seat].overbluffs
                    holes[seat] = _hole(cards, bluffs, rng) or holes[seat]
            else:
                bets[seat] = max(bets)
                actions.append(f"p{seat + 1} cc")
        if len(standing) == 1:
            return actions
        pot += sum(bets)
    # The last player to bet on the river shows first.
    first = next((int(action[1]) - 1 for action in reversed(actions) if raises and "cbr" in action), 0)
    return actions + [
        f"p{seat + 1} sm {holes[seat]}" for seat in sorted(standing, key=lambda s: (s < first, s))
    ]


def _hole(dealt: list[int], bluffs: bool, rng: random.Random) -> str:
    """Two cards that are a bluff on the board, or are not. Empty if few are."""
    rest = [card for card in range(DECK) if card not in dealt]
    holes = (tuple(rng.sample(rest, 2)) for _ in range(50))
    return card_names(next((hole for hole in holes if is_bluff(hole, tuple(dealt[:5])) == bluffs), ()))


def _rates(
    style: Style, seat: int, bets: list[int], street: int, raises: int, price: float
) -> tuple[float, float]:
    """The chances of a fold and of a bet or raise."""
    size = len(bets)
    if bets[seat] == max(bets):
        return 0, style.bets
    if not street and not raises:
        usual = HEADS_UP_OPENS if size == 2 else OPENS[min(size - 1 - seat, 4)] if seat else SMALL_BLIND_OPENS
        enters = min(style.opens * usual, 1)
        return 1 - enters, enters * (1 - style.limps)
    if not street and raises == 1 and bets[seat] < BIG_BLIND:
        return max(1 - style.calls - style.reraises, 0), style.reraises
    return min(max(price + style.overfolds[street], 0), 1), style.reraises
