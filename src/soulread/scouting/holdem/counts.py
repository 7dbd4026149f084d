"""What each player did in one hand, as trackers count it."""

from soulread.formats.hand_histories.betting import BOARD_SIZES, FLOP, PREFLOP, RIVER, Betting, Decision
from soulread.formats.hand_histories.hand import CALL, CHECK, FOLD, RAISE, Cards, Hand
from soulread.formats.hand_histories.replay import Replay
from soulread.holdem import showdown
from soulread.holdem.cards import NO_CARD

# By name: what each counts, and out of what.
DEFINITIONS = {
    "VPIP": ("Hands with a call or raise before the flop", "Hands with a turn to act before the flop"),
    "PFR": ("Hands with a raise before the flop", "Hands with a turn to act before the flop"),
    "AFq": ("Bets and raises", "Bets, raises, calls and folds, on every street"),
    "WTSD": ("Showdowns", "Flops seen"),
    "fold to bet": ("Folds", "Bets and raises faced after the flop"),
    "bluff share": ("Those with no better kind of hand than the board's", "Bets and raises after the flop"),
    "bluff share, called on the river": ("The same", "River bets and raises that were called"),
    "3-bet": ("Re-raises", "Chances to re-raise the first raise before the flop"),
    "fold to 3-bet": ("Folds", "3-bets faced after making the first raise"),
    "continuation bet": ("Bets", "Chances to bet the flop first, as the last raiser before it"),
    "fold to continuation bet": ("Folds", "Continuation bets faced, that no one had raised"),
    "check-raise": ("Raises", "Chances to raise a bet after checking on that street"),
    "won at showdown": ("Showdowns with a share of any pot", "Showdowns"),
}
(
    VPIP, PFR, AFQ, WTSD, FOLD_TO_BET, BLUFF, CALLED_BLUFF,
    THREE_BET, FOLD_TO_THREE_BET, CBET, FOLD_TO_CBET, CHECK_RAISE, WON_SHOWDOWN,
) = range(0, 3 * len(DEFINITIONS), 3)  # fmt: skip
# An event is a statistic's number plus one of these. UNSEEN is a chance whose outcome the log hides.
NO, YES, UNSEEN = range(3)
POSITIONS = ("EP", "LJ", "HJ", "CO", "BTN", "SB", "BB")
MADE_BY_FIVE = (showdown.STRAIGHT, showdown.FLUSH, showdown.FULL_HOUSE, showdown.STRAIGHT_FLUSH)


def positions(hand: Hand) -> list[str]:
    """By seat. Heads-up, the button has the small blind."""
    size = len(hand.names)
    has_small_blind = size > 2 and not hand.blinds[0] >= hand.big_blind > hand.blinds[1]
    blinds = ["SB", "BB"] if has_small_blind else ["BB"]
    return blinds + [POSITIONS[max(5 - size + seat, 0)] for seat in range(len(blinds), size)]


def is_bluff(hole: Cards, board: Cards) -> bool:
    """The hand is of no better kind than the board alone: it has no pair of its own, or a mere draw."""
    own, shared = showdown.hand_rank(hole + board), showdown.hand_rank(board)
    kind = shared >> showdown.CLASS_SHIFT
    # A higher flush or straight than the board's is no bluff either.
    return own == shared if kind in MADE_BY_FIVE else own >> showdown.CLASS_SHIFT == kind


def bluffed(betting: Betting, bet: Decision) -> int:
    """NO, YES or UNSEEN."""
    hole, board = betting.holes[bet.seat], betting.boards[0][: BOARD_SIZES[bet.street]]
    return is_bluff(hole, board) if len(hole) == 2 and NO_CARD not in board else UNSEEN


def called_river_bet(betting: Betting) -> Decision | None:
    """The last bet or raise, if it was called and was that player's only one on the river.

    Such a bet is shown whatever the player holds, so these are a fair sample.
    """
    if betting.last_street < RIVER or len(betting.standing) == 1:
        return None
    river = [step for step in betting.decisions if step.street == RIVER]
    bets = [step for step in river if step.verb == RAISE]
    if bets and any(step.verb == CALL for step in river[river.index(bets[-1]) :]):
        return bets[-1] if sum(bet.seat == bets[-1].seat for bet in bets) == 1 else None
    return None


def events(played: Replay) -> list[list[int]]:
    """For each seat, every chance that a statistic counts, with what came of it."""
    betting = played.betting
    found: list[list[int]] = [[] for _ in played.paid]
    raisers = _before_the_flop(betting, found)
    if betting.boards[0]:
        _after_the_flop(betting, found, raisers[-1] if raisers else None)
        folded = {step.seat for step in betting.decisions if step.verb == FOLD and step.street == PREFLOP}
        at_showdown = betting.standing if len(betting.standing) > 1 else ()
        for seat, own in enumerate(found):
            if seat not in folded:
                own.append(WTSD + (seat in at_showdown))
        for seat in at_showdown:
            won = played.collected[seat]
            found[seat].append(WON_SHOWDOWN + (UNSEEN if won is None else won > 0))
        if bet := called_river_bet(betting):
            found[bet.seat].append(CALLED_BLUFF + bluffed(betting, bet))
    return found


def _before_the_flop(betting: Betting, found: list[list[int]]) -> list[int]:
    """Returns who raised, in order. A blind is not voluntary, and a walk gives no turn to act."""
    raisers, strongest = list[int](), dict[int, int]()
    for seat, street, verb, _, _, _, _, can_raise in betting.turns:
        if street > PREFLOP:
            break
        own = found[seat]
        if verb >= strongest.get(seat, FOLD):
            strongest[seat] = verb
        if verb != CHECK:
            own.append(AFQ + (verb == RAISE))
        if len(raisers) == 1 and can_raise:
            own.append(THREE_BET + (verb == RAISE))
        elif len(raisers) == 2 and seat == raisers[0]:
            own.append(FOLD_TO_THREE_BET + (verb == FOLD))
        if verb == RAISE:
            raisers.append(seat)
    for seat, verb in strongest.items():
        found[seat] += VPIP + (verb >= CALL), PFR + (verb == RAISE)
    return raisers


def _after_the_flop(betting: Betting, found: list[list[int]], aggressor: int | None) -> None:
    street, bettors, checked = PREFLOP, list[int](), set[int]()
    for step in betting.decisions:
        if step.street == PREFLOP:
            continue
        if step.street > street:
            street, bettors, checked = step.street, [], set()
        own, verb = found[step.seat], step.verb
        if verb != CHECK:
            own.append(AFQ + (verb == RAISE))
        if bettors:
            own.append(FOLD_TO_BET + (verb == FOLD))
            if street == FLOP and bettors == [aggressor]:
                own.append(FOLD_TO_CBET + (verb == FOLD))
            if step.seat in checked and step.can_raise:
                own.append(CHECK_RAISE + (verb == RAISE))
            checked.discard(step.seat)
        elif street == FLOP and step.seat == aggressor:
            own.append(CBET + (verb == RAISE))
        if verb == CHECK:
            checked.add(step.seat)
        elif verb == RAISE:
            bettors.append(step.seat)
            own.append(BLUFF + bluffed(betting, step))
