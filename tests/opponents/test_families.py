import numpy as np
import pytest

from soulread.core.errors import SoulreadError
from soulread.games.exact import exploitability
from soulread.games.sequence_form import uniform_policy
from soulread.games.sums import totals
from soulread.opponents.families import FAMILIES, draw_family


def draw(population, name, count, seed=1):
    return np.array(draw_family(population.suitless.game, population.suitless.gto, name, count, seed))


@pytest.mark.parametrize("name", FAMILIES)
def test_members_are_policies_and_a_longer_list_extends_a_shorter(population, name):
    members = draw(population, name, 6)
    assert (members >= 0).all() and (members[:, 0] == 1).all()
    np.testing.assert_allclose(totals(population.game.suitless.form, members), 1)
    np.testing.assert_array_equal(members[:3], draw(population, name, 3))
    assert not np.array_equal(members[:3], draw(population, name, 3, seed=2))


def test_bugs_are_in_a_quarter_of_the_situations(leduc):
    changes = totals(leduc.game.suitless.form, np.abs(draw(leduc, "bugs", 3) - leduc.suitless.gto))
    np.testing.assert_array_equal((changes > 0).mean(axis=1), 0.25)


def test_snapshots_have_learned_something(kuhn):
    form = kuhn.game.suitless.form
    risks = [exploitability(form, member) for member in draw(kuhn, "snapshots", 12)]
    assert 0.01 < np.mean(risks) < 0.5 * exploitability(form, uniform_policy(form))


def test_an_unknown_family_is_named(kuhn):
    with pytest.raises(SoulreadError, match="nosy"):
        draw(kuhn, "nosy", 1)
