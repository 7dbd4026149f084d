"""What one player did in one hold'em hand."""

from collections import Counter
from collections.abc import Sequence

from pokerkit import (
    BoardDealing,
    Card,
    CheckingOrCalling,
    ChipsPushing,
    CompletionBettingOrRaisingTo,
    Folding,
    HoleCardsShowingOrMucking,
    HoleDealing,
    Label,
    StandardHighHand,
)

from soulread.formats.hand_histories.phh_log import Replayed

RIVER = 5  # Cards on the board.


def is_bluff(hole: Sequence[Card], board: Sequence[Card]) -> bool:
    """The hand is of no better kind than the board alone: it has no pair of its own, or a mere draw."""
    if len(board) == RIVER:
        shared = StandardHighHand.from_game((), board).entry.label
    else:
        repeats = sorted(Counter(card.rank for card in board).values(), reverse=True)
        kinds = {1: Label.HIGH_CARD, 2: Label.ONE_PAIR, 3: Label.THREE_OF_A_KIND, 4: Label.FOUR_OF_A_KIND}
        shared = Label.TWO_PAIR if repeats == [2, 2] else kinds[repeats[0]]
    # A higher flush or straight than the board's is no bluff either.
    is_made = shared in (Label.STRAIGHT, Label.FLUSH, Label.FULL_HOUSE, Label.STRAIGHT_FLUSH)
    own = StandardHighHand.from_game(hole, board)
    return own.entry.label == shared and not (is_made and own > StandardHighHand.from_game((), board))


def hand_counts(hand: Replayed, seat: int) -> dict[str, float]:
    """A blind is not voluntary, a check is not a call, and an all-in before the flop sees the flop."""
    counts, standing = Counter[str](), set(range(len(hand.names)))
    hole, board, bets = set[Card](), list[Card](), list[list[Card]]()
    is_bet_standing, answered_bets = False, 0
    for step in hand.state.operations:
        is_own = getattr(step, "player_index", None) == seat
        if isinstance(step, HoleDealing | HoleCardsShowingOrMucking) and is_own:
            hole |= {
                card for card in (step.cards if isinstance(step, HoleDealing) else step.hole_cards) if card
            }
        elif isinstance(step, BoardDealing):
            board, is_bet_standing = [*board, *step.cards], False
            counts["saw_flop"] |= seat in standing
        elif isinstance(step, Folding | CheckingOrCalling | CompletionBettingOrRaisingTo):
            is_fold, is_raise = isinstance(step, Folding), isinstance(step, CompletionBettingOrRaisingTo)
            is_call = isinstance(step, CheckingOrCalling) and step.amount > 0
            if is_own:
                counts.update(raises=is_raise, calls=is_call, folds=is_fold)
                if board:
                    counts.update(faced_bets=is_bet_standing, folds_to_bets=is_bet_standing and is_fold)
                    bets += [board] * is_raise
                else:
                    counts["entered"] |= is_raise or is_call
                    counts["raised_preflop"] |= is_raise
            elif is_call and len(board) == RIVER:
                answered_bets = sum(len(cards) == RIVER for cards in bets)
            is_bet_standing |= is_raise
            standing -= {step.player_index} if is_fold else set()

    showdown = seat in standing and len(standing) > 1
    is_known = len(hole) == 2 and all(board)
    bluffs = [is_known and is_bluff(tuple(hole), cards) for cards in bets]
    # Only an opening bet that is called and never raised is shown whatever the player holds.
    river = [bluff for bluff, cards in zip(bluffs, bets, strict=True) if len(cards) == RIVER]
    is_called = len(river) == answered_bets == 1 and _last_raiser(hand) == seat
    return {
        **counts,
        "hands": 1,
        "players": len(hand.names),
        "showdown": showdown,
        "actions": counts["raises"] + counts["calls"] + counts["folds"],
        "bets": len(bets),
        "bluffs": sum(bluffs),
        "unseen_bets": 0 if is_known else len(bets),
        "called_bets": is_called,
        "called_bluffs": is_called and river[0],
        "unseen_called_bets": is_called and not is_known,
        **_winnings(hand, seat, showdown),
    }


def _last_raiser(hand: Replayed) -> int:
    steps = reversed(hand.state.operations)
    return next(step.player_index for step in steps if isinstance(step, CompletionBettingOrRaisingTo))


def _winnings(hand: Replayed, seat: int, showdown: bool) -> dict[str, float]:
    """The log's own figures come first: they hold the rake. A showdown of unknown cards has no result."""
    history, state = hand.history, hand.state
    if history.finishing_stacks is not None and history.starting_stacks[seat] != float("inf"):
        chips = float(history.finishing_stacks[seat] - history.starting_stacks[seat])
    elif history.winnings is not None:
        pushed = sum(step.amounts[seat] for step in state.operations if isinstance(step, ChipsPushing))
        chips = float(state.payoffs[seat] - pushed + history.winnings[seat])
    else:
        shown = [step.hole_cards for step in state.operations if isinstance(step, HoleCardsShowingOrMucking)]
        is_settled = any(shown) and all(map(all, shown))
        chips = float(state.payoffs[seat]) if is_settled or not showdown else float("nan")
    big_blind = max((history.blinds_or_straddles or [0])[:2]) or history.min_bet or history.small_bet
    return {"chips": chips, "big_blinds": chips / float(big_blind or 1)}
