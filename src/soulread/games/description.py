"""What OpenSpiel's rules do not say about a game: its name, its rules in words, and names for its parts."""

from dataclasses import dataclass

ACTIONS = ("check", "bet", "call", "raise", "fold")  # Poker's.
MAX_TERMINALS = 1_000_000
MATCH_HANDS = 500

Rounds = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Situation:
    """What the player to act can see. Poker fills in the cards and rounds, and other games `state`."""

    seat: int
    card: str  # Without its suit.
    board: str  # Empty until it is dealt.
    rounds: Rounds  # The actions so far in each betting round.
    legal: tuple[str, ...]
    state: str = ""  # OpenSpiel's information state on one line, and unlike any other of the game.

    @property
    def is_poker(self) -> bool:
        return not self.state

    @property
    def is_strong(self) -> bool:
        return self.card in ("K", self.board)

    @property
    def key(self) -> str:
        """A short name. In poker it is the card, board and betting, such as `QK:bet,call/check`."""
        return self.state or f"{self.card}{self.board}:{'/'.join(map(','.join, self.rounds))}"


@dataclass(frozen=True)
class Terminal:
    """One complete hand, with both players' cards. Outside poker it has one round and no cards."""

    cards: tuple[str, str]
    board: str
    rounds: Rounds

    @property
    def is_showdown(self) -> bool:
        return self.rounds[-1][-1] != "fold"


@dataclass(frozen=True)
class GameSpec:
    name: str  # Its key in params.yaml, or else its game string.
    title: str
    ranks: str  # By OpenSpiel's card number.
    unopposed_actions: dict[int, str]  # By OpenSpiel's action number. If empty, OpenSpiel names them.
    facing_actions: dict[int, str]  # Poker's, when a bet stands.
    match_hands: int
    short_rules: str
    full_rules: str
    actions: tuple[str, ...] = ACTIONS
    hole_cards: int = 1
    openspiel: str = ""  # The game string, if it is not `name`.
    is_fixed: bool = True  # False if the rules come from a file or from Python code, which may change.

    @property
    def is_poker(self) -> bool:
        """Whether it has poker's layer of cards and betting rounds, as Kuhn and Leduc do."""
        return bool(self.facing_actions)

    @property
    def game_string(self) -> str:
        return self.openspiel or self.name
