import shutil

import pytest

from soulread.core.params import template_root


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """The files of a workspace that params are read from, without git or DVC."""
    for folder in ("presets", "populations", "opponents"):
        shutil.copytree(template_root() / folder, tmp_path / folder)
    shutil.copy(template_root() / "params.yaml", tmp_path)
    (tmp_path / "stages").mkdir()
    (tmp_path / "stages" / "opponents.py").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def edit(workspace):
    def replace(old, new, file="params.yaml"):
        text = (workspace / file).read_text()
        assert old in text
        (workspace / file).write_text(text.replace(old, new, 1))

    return replace
