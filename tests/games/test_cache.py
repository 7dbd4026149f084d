from dataclasses import replace

import numpy as np
import pytest

from soulread.games import cache, walk
from soulread.games.dice import dice_spec
from soulread.games.specs import KUHN, LEDUC
from soulread.games.walk import walk_game


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / name)
    return tmp_path / "soulread"


def assert_is_the_walk(found, spec):
    expected = walk_game(spec)
    assert found[1:3] == expected[1:3]
    for ours, theirs in zip(
        (*found.form, *found.tree, found.views), (*expected.form, *expected.tree, expected.views), strict=True
    ):
        np.testing.assert_array_equal(ours, theirs, strict=True)


@pytest.mark.parametrize("spec", [KUHN, LEDUC, dice_spec("liars_dice(numdice=2,dice_sides=2)")])
def test_the_second_load_gives_the_same_game_without_a_walk(spec, monkeypatch):
    cache.cached_game(spec)
    monkeypatch.setattr(walk, "walk_game", None)
    assert_is_the_walk(cache.cached_game(spec), spec)


def flip_a_payoff(content):
    payoffs = walk_game(KUHN).form.payoff
    return content.replace(payoffs.tobytes(), (-payoffs).tobytes())


@pytest.mark.parametrize("damage", [lambda _: b"", lambda content: content[:1500], flip_a_payoff])
def test_a_damaged_file_is_rebuilt(damage):
    cache.cached_game(KUHN)
    path = cache.cache_path(KUHN)
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    assert_is_the_walk(cache.cached_game(KUHN), KUHN)
    assert path.read_bytes() != damaged


def test_a_cache_that_cannot_be_written_is_done_without(folder):
    folder.write_text("A file is in the folder's place.")
    assert_is_the_walk(cache.cached_game(KUHN), KUHN)


def test_a_changed_spec_or_openspiel_is_walked_again(monkeypatch):
    cache.cached_game(KUHN)
    assert {situation.card for situation in cache.cached_game(replace(KUHN, ranks="QKA")).situations} == {
        *"QKA"
    }
    before = cache.cache_path(KUHN)
    monkeypatch.setattr(cache, "version", lambda _: "99")
    assert cache.cache_path(KUHN) != before
