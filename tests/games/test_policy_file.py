import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soulread.core.errors import SoulreadError
from soulread.core.files import MAX_TEXT_BYTES
from soulread.formats.policy_file import read_policy, write_policy
from soulread.games.game import load_game


@pytest.fixture
def path(kuhn, tmp_path):
    write_policy(tmp_path / "policy.json", kuhn.game, kuhn.gto)
    return tmp_path / "policy.json"


def edited(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))
    return path


@given(st.integers(0, 10**6))
def test_a_policy_survives_its_file(population, arbitrary_policy, tmp_path_factory, seed):
    path, policy = tmp_path_factory.mktemp("policy") / "p.json", arbitrary_policy(population.game, seed)
    write_policy(path, population.game, policy)
    assert np.allclose(read_policy(path, population.game), policy, rtol=0, atol=1e-15)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        str.upper,
        lambda text: text.replace('"check"', '" Check "'),
        lambda text: text.replace('{"fold": 1.0}', '{"fold": 1, "call": 0, "raise": 0}'),
    ],
)
def test_files_as_people_save_them_read_the_same(kuhn, path, resave):
    path.write_bytes(resave(path.read_text()).encode())
    assert read_policy(path, kuhn.game) == pytest.approx(kuhn.gto)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"check": 0.5, "bet": 0.4}, r"at '0' sum to 0\.9, not to 1"),
        ({}, "sum to 0,"),
        ({"check": 1.5, "bet": -0.5}, "not a number from 0 to 1"),
        ({"check": float("nan")}, "is nan"),
        ({"check": "1"}, "not a number"),
        ({"check": True}, "not a number"),
        ({"call": 1}, "'call' is not legal at '0'; legal: check, bet"),
        ({"check": 0.5, "Check": 0.5}, "appears twice"),
        ([0.5, 0.5], "must map actions to probabilities"),
    ],
)
def test_a_bad_situation_is_named(kuhn, path, entry, message):
    with pytest.raises(SoulreadError, match=message):
        read_policy(edited(path, lambda content: content["policy"].update({"0": entry})), kuhn.game)


def test_one_seat_alone_is_refused(kuhn, path):
    def keep_seat_zero(content):
        content["policy"] = {key: row for key, row in content["policy"].items() if len(key) != 2}

    with pytest.raises(SoulreadError, match=r"situation '1p' \(seat 1\) is missing"):
        read_policy(edited(path, keep_seat_zero), kuhn.game)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not valid JSON"),
        (b"[]", "is a JSON object"),
        (b'{"format": 2, "game": "kuhn_poker", "policy": {}}', "format 2 is not known"),
        (b'{"format": 1, "game": "kuhn_poker", "policy": {"7": {}}}', "'7' is not a situation"),
        (b'{"format": 1, "format": 1}', "'format' appears twice"),
        (b"[" * 100_000, "not valid JSON"),
        (b"\xff\xfe{\x00", "not UTF-8"),
        (b" " * (MAX_TEXT_BYTES + 1), "larger than the limit of 32 MiB"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named(kuhn, path, content, message):
    path.write_bytes(content)
    with pytest.raises(SoulreadError, match=message):
        read_policy(path, kuhn.game)


def test_another_games_policy_is_refused(path):
    with pytest.raises(SoulreadError, match="for 'kuhn_poker', not for leduc_poker"):
        read_policy(path, load_game("leduc_poker"))
