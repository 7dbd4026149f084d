import json
import sys

import numpy as np
import pyspiel
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import cfr
from open_spiel.python.algorithms.exploitability import exploitability

import soulread
from soulread.core.errors import SoulreadError
from soulread.core.params import template_root, validate
from soulread.formats.policy_file import read_policy, write_policy
from soulread.opponents.config import OpponentConfig


@pytest.mark.parametrize(("game", "expected"), [("kuhn", 0.000631903), ("leduc", 0.001951275)])
def test_the_reference_strategies_give_their_exploitability(game, expected):
    path = template_root().parent / "shared" / "data" / "acpc" / f"{game}.strategy"
    if not path.is_file():
        pytest.skip("The reference ACPC files are not in ../shared.")
    assert soulread.exploitability(f"{game}_poker", path)["exploitability"] == pytest.approx(
        expected, abs=1e-9
    )


@pytest.mark.parametrize("kind", ["csv", "acpc", "openspiel"])
@settings(max_examples=3)
@given(st.integers(0, 10**6), st.booleans())
def test_a_policy_survives_each_format(population, arbitrary_policy, tmp_path_factory, kind, seed, pooled):
    game, path = population.game, tmp_path_factory.mktemp("policy") / "policy.txt"
    policy = arbitrary_policy(game.suitless, seed)[game.pooled] if pooled else arbitrary_policy(game, seed)
    write_policy(path, game, policy, kind)
    assert np.allclose(read_policy(path, game), policy, rtol=0, atol=1e-15)


def resaved(kuhn, path, resave):
    write_policy(path, kuhn.game, kuhn.policy("bluff3"))
    path.write_bytes(resave(path.read_text()).encode())
    return read_policy(path, kuhn.game)


def as_long_table(text):
    header, *rows = (line.rsplit(",", 5) for line in text.splitlines())
    cells = [
        f"{row[0]},{action},{p}" for row in rows for action, p in zip(header[1:], row[1:], strict=True) if p
    ]
    return "\n".join(["Info state,Action,Probability", *cells])


@pytest.mark.parametrize(
    ("name", "resave"),
    [
        ("p.csv", lambda text: "\ufeffMy bot\r\n\r\n" + text.replace("\n", "\r\n,,,,,\r\n")),
        ("p.csv", lambda text: text.replace(",", ";").replace('check;bet"', 'check,bet"').replace(".", ",")),
        ("p.csv", lambda text: text.replace("0.75", "75%").upper()),
        ("p.csv", as_long_table),
        ("p.strategy", lambda text: "My bot\n" + text.replace(" ", "\t").replace("\n", "\r\n\r\n").upper()),
        ("p.strategy", lambda text: text.replace("43:", "9s:").replace("47:", "Ts:").replace("51:", "Js:")),
    ],
)
def test_files_as_people_save_them_read_the_same(kuhn, tmp_path, name, resave):
    assert resaved(kuhn, tmp_path / name, resave) == pytest.approx(kuhn.policy("bluff3"))


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("p.csv", "0.75", "0.5", "line 2: .*sum to 0.75"),
        ("p.csv", "0.75", "often", "line 2: 'often' is not a probability"),
        ("p.csv", "J:,", "A:,", "line 2: 'a:' is not a situation"),
        ("p.csv", "Q:,", "J:,", "is also on line 2"),
        ("p.csv", "situation", "thing", "whose header is"),
        ("p.strategy", "43: 0.0", "43: 0.1", "line 1: 'fold' is not legal"),
        ("p.strategy", "43: 0.0", "43:", "line 1: expected a situation"),
        ("p.strategy", "43:r ", "#", r"'43:r' \(seat 1\) is missing"),
        ("p.strategy", "43:r ", "42:r ", "this file names 4"),
    ],
)
def test_a_bad_file_is_named(kuhn, tmp_path, name, old, new, message):
    with pytest.raises(SoulreadError, match=message):
        resaved(kuhn, tmp_path / name, lambda text: text.replace(old, new, 1))


def test_openspiel_objects_go_in_and_come_out(tmp_path):
    game = pyspiel.load_game("kuhn_poker")
    python, native = cfr.CFRSolver(game), pyspiel.CFRSolver(game)
    for _ in range(5):
        python.evaluate_and_update_policy()
        native.evaluate_and_update_policy()
    expected = pytest.approx(exploitability(game, python.average_policy()))
    for policy in (python.average_policy(), native.average_policy(), native.tabular_average_policy()):
        assert soulread.exploitability("kuhn_poker", policy)["exploitability"] == expected
    assert exploitability(game, soulread.to_openspiel("kuhn_poker", native.average_policy())) == expected
    soulread.convert("kuhn_poker", python.average_policy(), tmp_path / "table.json", "openspiel")
    assert (
        pyspiel.exploitability(game, pyspiel.TabularPolicy(json.loads((tmp_path / "table.json").read_text())))
        == expected
    )
    rows = soulread.evaluate("kuhn_poker", "gto", [python.average_policy(), spiel_policy.TabularPolicy(game)])
    assert [row["opponent"] for row in rows[::2]] == ["TabularPolicy", "TabularPolicy 2"]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (42, "is not a policy"),
        (spiel_policy.UniformRandomPolicy(pyspiel.load_game("leduc_poker")), "for leduc_poker, not for kuhn"),
        (lambda state: 1 / 0, "failed at '0': ZeroDivisionError"),
        (lambda state: {0: 0.4}, "sum to 0.4"),
        ("no_such_module:policy", "ModuleNotFoundError"),
    ],
)
def test_a_bad_object_is_named(policy, message):
    with pytest.raises(SoulreadError, match=message):
        soulread.exploitability("kuhn_poker", policy)


def test_a_module_in_params_joins_the_population(tmp_path, monkeypatch):
    soulread.init(tmp_path)
    monkeypatch.chdir(tmp_path / "stages")
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "opponents" / "bold.py").write_text("def policy(state):\n    return {1: 1.0}\n")
    params, entry = tmp_path / "params.yaml", '      bold: {style: bluff, policy: "opponents.bold:policy"}\n'
    params.write_text(params.read_text().replace("    opponents:\n", "    opponents:\n" + entry, 1))
    assert "bold" in {row["opponent"] for row in soulread.evaluate("kuhn_poker", "gto")}
    assert soulread.exploitability("kuhn_poker", "bold")["exploitability"] == pytest.approx(1 / 3)


@pytest.mark.parametrize("policy", ["mine.csv", "opponents/../mine.csv", "mine:policy"])
def test_a_policy_that_dvc_would_not_track_is_refused(policy):
    with pytest.raises(SoulreadError, match="DVC would not notice"):
        validate(OpponentConfig, {"style": "bluff", "policy": policy}, "")
