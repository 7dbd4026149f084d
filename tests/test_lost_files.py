"""No output replaces an input or a log, and a name is printed as it was typed."""

import json
import os
from pathlib import Path

import pytest

from soulread.cli.output import show
from soulread.commands import holdem
from soulread.commands.person import Person
from soulread.commands.play_holdem import play_holdem
from soulread.core.errors import SoulreadError, exit_on_user_error
from soulread.core.files import check_writable, new_log


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("folder/deep").mkdir(parents=True)
    for name in ("in.json", "far.txt", "folder/deep/1.txt", "mine.py", "old.LOG", "params.yaml", "out.csv"):
        Path(name).write_text("kept")
    Path("soft").symlink_to("in.json")
    Path("folder/link").symlink_to("../far.txt")
    Path("source").symlink_to("mine.py")
    Path("loop").symlink_to("loop")
    os.link("in.json", "hard")


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        *((name, "already reads that file") for name in ("in.json", "folder/../in.json", "soft", "hard")),
        *((name, "already reads the folder") for name in ("folder/deep/1.txt", "far.txt")),
        *((name, "never replaced") for name in ("mine.py", "source", "old.LOG", "params.yaml")),
        *((name, "already writes") for name in ("first", "first/inside")),
        *((name, "not an ordinary file") for name in ("folder", "loop")),
        ("in.json/below", "not a folder"),
        ("new/" + "x" * 300, "too long"),
        ("a\0b", "null"),
    ],
    ids=lambda text: text[:20].replace("\0", ""),
)
def test_an_output_that_would_lose_something_is_refused(output, cause):
    before = sorted(Path().iterdir())
    with pytest.raises(SoulreadError, match=cause):
        check_writable("first", output, inputs=["in.json", Path("folder"), "mine:agent", "gto", None, print])
    assert sorted(Path().iterdir()) == before


def test_an_earlier_result_may_be_replaced_unless_a_new_file_is_asked_for():
    check_writable("out.csv", "folder/new.csv", "a/b/c.log", None, inputs=["in.json", "folder"])
    with pytest.raises(SoulreadError, match="exists"):
        check_writable("out.csv", new=True)


def test_a_log_is_saved_line_by_line_and_an_empty_one_is_not_left():
    with new_log("a/new.log") as log:
        log.write("one\n")
        assert Path("a/new.log").read_text() == "one\n"
    with new_log("empty.log"):
        pass
    assert not Path("empty.log").exists()


def test_holdem_commands_keep_an_existing_file():
    with pytest.raises(SoulreadError, match="exists"):
        holdem.match("random", "random", 2, export="out.csv")
    with pytest.raises(SoulreadError, match="exists"):
        play_holdem("random", Person(lambda _: "c", print), 1, 0, "out.csv")
    assert Path("out.csv").read_text() == "kept"


def test_a_persons_hands_outlast_an_agent_that_fails():
    said = []

    def failing(view):
        if any("Hand 4." in text for text in said):
            raise RuntimeError("tired")
        return [[0, 1, 0, 0, 0]]

    with pytest.raises(SoulreadError, match="tired"):
        play_holdem(failing, Person(lambda _: "c", said.append), 9, 0, "mine.phhs")
    assert Path("mine.phhs").read_text().count("variant") == 3


def test_names_are_printed_as_typed_and_escaped(capsys):
    rows = [{"agent": "1e5", "chips": 1 / 3}, {"agent": "007", "chips": 2.0, "file": "a\x1b[2J\nb"}]
    show(rows, as_json=False)
    assert capsys.readouterr().out.split()[6:] == ["1e5", "0.333333", "007", "2", r"a\x1b[2J\nb"]
    show(rows, as_json=True)
    assert json.loads(capsys.readouterr().out) == rows
    with pytest.raises(SystemExit), exit_on_user_error():
        raise SoulreadError("Cannot read a\x1b]0;b\x07.")
    assert capsys.readouterr().err == "Error: Cannot read a\\x1b]0;b\\x07.\n"
