"""What a served model reads. It is made from what one seat saw, and stops growing in a long match."""

from collections import Counter, deque
from collections.abc import Iterator

from soulread.games.game import Game
from soulread.games.visible import decision_text, seen_hand

TASK = (
    "You play a match of many hands against one opponent, and you want to win as many chips as you can. "
    "The opponent may have habits that you can learn from earlier hands and exploit. Think briefly between "
    "<think> and </think>. Then copy the name of one of your actions in square brackets between <answer> and "
    "</answer>, and write nothing else: <think>your reasoning</think><answer>[action]</answer>"
)


class Memory:
    """One match from one seat: the latest `history` hands in order, and a count of those before them."""

    def __init__(self, game: Game, seat: int, history: int) -> None:
        self._game, self._seat, self._history = game, seat, history
        self._latest, self._earlier = deque[str](), Counter[str]()
        self._hands, self._chips = 0, 0.0

    def add(self, terminal: int) -> None:
        self._hands += 1
        self._chips += self._game.form.payoff[terminal] * (1 - 2 * self._seat)
        self._latest.append(self._hand_text(terminal))
        if len(self._latest) > self._history:
            self._earlier[self._latest.popleft()] += 1

    def messages(self, infoset: int) -> list[dict[str, str]]:
        lines = [
            *(self._past() if self._history and self._hands else ()),
            f"Now, hand {self._hands + 1}: {decision_text(self._game, infoset)}",
            f"Actions: {', '.join(self._game.situations[infoset].legal)}.",
        ]
        seat = f"You {('open', 'act second in')[self._seat]} every round." if self._game.spec.is_poker else ""
        return [
            {"role": "system", "content": f"{self._game.spec.full_rules} {seat}".strip() + f"\n\n{TASK}"},
            {"role": "user", "content": "\n".join(lines)},
        ]

    def _past(self) -> Iterator[str]:
        if earlier := self._earlier.total():
            commonest = self._earlier.most_common(self._history)
            yield f"Up to hand {earlier}, with how often each happened:"
            yield from (f"{count} x {text}" for text, count in commonest)
            if rest := earlier - sum(count for _, count in commonest):
                yield f"{rest} x something else."
        yield from (f"Hand {number}: {text}" for number, text in enumerate(self._latest, earlier + 1))
        yield f"Your chips so far: {round(self._chips, 6):+zg}."

    def _hand_text(self, terminal: int) -> str:
        seen = seen_hand(self._game, self._seat, terminal)
        if self._game.spec.is_poker:
            return seen.text
        # OpenSpiel's last state may leave out moves that the seat can deduce from its payoff.
        moves = ", ".join(f"{'you' if seat == self._seat else 'they'} {name}" for seat, name in seen.actions)
        return f"Moves: {moves}. {seen.text}"
