"""`scout` and `convert` never write over what they read."""

import shutil
from pathlib import Path

import pytest

import soulread
from soulread.core.errors import SoulreadError

CASES = Path(__file__).with_name("cases")
KUHN = "STATE:0:rc:Ks|Qs:2|-2:Ann|Bob\n"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(CASES / "overlap", "log")
    shutil.copy(CASES / "acpc-limit.log", "log/from a spreadsheet.csv")
    shutil.copy(CASES / "walk.phhs", "elsewhere.phhs")
    Path("log/linked.phhs").symlink_to("../elsewhere.phhs")
    Path("link.csv").symlink_to("log/a.phh")
    Path("kuhn.log").write_text(KUHN)
    Path("policy.json").write_text("{}")
    return tmp_path


@pytest.mark.parametrize(
    ("log", "options"),
    [
        ("log/a.phh", {"csv": "log/a.phh"}),
        ("log", {"csv": "log/b.phh"}),
        ("log", {"csv": "log/from a spreadsheet.csv"}),
        ("log", {"page": "link.csv"}),
        ("log", {"page": "elsewhere.phhs"}),
        ("log", {"page": "new", "csv": "log/../new"}),
        ("kuhn.log", {"out": "kuhn.log"}),
        ("kuhn.log", {"out": "policy.json", "known": ("Bob", "policy.json")}),
        ("kuhn.log", {"out": "kuhn.log/counter.json"}),
        ("missing.log", {"page": "log"}),  # The output is checked before the log is opened.
    ],
)
def test_no_input_is_overwritten(here, log, options):
    before = {path: path.read_bytes() for path in here.rglob("*") if path.is_file()}
    with pytest.raises(SoulreadError, match="Cannot write"):
        soulread.scout(log, "p1", **options)
    assert {path: path.read_bytes() for path in here.rglob("*") if path.is_file()} == before


def test_convert_replaces_no_log_and_leaves_no_part_of_one(here):
    with pytest.raises(SoulreadError, match="Cannot write"):
        soulread.convert_hands("log", "elsewhere.phhs")
    shutil.copy(CASES / "huge-bet.phh", "log/z.phh")
    with pytest.raises(SoulreadError, match="over the limit"):
        soulread.convert_hands("log", "new.phhs")
    assert not Path("new.phhs").exists()
