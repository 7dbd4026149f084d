"""Walk OpenSpiel's rules once into sequence form."""

from typing import Any, NamedTuple

import numpy as np

from soulread.games.sequence_form import SEATS, SequenceForm
from soulread.games.specs import GameSpec, Rounds, Situation, Terminal


class Walk(NamedTuple):
    form: SequenceForm
    infosets: tuple[str, ...]
    situations: tuple[Situation, ...]
    terminals: tuple[Terminal, ...]


def layout(
    situations: tuple[Situation, ...], parent: Any, last: Any, chance: Any, payoff: Any
) -> SequenceForm:
    return SequenceForm(
        seat_start=np.searchsorted([situation.seat for situation in situations], [0, 1, 2]),
        action_start=np.cumsum([1, *(len(situation.legal) for situation in situations)]),
        parent=np.array(parent, dtype=np.int64),
        last=np.ascontiguousarray(last, dtype=np.int64),
        chance=np.array(chance, dtype=np.float64),
        payoff=np.array(payoff, dtype=np.float64),
    )


def walk(spec: GameSpec) -> Walk:
    import pyspiel  # A game that comes from the cache does without it.

    # Until the walk ends, a sequence goes by its information state and action.
    found: dict[str, tuple[Situation, tuple[str, str] | None]] = {}
    leaves, hole = [], spec.hole_cards

    def cards(dealt: str, seat: int) -> str:
        return "".join(sorted(dealt[seat * hole : (seat + 1) * hole]))

    def visit(state: Any, dealt: str, rounds: Rounds, last: tuple[Any, ...], chance: float) -> None:
        if state.is_terminal():
            terminal = Terminal((cards(dealt, 0), cards(dealt, 1)), dealt[2 * hole :], rounds)
            leaves.append((terminal, last, chance, state.returns()[0]))
        elif state.is_chance_node():
            next_rounds = (*rounds, ()) if len(dealt) + 1 >= 2 * hole else rounds
            for card, probability in state.chance_outcomes():
                visit(state.child(card), dealt + spec.ranks[card], next_rounds, last, chance * probability)
        else:
            seat, infoset = state.current_player(), state.information_state_string()
            names = spec.facing_actions if "bet" in rounds[-1] else spec.unopposed_actions
            legal = {names[number]: number for number in state.legal_actions()}
            if infoset not in found:
                ordered = tuple(action for action in spec.actions if action in legal)
                found[infoset] = (
                    Situation(seat, cards(dealt, seat), dealt[2 * hole :], rounds, ordered),
                    last[seat],
                )
            for action in found[infoset][0].legal:
                played = (last[0], (infoset, action)) if seat else ((infoset, action), last[1])
                visit(
                    state.child(legal[action]), dealt, (*rounds[:-1], (*rounds[-1], action)), played, chance
                )

    visit(pyspiel.load_game(spec.name).new_initial_state(), "", (), (None, None), 1.0)

    infosets = tuple(sorted(found, key=lambda infoset: found[infoset][0].seat))
    situations = tuple(found[infoset][0] for infoset in infosets)
    moves = [None, *((infoset, action) for infoset in infosets for action in found[infoset][0].legal)]
    number = {move: index for index, move in enumerate(moves)}
    terminals, lasts, chances, payoffs = zip(*leaves, strict=True)
    parent = [number[found[infoset][1]] for infoset in infosets]
    last = [[number[played[seat]] for played in lasts] for seat in SEATS]
    return Walk(layout(situations, parent, last, chances, payoffs), infosets, situations, terminals)
