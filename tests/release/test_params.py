"""The release's params.yaml and presets are still read, and each of their keys can still be set."""

import shutil
from pathlib import Path

import pytest

import soulread
from soulread.params import read_yaml, template_root
from soulread.pipeline.running.overrides import write_overrides
from soulread.pipeline.settings import load_settings

SHIPPED = Path(__file__).with_name("7f901aa") / "shipped"


def leaves(params, above=""):
    for key, value in params.items():
        if isinstance(value, dict) and value and all(isinstance(k, str) and "." not in k for k in value):
            yield from leaves(value, f"{above}{key}.")
        else:
            yield f"{above}{key}", value


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    soulread.init(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_released_params_are_read(workspace):
    shutil.copy(SHIPPED / "params.yaml", workspace)
    settings = load_settings()
    assert settings.games == ["kuhn_poker", "leduc_poker"]
    assert settings.holdem.model_dump().keys() >= read_yaml(SHIPPED / "params.yaml")["holdem"].keys()


def test_every_released_key_can_be_set(workspace):
    keys = dict(leaves(read_yaml(SHIPPED / "params.yaml")))
    del keys["preset"]
    write_overrides(workspace, keys | {"seed": 7})
    assert load_settings().seed == 7


@pytest.mark.parametrize("name", ["smoke", "paper", "study"])
def test_a_released_preset_applies_as_a_users_own(workspace, name):
    shutil.copy(SHIPPED / "presets" / f"{name}.yaml", workspace / "presets" / "mine.yaml")
    assert soulread.preset("mine")
    assert load_settings().preset == "mine"
    assert read_yaml(workspace / "params.yaml") != read_yaml(template_root() / "params.yaml")
