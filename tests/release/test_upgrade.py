"""`soulread upgrade` on the files of the release's workspace. Its stages run in test_upgraded_pipeline.py."""

import json
import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import soulread
from soulread.cli import soulread as main
from soulread.compat.outdated import PACKAGE, RECORD_FILE, VERSION, require_current
from soulread.core.params import read_params, read_yaml
from soulread.core.yaml_files import parse_yaml
from soulread.settings.schema import load_settings
from soulread.workflow.upgrade import api
from soulread.workflow.upgrade.merging import merge_preset
from soulread.workflow.upgrade.params import upgraded_params, value_at
from soulread.workflow.upgrade.sources import stage_bodies
from soulread.workflow.workspace import shipped_record

SHIPPED = shipped_record().files
UPGRADE = "Run `soulread upgrade`"


@pytest.fixture(scope="module")
def released(unpack):
    return unpack()


@pytest.fixture
def old(released, tmp_path, monkeypatch):
    """Without its results, and with no look at the stages: DVC takes seconds to read the pipeline."""
    results = shutil.ignore_patterns("cache", "data", "models", "reports", "files", "dvc.lock")
    shutil.copytree(released, tmp_path / "old", symlinks=True, ignore=results)
    monkeypatch.chdir(tmp_path / "old")
    monkeypatch.setattr(api, "_check_stages", lambda workspace, shipped: {})
    return tmp_path / "old"


def edit(name, before, after):
    assert before in Path(name).read_text()
    Path(name).write_text(Path(name).read_text().replace(before, after, 1))


def contents():
    files = (Path(folder, name) for folder, _, names in os.walk(".") for name in names)
    return {str(file): file.read_bytes() for file in files if file.parts[0] not in (".git", ".dvc")}


def upgraded():
    return {row["path"]: row for row in soulread.upgrade()["files"]}


def test_it_ships_this_release_and_keeps_what_is_the_users(old):
    before, params = contents(), read_params()
    printed = CliRunner().invoke(main, "upgrade", catch_exceptions=False).output
    assert "Merged dvc.yaml. Your version is dvc.yaml.before-upgrade." in printed
    after = contents()
    assert {name for name, text in SHIPPED.items() if Path(name).read_text() != text} == {
        "params.yaml",
        "dvc.yaml",
    }
    for name in ("opponents/mine.csv", "presets/tiny.yaml", "stages/my_score.py"):
        assert after[name] == before[name]
    copies = {name.removesuffix(".before-upgrade"): after[name] for name in after if "before-upgrade" in name}
    assert copies == {name: before[name] for name in ("params.yaml", "dvc.yaml")}
    now = read_params()
    tracked = {
        key
        for body in stage_bodies(read_yaml("dvc.yaml")).values()
        for key in map(str, body.get("params", ()))
    }
    assert all(
        value_at(now, key.partition("$")[0]) is not None for key in tracked if key.startswith("holdem.")
    )
    for section in ("mixtures", "recipes", "holdem"):
        now[section] = {name: now[section][name] for name in params[section]}
    assert {key: now[key] for key in params} == params
    assert b"# Ours." in after["params.yaml"] and b"# How far my opponent" in after["dvc.yaml"]

    stages = read_yaml("dvc.yaml")["stages"]
    sources = [dep for dep in stages.pop("my_score")["deps"] if dep.startswith("src/")]
    assert "src/soulread/commands/games.py" in sources and all(Path(dep).exists() for dep in sources)
    assert stages == parse_yaml(SHIPPED["dvc.yaml"], "")["stages"]
    assert (upgraded(), contents()) == ({}, after)
    for name in ("study", "tiny"):
        soulread.preset(name)
        assert load_settings().preset == name


def test_params_written_as_json_get_the_new_holdem_sections_too(released):
    params, new = read_yaml(released / "params.yaml"), shipped_record()
    text, note = upgraded_params(json.dumps(params), SHIPPED["dvc.yaml"], [new], new)
    holdem, shipped = (parse_yaml(each, "")["holdem"] for each in (text, SHIPPED["params.yaml"]))
    assert holdem.keys() == shipped.keys() and holdem["blueprint"] == shipped["blueprint"]
    assert (
        holdem["exploit"]["lbr_hands"] == params["holdem"]["exploit"]["lbr_hands"] and "holdem.rules" in note
    )


def test_an_edit_is_merged_or_set_aside_and_never_lost(old):
    edit("stages/solve.py", "    run(main)\n", "    run(main)\n    print('Solved.')\n")
    edit("stages/opponents.py", "soulread.games.policy_file import", "soulread.games.policy_file  import")
    edit("presets/smoke.yaml", "league.trials: [15]", "league.trials: [9]")
    edit(
        "dvc.yaml", "        - stages/solve.py\n", "        - stages/solve.py\n        - notes/${item}.txt\n"
    )
    edit("dvc.yaml", "cmd: python -m stages.holdem_agent", "cmd: nice python -m stages.holdem_agent")
    edit(".dvcignore", "__pycache__/\n", "__pycache__/\n*.swp\n")
    Path("stages/settings.py").write_text("MINE = 1\n")
    Path("stages/solve.py.before-upgrade").write_text("From an earlier upgrade.\n")
    before, rows = contents(), upgraded()
    assert set(before.values()) - set(contents().values()) <= {
        text for name, text in before.items() if name in rows and not rows[name]["yours"]
    }
    for name in (
        "stages/solve.py",
        "stages/opponents.py",
        "stages/settings.py",
        "presets/smoke.yaml",
        "dvc.yaml",
    ):
        assert Path(rows[name]["yours"]).read_bytes() == before[name]
    assert Path("stages/solve.py").read_text() == SHIPPED["stages/solve.py"] + "    print('Solved.')\n"
    for name in ("stages/opponents.py", "stages/settings.py"):
        assert (rows[name]["action"], Path(name).read_text()) == ("replaced", SHIPPED[name])
    stages = read_yaml("dvc.yaml")["stages"]
    assert "notes/${item.game}.txt" in stages["solve"]["deps"] and stages["holdem_agent"]["cmd"].startswith(
        "nice"
    )
    assert {"*.swp", *SHIPPED[".dvcignore"].split()} == set(Path(".dvcignore").read_text().split())
    soulread.preset("smoke")
    assert list(load_settings().holdem.agent.league.trials) == [9]


@pytest.mark.slow
def test_windows_line_ends_are_no_edit(old):
    for path in [*Path("stages").glob("*.py"), Path("params.yaml")]:
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert {name for name, row in upgraded().items() if row["yours"]} == {"params.yaml", "dvc.yaml"}
    assert load_settings().preset == "tiny"


def test_params_that_an_own_stage_tracks_keep_their_keys(old):
    edit(
        "dvc.yaml",
        "    outs:\n      - my-score",
        "    params: [holdem.agent.ppo.trace]\n    outs:\n      - my-score",
    )
    assert "my_score tracks holdem.agent.ppo.trace" in upgraded()["params.yaml"]["note"]
    assert (
        read_yaml("params.yaml")["holdem"]["agent"]["ppo"]["trace"] == 0.95
        and load_settings().preset == "tiny"
    )


@pytest.mark.slow
@pytest.mark.parametrize("last", ["params.yaml", "dvc.yaml"])
def test_a_stopped_upgrade_ends_as_a_whole_one_does(old, monkeypatch, last):
    edit("stages/solve.py", "    run(main)\n", "    run(main)\n    print('Solved.')\n")
    whole = shutil.copytree(old, old.with_name("whole"), symlinks=True)
    apply_change = api.apply_change

    def stop_after(workspace, change):
        apply_change(workspace, change)
        if change.path == last:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(api, "apply_change", stop_after)
        soulread.upgrade()
    if last != "dvc.yaml":
        with pytest.raises(soulread.SoulreadError, match=UPGRADE):
            require_current(old)
    soulread.upgrade()
    resumed = contents()
    monkeypatch.chdir(whole)
    soulread.upgrade()
    assert resumed == contents()


@pytest.mark.slow
@pytest.mark.parametrize("was", ["a link to nothing", "a copy"])
def test_the_package_is_linked_again(old, was):
    link = old / "src/soulread"
    link.unlink()
    if was == "a copy":
        link.mkdir()
        (link / "errors.py").write_text("# Edited.\n")
    else:
        link.symlink_to(old / "removed-environment")
    yours = upgraded()["src/soulread"]["yours"]
    assert link.resolve() == PACKAGE
    assert was != "a copy" or Path(yours, "errors.py").read_text() == "# Edited.\n"


@pytest.mark.parametrize(
    "line", ["run", "run --experiment", "sweep --seeds 0", "serve", "deploy", "preset smoke"]
)
def test_what_needs_stages_says_to_upgrade_and_changes_nothing(old, line):
    before = contents()
    assert UPGRADE in str(CliRunner().invoke(main, line).exception)
    assert contents() == before


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (RECORD_FILE, json.dumps({"version": VERSION + 1, "contents": []}), "A later release"),
        (RECORD_FILE, "<<<<<<< HEAD", "is damaged"),
        ("params.yaml", "seed: [", "params.yaml is not valid YAML"),
        ("dvc.yaml", "stages: [", "dvc.yaml is not valid YAML"),
        ("pyproject.toml", '[project]\nname = "soulread"\n', "git pull"),
    ],
)
def test_a_refusal_changes_nothing(old, name, text, message):
    Path("src/soulread").unlink()
    Path(name).write_text(text)
    before = contents()
    with pytest.raises(soulread.SoulreadError, match=message):
        soulread.upgrade()
    assert contents() == before


def test_the_next_release_upgrades_from_the_record(old, monkeypatch):
    soulread.init("../new")
    monkeypatch.chdir("../new")
    edit("stages/solve.py", "    run(main)\n", "    run(main)\n    print('Solved.')\n")
    Path("stages/train.py").write_text("# All my own.\n")
    Path("stages/mine.py").write_text("from stages import digest\n")
    assert upgraded() == {}

    following = shipped_record()
    following.version += 1
    following.files["stages/solve.py"] = "# New.\n" + SHIPPED["stages/solve.py"]
    following.files["dvc.yaml"] = "stages: {}\n"
    del following.files["stages/digest.py"], following.files["stages/report.py"]
    monkeypatch.setattr("soulread.compat.outdated.VERSION", following.version)
    monkeypatch.setattr(api, "shipped_record", lambda: following)
    with pytest.raises(soulread.SoulreadError, match=UPGRADE):
        soulread.preset("smoke")
    actions = {name: row["action"] for name, row in upgraded().items()}
    scripts = {"stages/solve.py": "merged", "stages/digest.py": "kept", "stages/report.py": "removed"}
    assert actions == scripts | {"dvc.yaml": "updated"}
    require_current(Path.cwd())


@given(*[st.dictionaries(st.sampled_from("abcd"), st.integers(0, 2))] * 3)
def test_a_merged_preset_has_the_users_changes_and_otherwise_the_new_values(base, users, new):
    merged = parse_yaml(merge_preset(*map(json.dumps, (base, users, new))), "")
    for key in "abcd":
        assert merged.get(key) == (new if users.get(key) == base.get(key) else users).get(key)
