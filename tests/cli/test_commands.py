"""The commands as a user runs them, in a folder that is no workspace."""

import json
import sys

import pytest

import soulread
from soulread.cli import soulread as root

SLOW_IMPORTS = {
    "numpy",
    "numba",
    "pandas",
    "pydantic",
    "torch",
    "sklearn",
    "prefect",
    "great_expectations",
    "dvc",
}


@pytest.fixture
def command(shell, tmp_path):
    return lambda *words, expect=0: shell("soulread", *words, cwd=tmp_path, expect=expect)


def all_commands(group, path=()):
    yield path
    for name, member in getattr(group, "commands", {}).items():
        yield from all_commands(member, (*path, name))


@pytest.mark.parametrize("path", list(all_commands(root)), ids=" ".join)
def test_help_loads_no_heavy_library(shell, tmp_path, path):
    done = shell(sys.executable, "-X", "importtime", "-m", "soulread", *path, "--help", cwd=tmp_path)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "Usage:" in done.stdout and "click" in imported
    assert not imported & SLOW_IMPORTS


def test_solve_then_measure(command):
    solved = json.loads(
        command("solve", "kuhn_poker", "--target", "1e-4", "--out", "new/gto.json", "--json").stdout
    )
    assert list(solved) == ["value", "exploitability", "iterations"]
    assert 1e-5 < solved["exploitability"] <= 1e-4
    measured = json.loads(command("exploitability", "kuhn_poker", "new/gto.json", "--json").stdout)
    assert measured == {"exploitability": pytest.approx(solved["exploitability"])}
    table = command("evaluate", "kuhn_poker", "--agent", "new/gto.json", "--opponent", "gto3").stdout
    assert "chips_per_hand" in table and "-0.0555" in table


def test_evaluate_prints_what_the_function_returns(command):
    printed = command("evaluate", "leduc_poker", "--agent", "gto", "--opponent", "tight1", "--json").stdout
    assert json.loads(printed) == soulread.evaluate("leduc_poker", "gto", ["tight1"])


def test_cycles_exits_1_only_if_there_is_one(command):
    ring = ["counter-bluff", "counter-passive", "counter-value"]
    assert json.loads(command("cycles", "kuhn_poker", *ring, "--json", expect=1).stdout) == {"cycles": [ring]}
    assert command("cycles", "kuhn_poker", *ring[:2]).stdout == "No cycle.\n"


def test_holdem_commands(command):
    equity = json.loads(command("holdem", "equity", "AhKd", "QsQc", "--json").stdout)
    assert equity == {"equity": pytest.approx(0.428352, abs=1e-6)}
    match = command("holdem", "match", "random", "always-call", "--hands", "200", "--seed", "3", "--json")
    assert json.loads(match.stdout) == soulread.holdem_match("random", "always-call", 200, seed=3)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve kuhn_pokr", "Unknown game 'kuhn_pokr'"),
        ("solve chess", "too large"),
        ("solve kuhn_poker --target 0", "target"),
        ("solve kuhn_poker --target nan", "target"),
        ("solve kuhn_poker --out half.json/x.json", "Cannot write half.json/x.json"),
        ("exploitability kuhn_poker half.json", "sum to 0.5"),
        ("holdem equity AhKd AhQc", "Ah"),
        ("preset smoke", "not in a workspace"),
        ("export-docs", "not in a workspace"),
        ("init .", "not an empty folder"),
        ("init fresh --preset smok", "Did you mean 'smoke'"),
    ],
)
def test_a_mistake_gets_one_line_and_status_2(command, tmp_path, words, cause):
    (tmp_path / "half.json").write_text('{"format": 1, "game": "kuhn_poker", "policy": {"0": {"bet": 0.5}}}')
    done = command(*words.split(), expect=2)
    assert not done.stdout and len(done.stderr.splitlines()) == 1 and cause in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["half.json"]
