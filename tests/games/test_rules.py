import numpy as np
import pytest

from soulread.core.errors import SoulreadError
from soulread.games.game import Terminal, load_game


def payoffs(game, terminal):
    return {game.form.payoff[index] for index, other in enumerate(game.terminals) if other == terminal}


def test_kuhn_king_bets_and_queen_calls():
    assert payoffs(load_game("kuhn_poker"), Terminal(("K", "Q"), "", (("bet", "call"),))) == {2}


@pytest.mark.parametrize(
    ("cards", "board", "chips"), [("KQ", "J", 5), ("QK", "J", -5), ("JK", "J", 5), ("QQ", "K", 0)]
)
def test_leduc_bet_raise_call_then_two_checks(cards, board, chips):
    rounds = (("bet", "raise", "call"), ("check", "check"))
    assert payoffs(load_game("leduc_poker"), Terminal(tuple(cards), board, rounds)) == {chips}


def test_leduc_has_its_known_size():
    game = load_game("leduc_poker")
    assert (len(game.infosets), len(game.terminals), len(game.suitless.situations)) == (936, 5520, 288)
    assert game.form.action_start[-1] == 2 * 1093 - 1  # The seats share the empty sequence.


def test_a_path_retells_the_seats_own_actions(population):
    game = population.game.suitless
    for index, terminal in enumerate(game.terminals):
        for seat in (0, 1):
            moves = [game.moves[sequence - 1] for sequence in game.path(seat, index)]
            assert [action for _, action in moves] == [
                a for actions in terminal.rounds for a in actions[seat::2]
            ]
            assert {situation.card for situation, _ in moves} == {terminal.cards[seat]}


def test_dropping_suits_keeps_a_symmetric_policy(population):
    game = population.game
    assert np.allclose(game.without_suits(population.gto)[game.pooled], population.gto)


def test_an_unknown_game_is_named_with_the_nearest():
    with pytest.raises(SoulreadError, match=r"Unknown game 'leduc'.*leduc_poker"):
        load_game("leduc")
