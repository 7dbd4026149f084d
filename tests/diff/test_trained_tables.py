"""Situations on the tables of a language model that was really trained, against the pipeline's own scores."""

import tarfile
from pathlib import Path

import pytest

import soulread
from soulread.core.params import template_root


def test_the_situations_add_up_to_the_change_that_the_matrix_scored(tmp_path, monkeypatch):
    """The release's workspace has `goe-llm` at its likeliest action, and an experiment where it samples."""
    with tarfile.open(template_root() / "tests/release/7f901aa/workspace.tar.xz") as tar:
        tar.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    found = soulread.diff("HEAD", next(Path(".git/refs/exps").glob("*/*/*")).name)
    scored = {result["name"]: result["change"] for result in found["results"] if result["unit"] != "%"}
    changes = [change for change in found["situations"] if change["agent"] == "goe-llm"]
    assert len({change["situation"] for change in changes}) == 12
    for seat in (0, 1):
        chips = sum(change["chips_per_hand"] for change in changes if change["seat"] == seat)
        assert 2 * chips == pytest.approx(scored[f"goe-llm, true style, seat {seat}"], abs=1e-5)
