"""Data files, old key names and presets that include others: many ways to write the same params."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import soulread
from soulread.agents.holdem.ppo.config import PpoConfig
from soulread.arena.holdem.config import resolve
from soulread.core.errors import SoulreadError
from soulread.core.param_keys import resolved
from soulread.core.params import param, read_params, read_yaml, template_root
from soulread.settings.migration import migrate_params
from soulread.settings.overrides import assign, parse_overrides, write_overrides
from soulread.settings.schema import load_settings

RELEASED = Path(__file__).parents[1] / "release" / "7f901aa" / "shipped"
OPPONENTS = "population.leduc_poker.opponents"


def released_part(params):
    """The release lacks the recipe `open`, and gave the aggressive style another style's word."""
    params["recipes"].pop("open", None)
    sections = ("population", "styles", "evaluation", "recipes")
    return {
        name: repr(params[name]).replace("and often bluffs", "and takes the initiative") for name in sections
    }


def test_the_data_files_hold_the_released_tables_in_their_order():
    assert released_part(read_params()) == released_part(read_params(RELEASED))


@pytest.mark.parametrize("name", ["study", "paper"])
def test_a_preset_with_includes_sets_what_the_released_one_did(workspace, name):
    shutil.copy(RELEASED / "presets" / f"{name}.yaml", workspace / "presets" / "old.yaml")
    soulread.preset("old")
    before = read_params() | {"preset": name}
    soulread.preset("default")
    soulread.preset(name)
    after = read_params()
    for section in ("models", "mixtures", "recipes", "untuned_agents", "trained_agents"):  # These have grown.
        after[section] = {key: entry for key, entry in after[section].items() if key in before[section]}
    assert after == before


def test_an_entry_beside_the_file_joins_replaces_or_removes(edit):
    before, line = param(OPPONENTS, dict), "leduc_poker/opponents.yaml\n"
    inline = ["rock: {style: tight, rule: uniform}", "tight1: {style: tight, policy: x}", "loose1: null"]
    edit(line, line + "".join(f"      {entry}\n" for entry in inline))
    after = param(OPPONENTS, dict)
    assert list(after) == [*(name for name in before if name != "loose1"), "rock"]
    assert after["tight1"] == {"style": "tight", "policy": "x"}


def test_an_override_reaches_into_a_data_file_and_can_be_undone(workspace):
    text, wordings = (workspace / "params.yaml").read_text(), "styles.kuhn_poker.bluff.wordings"
    before = param(wordings, list)
    write_overrides(workspace, parse_overrides([f"{OPPONENTS}.tight1.args.t=0.9", f"{wordings}=[lies.]"]))
    assert param(f"{OPPONENTS}.tight1", dict) == {"style": "tight", "rule": "tight", "args": {"t": 0.9}}
    assert load_settings().styles["kuhn_poker"]["bluff"].wordings == ["lies."]
    assert len(param("styles.kuhn_poker.bluff.held_out", list)) == 2
    write_overrides(workspace, {f"{OPPONENTS}.tight1.args.t": 0.3, wordings: before})
    assert (workspace / "params.yaml").read_text() == text
    with pytest.raises(SoulreadError, match="Did you mean 'tight"):
        write_overrides(workspace, {f"{OPPONENTS}.tigt1.style": "loose"})


NAMES = st.sampled_from(["gto", "tight1", "loose2", "rock", "stone"])
ENTRIES = st.one_of(st.just("absent"), st.floats(0, 1).map(lambda t: {"args": {"t": t}}))


@given(st.lists(st.tuples(NAMES, ENTRIES), max_size=6))
def test_an_included_table_is_edited_as_an_inline_one(edits):
    root = template_root()
    included = {"population": read_yaml(root / "params.yaml")["population"]}
    inline = resolved("", included, root)
    for name, entry in edits:
        for params in (included, inline):
            assign(params, f"+{OPPONENTS}.{name}", entry, root)
    assert resolved("", included, root) == inline


def test_a_file_that_dvc_does_not_track_cannot_be_included(edit):
    edit("populations/kuhn_poker/styles.yaml", "populations/../presets/smoke.yaml")
    with pytest.raises(SoulreadError, match="DVC would not notice"):
        load_settings()


def test_old_names_work_as_keys_keywords_and_attributes(workspace):
    write_overrides(workspace, {"holdem.agent.ppo.trace": 0.5, "recipes.grpo.rivals": 7})
    assert "trace" not in (workspace / "params.yaml").read_text()
    settings = load_settings()
    ppo = settings.holdem.agent.ppo
    assert ppo.gae_lambda == ppo.trace == param("holdem.agent.ppo.trace", float) == 0.5
    assert settings.recipes["grpo"].candidate_tokens == 7
    assert PpoConfig(**ppo.model_dump(exclude={"gae_lambda"}), trace=0.25) == ppo.model_copy(
        update={"trace": 0.25}
    )
    condition = resolve(settings.holdem.paper, {"c": {"learner": {"entropy": 3}}})["c"]
    assert condition.learner.entropy_coefficient == 3


def test_todays_presets_apply_to_the_released_params(workspace):
    shutil.copy(RELEASED / "params.yaml", workspace)
    soulread.preset("smoke")
    settings = load_settings()
    assert (settings.holdem.agent.league.promotion_checks, settings.benchmark.hands) == ([15], 20)


def test_presets_include_others_but_not_in_a_cycle(workspace):
    (workspace / "presets" / "a.yaml").write_text("include: b\nllm.max_reply_tokens: 5\n")
    (workspace / "presets" / "b.yaml").write_text("include: [smoke]\nllm.micro_batch: 2\n")
    soulread.preset("a")
    assert [param(f"llm.{key}", int) for key in ("max_reply_tokens", "micro_batch")] == [5, 2]
    assert param("windows.kuhn_poker.matches", int) == 200
    (workspace / "presets" / "b.yaml").write_text("include: [a]\n")
    with pytest.raises(SoulreadError, match="cycle: a > b > a"):
        soulread.preset("a")


def test_migration_keeps_values_and_comments(workspace):
    old = (RELEASED / "params.yaml").read_text()
    old = old.replace("trace: 0.8", "trace: 0.7 # mine").replace("      gto1:\n", "      gto1: # noted\n")
    old = old.replace("      tight3: {style: tight, rule: tight, args: {t: 0.7}}\n", "").replace("\n", "\r\n")
    new = migrate_params(old)
    assert "gae_lambda: 0.7 # mine" in new and "# noted" in new and "perturbed_passive: 0.32" in new
    assert "is aggressive and often bluffs." in new  # A wording that has since changed stays the user's.
    assert new.count("include: populations/") == 3 and "opponents.yaml" not in new
    assert migrate_params(new) == new
    readings = []
    for text in (old, new):
        (workspace / "params.yaml").write_text(text, newline="")
        readings.append(load_settings())
    assert readings[0] == readings[1]
