"""What the first stage refuses, so that it does not surface after the training."""

import subprocess
import sys

import pytest

import soulread
from soulread.core.errors import SoulreadError
from soulread.core.params import read_params, template_root, validate
from soulread.core.yaml_files import parse_yaml
from soulread.formats.populations import held_out_population
from soulread.games.policy_json import write_json_policy
from soulread.opponents.config import OpponentConfig
from soulread.settings.overrides import assign, parse_overrides
from soulread.settings.own_files import check_own_files
from soulread.settings.schema import Settings

TIGHT = "population.leduc_poker.opponents.tight1"
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [{','.join([f'*a{n - 1}'] * 10)}]}}\n" for n in range(1, 10)
)


def checked(*overrides):
    params = read_params()
    for key, value in parse_overrides(overrides).items():
        assign(params, key, value)
    return validate(Settings, params, "params.yaml")


@pytest.mark.parametrize(
    ("override", "message"),
    [
        (f"{TIGHT}.rule=tihgt", "tight1: Unknown rule 'tihgt'. Did you mean 'tight'"),
        (f"{TIGHT}.rule=table", "tight1: args"),
        *((f"{TIGHT}.args.t={t}", r"tight1: args\.t") for t in (".nan", "-0.1", "high", "true")),
        ("evaluation.leduc_poker.held_out.tight-mild.args={T: 0.2}", "tight-mild: args: unknown param 'T'"),
        ("population.kuhn_poker.opponents.gto1.args.bet=[[0,0,true],[0,0,1]]", "not `true`"),
        ("mixtures.kuhn-paper.matchups=[{opponent: bluf, agent: gto, size: 1}]", "Did you mean 'bluff'"),
        ("mixtures.kuhn-paper.matchups=[{opponent: gto, agent: gtoo, size: 1}]", "Unknown policy 'gtoo'"),
        ("mixtures.kuhn-paper={game: kuhn_poker}", "needs `matchups`"),
        ("seed=true", "seed: a number is needed, not `true`"),
        ("windows.kuhn_poker.lengths=[true]", "lengths: a number is needed"),
        ("profiler.kuhn_poker.confidence.unsure=false", "confidence: a number is needed"),
        *(
            (f"{section}.leduc_poker=absent", f"`{section}` has no entry for leduc_poker")
            for section in ("solver", "population", "styles", "windows", "profiler", "evaluation", "fights")
        ),
        ("windows.kuhn_poker.matches=absent", "windows.kuhn_poker.matches: Field required"),
        ("+windows.dise={lengths: [3], matches: 50, windows_per_match: 2}", "windows: Unknown game 'dise'"),
        ("games=[kuhn_poker, leduc_poker, kuhn_poker]", "twice"),
        ("+games.holdem={openspiel: kuhn_poker}", "games.holdem: the folders of that name are taken"),
        ("+games.kuhn_poker.openspiel=leduc_poker", "give a variant of it another name"),
        ("+agents.mine={agent: 'mine:Mine'}", "DVC would not notice"),
        ("+agents.mine={agent: 'opponents.mine:Mine', games: [kuhn]}", "agents.mine: Unknown game 'kuhn'"),
        ("+agents.LLM={agent: 'opponents.mine:Mine'}", "two agents are called"),
        ("windows.kuhn_poker.windows_per_match=1000000000000", "windows_per_match: Input should be less"),
        ("windows.kuhn_poker.lengths=[1000000000000]", "lengths.0: Input should be less"),
        (
            "windows.kuhn_poker={lengths: [9000], matches: 9000, windows_per_match: 90}",
            "sum of lengths comes",
        ),
        ("profiler.kuhn_poker.hidden_layers=[60000, 60000]", "hidden weights comes to 3,600,000,000"),
        ("recipes.grpo.grpo.prompts=500000", "prompts x group"),
    ],
)
def test_a_slip_is_named(override, message):
    with pytest.raises(SoulreadError, match=message):
        checked(override)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MERGES, "line 7: with its aliases written out"),
        ("a: &a [*a]", "levels"),
        ("a: " + "[" * 300, "not valid YAML"),
        ("a: 1\nseed: 2024-13-01", "line 2: '2024-13-01' is not a date"),
        ("? [a, b]\n: 1", "a key must be a name"),
        ("? {a: [b]}\n: 1", "a key must be a name"),
        ("seed: " + "9" * 5000, "more than 100 digits"),
        ("seed: 0x" + "f" * 5000, "more than 100 digits"),
        ("seed: !!bool maybe", "not a truth value"),
        ("seed: !!int ''", "not a number"),
    ],
    ids=lambda text: text[:20],
)
@pytest.mark.parametrize("file", ["params.yaml", "presets/smoke.yaml", "populations/kuhn_poker/styles.yaml"])
def test_yaml_that_blows_up_gets_a_message(workspace, file, text, message):
    (workspace / file).write_text(text)
    with pytest.raises(SoulreadError, match=f"{file}.*{message}"):
        soulread.preset("smoke") if "presets" in file else read_params()


@pytest.mark.parametrize("value", ["2024-13-01", "{[a]: 1}", "9" * 5000], ids=lambda text: text[:10])
def test_so_does_an_override(value):
    with pytest.raises(SoulreadError, match="The value of seed is not valid YAML"):
        parse_overrides([f"seed={value}"])


def test_ordinary_anchors_and_merges_are_read():
    text = "a: &a {x: 1, y: 1e-6, z: 2024-12-01}\nb: {<<: *a, x: 2}"
    assert parse_yaml(text, "")["b"] == parse_yaml(text, "")["a"] | {"x": 2}


def test_a_held_out_policy_is_read_and_a_missing_one_is_found_first(workspace, leduc):
    entry = "{style: tight, policy: opponents/mine.json}"
    with pytest.raises(SoulreadError, match=r"held_out\.mine: Cannot read .*mine\.json"):
        check_own_files(checked(f"+evaluation.leduc_poker.held_out.mine={entry}"))
    write_json_policy("opponents/mine.json", leduc.game, leduc.policy("tight2"))
    held_out = held_out_population(leduc.suitless, {"mine": OpponentConfig(**parse_yaml(entry, ""))})
    assert held_out.opponents[0].policy == pytest.approx(leduc.suitless.policy("tight2"), abs=1e-6)


def test_an_agent_that_cannot_be_imported_is_found_first(workspace, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(SoulreadError, match=r"agents\.mine: Cannot load opponents\.nobody:Mine"):
        check_own_files(checked("+agents.mine={agent: 'opponents.nobody:Mine'}"))


@pytest.mark.slow
def test_the_check_imports_no_torch():
    code = "import sys, stages.check_params as s; s.main(); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], cwd=template_root(), check=True)
