import pytest

import soulread
from soulread.core.errors import SoulreadError
from soulread.core.params import param, read_yaml, template_root
from soulread.settings.schema import load_settings

PRESETS = {path.stem: read_yaml(path) for path in (template_root() / "presets").glob("*.yaml")}


@pytest.fixture
def params(tmp_path, monkeypatch):
    soulread.init(tmp_path / "workspace")
    monkeypatch.chdir(tmp_path / "workspace")
    return tmp_path / "workspace" / "params.yaml"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def test_the_shipped_params_are_the_default_preset(params):
    assert params.read_text() == (template_root() / "params.yaml").read_text()


@pytest.mark.parametrize("name", sorted(PRESETS))
def test_every_preset_is_valid_and_can_be_undone(params, name):
    before = read_yaml(params)
    soulread.preset(name)
    assert load_settings().preset == name
    keys = {key: value for key, value in PRESETS[name].items() if value != "absent" and key != "include"}
    assert {key: param(key, object) for key in keys} == keys
    soulread.preset("default")
    assert read_yaml(params) == before


def test_a_preset_keeps_the_users_other_changes(params):
    edit(params, "seed: 0", "seed: 7 # mine")
    assert "windows.kuhn_poker.matches" in soulread.preset("smoke")
    assert "seed: 7 # mine" in params.read_text()


def test_there_are_no_study_pages_before_the_study(params):
    with pytest.raises(SoulreadError, match="holds no study"):
        soulread.export_docs()


def test_a_misspelt_preset_key_changes_nothing(params):
    before = params.read_text()
    (params.parent / "presets" / "mine.yaml").write_text("seed: 3\nllm.dtpye: float32\n")
    with pytest.raises(SoulreadError, match=r"sets llm\.dtpye"):
        soulread.preset("mine")
    assert params.read_text() == before


def test_a_new_opponent_is_one_entry_and_commands_see_it_from_a_subfolder(params, monkeypatch):
    table = "leduc_poker/opponents.yaml\n"
    edit(params, table, table + "      rock: {style: tight, rule: tight, args: {t: 1}}\n")
    monkeypatch.chdir("stages")
    assert [row["style"] for row in soulread.evaluate("leduc_poker", "gto", "rock")] == ["tight"] * 2


def test_params_saved_on_windows_read_the_same(params):
    before = load_settings()
    params.write_bytes(
        b"\xef\xbb\xbf" + params.read_bytes().replace(b"\n", b"\r\n").replace(b"1.0e-05", b"1e-5")
    )
    assert load_settings() == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "kl_coefficient",
            "kl_coeficient",
            "recipes.grpo.grpo: unknown param 'kl_coeficient' .*'kl_coefficient'",
        ),
        ("seed: 0", "seed: 0\nsead: 1", "unknown param 'sead'"),
        ("kuhn_poker: {}", "kuhn: {}", "Unknown game 'kuhn'"),
        ("rows: 64000", "rows: many", "mixtures.kuhn-paper.rows: .*got 'many'"),
        ("recipe: grpo", "recipe: gpro", "Unknown recipe 'gpro'"),
        (
            "    opponents:\n",
            "    opponents:\n      x: {style: maniac, rule: uniform}\n",
            "no wording for the style 'maniac'",
        ),
        ("name: llm", "name: ../llm", "untuned_agents.kuhn-llm.name"),
        ("name: llm", "name: gto", "two agents are called 'gto'"),
        ("kl_clamp: 10", "kl_clamp: 5", "recipes.paper: verl needs"),
        ("seed: 0", "seed: 0\nseed: 1", "duplicate key"),
    ],
)
def test_a_slip_in_params_is_named(params, old, new, message):
    edit(params, old, new)
    with pytest.raises(SoulreadError, match=message):
        load_settings()
