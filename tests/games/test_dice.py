import pyspiel
import pytest

from soulread.core.errors import SoulreadError
from soulread.formats.policy_file import read_policy, write_policy
from soulread.games.cfr import solve
from soulread.games.config import solver_config
from soulread.games.dice import dice_spec
from soulread.games.exact import exploitability
from soulread.games.game import load_game

SMALL = ["liars_dice(dice_sides=3)", "liars_dice(dice_sides=2,numdice=2)"]


def spiel_exploitability(game, policy):
    """The actions' names lead to OpenSpiel's numbers, so they are checked too."""
    rules = pyspiel.load_game(game.name)
    numbers = {
        rules.new_initial_state().action_to_string(0, n).lower(): n for n in range(len(game.spec.actions))
    }
    table = {
        infoset: list(zip(map(numbers.get, situation.legal), policy[game.sequences(index)], strict=True))
        for index, (infoset, situation) in enumerate(zip(game.infosets, game.situations, strict=True))
    }
    return pyspiel.exploitability(rules, table)


@pytest.mark.parametrize("name", SMALL)
def test_exploitability_is_openspiels(name, arbitrary_policy):
    game = load_game(name)
    policy = arbitrary_policy(game, seed=1)
    assert exploitability(game.form, policy) == pytest.approx(spiel_exploitability(game, policy))


@pytest.mark.parametrize("name", SMALL)
def test_a_solved_policy_file_is_an_equilibrium_to_openspiel(name, tmp_path):
    game = load_game(name)
    write_policy(tmp_path / "dice.json", game, solve(game, solver_config(game.name)).policy)
    assert spiel_exploitability(game, read_policy(tmp_path / "dice.json", game)) <= 1e-5


@pytest.mark.parametrize(
    ("name", "terminals"), [(SMALL[0], 3**2 * (2**6 - 1)), (SMALL[1], 2**4 * (2**8 - 1))]
)
def test_the_size_is_as_the_limit_reckons_it(name, terminals):
    assert len(load_game(name).terminals) == terminals


def test_a_name_as_people_type_it_is_the_same_game():
    assert dice_spec(" Liars_Dice( NumDice = 2, dice_sides=2 ) ").name == SMALL[1]
    assert dice_spec("liars_dice(dice_sides=6)") == dice_spec("liars_dice()") == dice_spec("liars_dice")


@pytest.mark.parametrize(("dice", "sides"), [(1, 7), (2, 3), (3, 2)])
def test_the_largest_games_are_those_that_the_refusal_names(dice, sides):
    assert dice_spec(f"liars_dice(numdice={dice},dice_sides={sides})").hole_cards == dice
    with pytest.raises(SoulreadError, match=rf"limit of 1,000,000.* {sides} (sides )?with"):
        load_game(f"liars_dice(numdice={dice},dice_sides={sides + 1})")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("(numdice=999999999999,dice_sides=999999999999)", "too large"),
        ("(sides=4)", "Did you mean 'dice_sides'"),
        ("(dice_sides=1)", "at least 2"),
        ("(numdice=1,numdice=2)", "twice"),
        ("(dice_sides=4", "Cannot read"),
        ("(dice_sides=four)", "Cannot read"),
        ("(dice_sides=4numdice=1)", "Cannot read"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(SoulreadError, match=message):
        load_game(f"liars_dice{settings}")
