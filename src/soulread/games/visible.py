"""What one player sees of a game: at a decision, and of a finished hand."""

from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from soulread.games.features import count_matrix as count_matrix
from soulread.games.features import listed as listed
from soulread.games.features import observed_features
from soulread.games.game import Game
from soulread.games.naming import action_names, state_text, told_state
from soulread.games.poker import HIDDEN as HIDDEN
from soulread.games.poker import VisibleHand as VisibleHand
from soulread.games.poker import opponent_moves as opponent_moves
from soulread.games.poker import tell_hand
from soulread.games.poker import visible_hand as visible_hand
from soulread.games.sequence_form import Ints
from soulread.games.tree import CHANCE


class SeenHand(NamedTuple):
    """A finished hand, as far as one seat saw it or can deduce it."""

    text: str
    actions: tuple[tuple[int, str], ...]  # (seat, name) in order. An action that it did not see is "?".
    # In poker its own rank, the opponent's or "?", and any board card. Elsewhere the chance events that it
    # knows, in OpenSpiel's words, with "?" for the others.
    cards: tuple[str, ...]


@cache
def lookalikes(game: Game, seat: int) -> Ints:
    """A number for each terminal history, shared by those that `seat` cannot tell apart.

    Its payoff and its own last sequence are the same within a class. A poker showdown shows the other card.
    """
    if not game.spec.is_poker:
        return game.views[seat].astype(np.int64)
    seen: list[object] = [visible_hand(terminal, seat) for terminal in game.terminals]
    if game is game.full:
        is_shown = [terminal.is_showdown for terminal in game.terminals]
        seen = list(zip(seen, game.views[seat], np.where(is_shown, game.views[1 - seat], -1), strict=True))
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(view, len(numbers)) for view in seen])


def decision_text(game: Game, infoset: int) -> str:
    """What the player to act knows, in words. It does not list the legal actions."""
    situation = game.situations[infoset]
    if game.spec.is_poker:
        return tell_hand(situation.card, situation.rounds, situation.board, situation.seat)
    return f"You are player {situation.seat}. State: {told_state(situation.key)}"


def seen_hand(game: Game, seat: int, terminal: int) -> SeenHand:
    """What `seat` knows when this terminal history is over. It is the same for all of its lookalikes."""
    return _seen(game, seat, int(lookalikes(game, seat)[terminal]))


@lru_cache(maxsize=2**16)
def _seen(game: Game, seat: int, view: int) -> SeenHand:
    members = np.flatnonzero(lookalikes(game, seat) == view)
    chips = game.form.payoff[members[0]] * (1 - 2 * seat)
    result = f"You {'win' if chips > 0 else 'lose'} {abs(chips):g}." if chips else "It is a draw."
    if game.spec.is_poker:
        own, other, board, rounds = visible_hand(game.terminals[members[0]], seat)
        shown = "" if other == HIDDEN else f" They show {other}."
        actions = tuple((turn % 2, action) for names in rounds for turn, action in enumerate(names))
        return SeenHand(
            f"{tell_hand(own, rounds, board, seat)}{shown} {result}", actions, (own, other, *board)
        )
    nodes = game.routes.of_terminal[members]
    moves = _common_moves(game, seat, [game.routes.down_to(node) for node in nodes])
    state = state_text(game.state_at(nodes[0]).information_state_string(seat))
    return SeenHand(
        f"Final state: {state}. {result}" if state else result,
        tuple(move for move in moves if move[0] != CHANCE),
        tuple(name for player, name in moves if player == CHANCE),
    )


def _common_moves(game: Game, seat: int, paths: list[list[int]]) -> list[tuple[int, str]]:
    """The moves on which all paths agree. Once they differ in whose turn it is, only the seat's own."""
    tree, state, moves, is_in_step = game.tree, game.spiel.new_initial_state(), [], True
    for depth, (node, child) in enumerate(pairwise(paths[0])):
        player, action = int(tree.player[node]), int(tree.action[child])
        is_in_step = is_in_step and all(tree.player[path[depth]] == player for path in paths)
        if player == seat or (is_in_step and all(tree.action[path[depth + 1]] == action for path in paths)):
            if player == CHANCE:
                moves.append((player, action_names([state.action_to_string(player, action)], [action])[0]))
            else:
                moves.append(
                    (player, game.situations[tree.index[node]].legal[child - tree.first_child[node]])
                )
        elif is_in_step:
            moves.append((player, HIDDEN))
        state.apply_action(action)
    return moves


@cache
def hand_features(game: Game, seat: int) -> csr_array:
    """[terminal, feature]: what `seat` saw in that hand. In poker, which of the opponent's possible moves."""
    if not game.spec.is_poker:
        return observed_features(game, seat, lookalikes(game, seat))
    moves = [opponent_moves(visible_hand(terminal, seat), seat) for terminal in game.terminals]
    number = {name: index for index, name in enumerate(sorted({name for seen in moves for name in seen}))}
    return count_matrix([np.array([number[name] for name in seen]) for seen in moves], len(number))
