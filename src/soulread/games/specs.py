"""What OpenSpiel's rules do not say about a game: names for its cards and actions, and its rules in words."""

from dataclasses import dataclass

from soulread.core.errors import unknown

ACTIONS = ("check", "bet", "call", "raise", "fold")

Rounds = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Situation:
    """What the player to act can see, without suits."""

    seat: int
    card: str
    board: str  # Empty until it is dealt.
    rounds: Rounds  # The actions so far in each betting round.
    legal: tuple[str, ...]

    @property
    def is_strong(self) -> bool:
        return self.card in ("K", self.board)

    @property
    def key(self) -> str:
        """Card, board and betting, such as `QK:bet,call/check`."""
        return f"{self.card}{self.board}:{'/'.join(','.join(actions) for actions in self.rounds)}"


@dataclass(frozen=True)
class Terminal:
    """One complete hand, with both players' cards."""

    cards: tuple[str, str]
    board: str
    rounds: Rounds

    @property
    def is_showdown(self) -> bool:
        return self.rounds[-1][-1] != "fold"


@dataclass(frozen=True)
class GameSpec:
    name: str
    title: str
    ranks: str  # By OpenSpiel's card number.
    unopposed_actions: dict[int, str]  # By OpenSpiel's action number, when no bet stands.
    facing_actions: dict[int, str]
    match_hands: int
    short_rules: str
    full_rules: str
    actions: tuple[str, ...] = ACTIONS  # The order in which a situation lists those that are legal.
    hole_cards: int = 1


KUHN = GameSpec(
    name="kuhn_poker",
    title="Kuhn poker",
    ranks="JQK",
    unopposed_actions={0: "check", 1: "bet"},
    facing_actions={0: "fold", 1: "call"},
    match_hands=3000,
    short_rules="Kuhn poker. Cards: J < Q < K. Ante 1, bet 1.",
    full_rules=(
        "The game is Kuhn poker for two players. The deck holds one jack (J), one queen (Q) and one king "
        "(K), from lowest to highest. Both players put 1 chip in the pot and get one card face down; the "
        "third card stays unseen. There is one round of betting. While no bet stands, a player may check "
        "or bet 1 chip. Against a bet, a player may call for 1 chip or fold and lose the pot. After two "
        "checks or a call, the higher card takes the pot."
    ),
)

LEDUC = GameSpec(
    name="leduc_poker",
    title="Leduc poker",
    ranks="JJQQKK",
    unopposed_actions={1: "check", 2: "bet"},
    facing_actions={0: "fold", 1: "call", 2: "raise"},
    match_hands=600,
    short_rules="Leduc poker. Cards: J < Q < K, and a pair wins. Bets 2, then 4.",
    full_rules=(
        "The game is Leduc poker for two players. The deck holds two jacks (J), two queens (Q) and two "
        "kings (K), from lowest to highest. Both players put 1 chip in the pot and get one card face down. "
        "A round of betting follows, then one board card is dealt face up, then a second round. Bets and "
        "raises are 2 chips in the first round and 4 in the second, and a round allows one bet and one "
        "raise. While no bet stands, a player may check or bet. Against a bet, a player may call, raise, "
        "or fold and lose the pot. At the showdown a card that pairs the board wins; otherwise the higher "
        "card wins, and equal cards split the pot."
    ),
)

SPECS = {spec.name: spec for spec in (KUHN, LEDUC)}


def game_spec(name: str) -> GameSpec:
    spec = SPECS.get(name.strip().lower())
    if spec is None:
        raise unknown("game", name, SPECS)
    return spec
