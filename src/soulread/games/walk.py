"""Walk OpenSpiel's rules once, into a tree and into sequence form."""

from array import array
from typing import Any, NamedTuple

import numpy as np

from soulread.core.errors import SoulreadError
from soulread.core.progress import progress
from soulread.games import naming, poker
from soulread.games.admission import check_size, load_spiel, too_large
from soulread.games.description import MAX_TERMINALS, GameSpec, Situation
from soulread.games.guard import failure
from soulread.games.sequence_form import SEATS, layout
from soulread.games.tree import CHANCE, TERMINAL, Tree, Walked

SUM_TOLERANCE = 1e-9
TERMINALS_PER_UPDATE = 4096


class _Infoset(NamedTuple):
    seat: int
    state: str
    parent: int
    first: int  # Its first sequence, numbered in the order of the walk.
    legal: list[int]  # As OpenSpiel lists them.
    actions: list[int]  # In the order of their names.
    names: tuple[str, ...]
    poker: Situation | None


def walk_game(spec: GameSpec) -> Walked:
    """Refuses a game that is too large, is not constant-sum or lacks perfect recall."""
    if not spec.unopposed_actions:  # The size of a game that soulread has words for is known.
        check_size(spec)
    walker = _Walker(spec)
    try:
        walker.walk()
    except SoulreadError:
        raise
    except (RuntimeError, ValueError, IndexError) as error:  # What C++ exceptions become.
        raise failure(spec.game_string, error) from None
    return walker.result()


class _Walker:
    def __init__(self, spec: GameSpec) -> None:
        self.spec, self.game = spec, load_spiel(spec.game_string)
        self.infosets: list[_Infoset] = []
        self.visits, self.actions, self.probabilities = array("i"), array("i", [-1]), array("d", [1.0])
        self.leaves, self.stakes = array("i"), array("d")
        self.total: float | None = None
        self._names: dict[tuple[str, ...], tuple[str, ...]] = {}

    def walk(self) -> None:
        """Depth first. A node's children get their numbers together, when it is visited."""
        numbers: tuple[dict[str, int], ...] = ({}, {})
        views: tuple[dict[tuple[int, int, float], int], ...] = ({}, {})
        stack, terminals, sequences = [(self.game.new_initial_state(), 0, 0, 0, 1.0)], 0, 1
        with progress(None, f"Walking {self.spec.name}") as bar:
            while stack:
                state, node, last0, last1, chance = stack.pop()
                player, child = state.current_player(), len(self.actions)
                if player >= 0:
                    text, parent = state.information_state_string(player), last1 if player else last0
                    number = numbers[player].setdefault(text, len(self.infosets))
                    if number == len(self.infosets):
                        self.infosets.append(self._infoset(state, player, text, parent, sequences))
                        sequences += len(self.infosets[-1].actions)
                    infoset = self.infosets[number]
                    if infoset.parent != parent or infoset.legal != state.legal_actions():
                        raise self._forgetful(infoset)
                    actions = infoset.actions
                    self.probabilities.extend([1.0] * len(actions))
                    for place in range(len(actions) - 1, -1, -1):
                        own = infoset.first + place
                        played: tuple[int, int] = (last0, own) if player else (own, last1)
                        stack.append(
                            (state.child(actions[place]), child + place, played[0], played[1], chance)
                        )
                elif player == CHANCE:
                    if not (outcomes := state.chance_outcomes()):
                        raise failure(self.spec.game_string, "a chance event has no outcome")
                    actions, odds = zip(*outcomes, strict=True)
                    number = -1
                    self.probabilities.extend(odds)
                    for place in range(len(actions) - 1, -1, -1):
                        after = state.child(actions[place])
                        stack.append((after, child + place, last0, last1, chance * odds[place]))
                else:
                    player, number, actions, payoff = TERMINAL, terminals, [], self._payoff(state)
                    self.stakes.extend((chance, payoff))
                    for seat, last, seen in ((0, last0, views[0]), (1, last1, views[1])):
                        # A hash in place of the string, since a million strings can fill gigabytes.
                        view = hash(state.information_state_string(seat)), last, payoff
                        self.leaves.extend((last, seen.setdefault(view, len(seen))))
                    terminals += 1
                    if terminals > MAX_TERMINALS:
                        raise too_large(self.spec, self.game)
                    if not terminals % TERMINALS_PER_UPDATE:
                        bar.update(TERMINALS_PER_UPDATE)
                self.visits.extend((node, player, number, child, len(actions)))
                self.actions.extend(actions)

    def _payoff(self, state: Any) -> float:
        """Seat 0's, less half of the constant that the two payoffs add up to."""
        first, second = state.returns()
        if self.total is None:
            self.total = first + second
        if not abs(first + second - self.total) <= SUM_TOLERANCE * max(1.0, abs(first)):
            raise SoulreadError(
                f"{self.spec.game_string} is not a zero-sum game: the payoffs add up to {self.total:g} in "
                f"one hand and to {first + second:g} in another."
            )
        return first - self.total / 2

    def _infoset(self, state: Any, seat: int, text: str, parent: int, first: int) -> _Infoset:
        if not (legal := state.legal_actions()):
            raise failure(self.spec.game_string, f"seat {seat} has no legal action at {text!r:.120}")
        if self.spec.is_poker:
            history = ((move.player, move.action) for move in state.full_history())
            situation, actions = poker.situation_after(self.spec, history, seat, legal)
            return _Infoset(seat, text, parent, first, legal, actions, situation.legal, situation)
        known = self.spec.unopposed_actions
        texts = tuple(known[n] if known else state.action_to_string(seat, n) for n in legal)
        if (names := self._names.get((*texts, *legal))) is None:
            names = self._names[*texts, *legal] = naming.action_names(texts, legal)
        return _Infoset(seat, text, parent, first, legal, legal, names, None)

    def _forgetful(self, infoset: _Infoset) -> SoulreadError:
        return SoulreadError(
            f"{self.spec.game_string} does not have perfect recall: seat {infoset.seat} can come to the "
            f"information state {infoset.state!r:.120} by different moves of its own, or with other "
            "legal actions."
        )

    def result(self) -> Walked:
        """Number the information sets and sequences seat by seat."""
        order = sorted(range(len(self.infosets)), key=lambda number: self.infosets[number].seat)
        infosets = [self.infosets[number] for number in order]
        seats, states = [infoset.seat for infoset in infosets], tuple(infoset.state for infoset in infosets)
        if idle := set(SEATS) - {infoset.seat for infoset in infosets if len(infoset.actions) > 1}:
            raise SoulreadError(
                f"{self.spec.game_string} is no two-player game: seat {min(idle)} never has a choice."
            )
        situations = tuple(
            infoset.poker or Situation(infoset.seat, "", "", (), infoset.names, key)
            for infoset, key in zip(infosets, naming.situation_keys(seats, states), strict=True)
        )
        sequence = np.argsort([0, *(i.first + place for i in infosets for place in range(len(i.actions)))])
        leaves, stakes = np.array(self.leaves).reshape(-1, 2, 2).T, np.array(self.stakes).reshape(-1, 2).T
        parents = sequence[[infoset.parent for infoset in infosets]]
        form = layout(situations, parents, sequence[leaves[0]], *stakes)
        visits = np.array(self.visits).reshape(-1, 5)
        player, index, first_child, children = np.ascontiguousarray(visits[np.argsort(visits[:, 0]), 1:].T)
        index[player >= 0] = np.argsort(order)[index[player >= 0]]
        tree = Tree(
            player, index, first_child, children, np.array(self.probabilities), np.array(self.actions)
        )
        return Walked(form, states, situations, tree, np.ascontiguousarray(leaves[1]))
