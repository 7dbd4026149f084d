"""One entry under `games`, and what an edit makes stale."""

import re
import shutil

import pytest

from soulread.core.errors import SoulreadError
from soulread.core.params import read_params, template_root, validate
from soulread.opponents.config import WindowsConfig
from soulread.settings.overrides import assign, write_overrides
from soulread.settings.per_game import game_parts
from soulread.settings.schema import Settings, load_settings
from soulread.workflow.graph import stage_graph
from stages import settings as settings_stage

DICE = {"openspiel": "liars_dice(dice_sides=2)", "rules": "Bid or call."}


def test_one_entry_has_defaults_that_single_keys_change(workspace):
    before = game_parts(load_settings(), "kuhn_poker")
    write_overrides(
        workspace, {"+games.dice": DICE, "windows.dice.matches": 60, "+mixtures.d": {"game": "dice"}}
    )
    settings = load_settings()
    assert settings.games == ["kuhn_poker", "leduc_poker", "dice"]
    expected = WindowsConfig(**WindowsConfig.defaults("dice") | {"matches": 60})
    assert settings.windows["dice"] == WindowsConfig.of("dice") == expected
    assert {o.style for o in settings.population["dice"].opponents.values()} <= set(settings.styles["dice"])
    assert game_parts(settings, "kuhn_poker") == before


@pytest.mark.parametrize(
    ("key", "value", "parts"),
    [
        ("profiler.kuhn_poker.max_epochs", 3, {"profiler"}),
        ("styles.kuhn_poker.gto.wordings", ["is sound."], {"styles"}),
        ("styles.leduc_poker.gto.wordings", ["is sound."], set()),
        ("evaluation.kuhn_poker.held_out.bluff-mild", "absent", {"evaluation"}),
        ("+agents.mine", {"agent": "opponents.mine:Mine"}, {"agents"}),
        ("+agents.mine", {"agent": "opponents.mine:Mine", "games": ["leduc_poker"]}, set()),
    ],
)
def test_an_edit_changes_only_its_own_part(key, value, parts):
    params = read_params()
    assign(params, key, value)
    before, after = (game_parts(s, "kuhn_poker") for s in (load_settings(), validate(Settings, params, "")))
    assert {name for name in before if before[name] != after[name]} == parts


def test_a_stage_refuses_params_that_dvc_has_not_recorded(workspace, edit, monkeypatch):
    settings_stage.main("kuhn_poker")
    monkeypatch.setenv("DVC_STAGE", "windows@kuhn_poker")
    assert WindowsConfig.of("kuhn_poker").lengths == [10]
    edit("lengths: [10]", "lengths: [5]")
    with pytest.raises(SoulreadError, match="has changed since the stage settings@kuhn_poker ran"):
        WindowsConfig.of("kuhn_poker")


@pytest.mark.parametrize(
    "games", ["[kuhn_poker, dice, leduc_poker]", "{kuhn_poker: {}, dice: {rules: x}, leduc_poker: }"]
)
def test_dvc_takes_a_list_or_a_mapping_and_no_language_model(tmp_path, games):
    """DVC does not document that `matrix` runs over a mapping's keys."""
    shutil.copy(template_root() / "dvc.yaml", tmp_path)
    (tmp_path / ".dvc").mkdir()
    (tmp_path / ".dvc" / "config").write_text("[core]\n    no_scm = true\n    analytics = false\n")
    (tmp_path / "params.yaml").write_text(f"games: {games}\nholdem: {{study: {{seeds: []}}}}\n")
    graph = stage_graph(tmp_path, ["report"])
    for stage in ("solve", "matrix", "fights"):
        assert {f"{stage}@{game}" for game in ("kuhn_poker", "dice", "leduc_poker")} <= set(graph)
    assert not [name for name in graph if re.match("train|tabulate|mixture", name)]
    assert "settings@dice" in graph.predecessors("matrix@dice")
