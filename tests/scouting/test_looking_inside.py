"""scout, ask, play and the fights stage, in a workspace with small hand-made tables."""

import csv
import json
import re
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import soulread
from soulread.cli import soulread as command
from soulread.core.errors import SoulreadError
from soulread.core.files import write_parquet
from soulread.core.params import template_root
from soulread.formats.match_logs.acpc_log import read_acpc_log
from soulread.formats.situations import parse_situation
from soulread.games.exact import seat_averaged_chips
from soulread.games.policy_entries import entries_of
from soulread.games.sequence_form import uniform_policy
from soulread.games.visible import hand_features
from soulread.opponents.population import write_population
from soulread.opponents.profiler import Profiler, save_profiler
from soulread.reporting.report import fights
from soulread.reporting.report.page import render_page
from soulread.settings.schema import load_settings
from soulread.training.goe_llm.tables import probability_table
from stages import fights as stage


def tabulated(population, policy, style):
    entries = entries_of(population.game, 0.9 * policy).items()
    table = probability_table(
        [{"situation": key, "reply": "<think>hm</think><answer>[", **e} for key, e in entries]
    )
    return table.assign(
        wording=0, run=0, style=style, confidence="sure", description=style and f"Is {style}."
    )


@pytest.fixture(scope="module")
def made_workspace(kuhn, tmp_path_factory):
    folder, pooled, rng = tmp_path_factory.mktemp("workspace"), kuhn.suitless, np.random.default_rng(0)
    soulread.init(folder, "smoke")
    write_population(folder / "data" / "kuhn_poker" / "opponents", kuhn)
    models = folder / "models" / "kuhn_poker"
    counters = [tabulated(pooled, pooled.policy(f"counter-{style}"), style) for style in kuhn.styles]
    write_parquet(models / "probabilities" / "goe-llm.parquet", pd.concat(counters))
    write_parquet(models / "probabilities" / "llm.parquet", tabulated(pooled, pooled.policy("random"), ""))
    layers = [
        [
            (rng.normal(size=(hand_features(pooled.game, seat).shape[1], 4)), np.ones(4)),
            (rng.normal(size=(4, 6)), np.zeros(6)),
        ]
        for seat in range(2)
    ]
    save_profiler(
        models / "profilers" / "k10.safetensors", Profiler(10, kuhn.styles, {"sure": 0}, tuple(layers))
    )
    return folder


@pytest.fixture
def workspace(made_workspace, monkeypatch):
    monkeypatch.chdir(made_workspace)
    return made_workspace


def run(*arguments, typed=None):
    done = CliRunner().invoke(command, list(map(str, arguments)), input=typed, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.mark.parametrize(("budget", "risk"), [((), 0.02), (("--max-exploitability", "0.05"), 0.05)])
def test_the_counter_is_as_safe_and_as_good_as_reported(kuhn, dealt, tmp_path, budget, risk):
    log, out = dealt(kuhn.game, kuhn.policy("value4"), kuhn.gto, 3000), tmp_path / "counter.json"
    found = json.loads(run("scout", log, "--player", "ann", "--out", out, "--json", *budget))
    assert risk - 1e-6 < soulread.exploitability("kuhn_poker", out)["exploitability"] <= risk
    real = np.mean([row["chips_per_hand"] for row in soulread.evaluate("kuhn_poker", out, "value4")])
    gain = real - seat_averaged_chips(kuhn.game.form, kuhn.gto, kuhn.policy("value4"))
    assert 0 < found["counter"]["low"] <= gain <= found["counter"]["high"]


@pytest.mark.parametrize("budget", ["none", "inf"])
def test_no_budget_gives_the_best_response(kuhn, dealt, budget):
    log = dealt(kuhn.game, kuhn.policy("value4"), kuhn.gto, 300)
    found = json.loads(run("scout", log, "--player", "Ann", "--max-exploitability", budget, "--json"))
    assert found["counter"] == found["best_response"] | {"budget": None}


def test_one_hand_is_enough_for_a_report(tmp_path):
    (tmp_path / "one.log").write_text("STATE:0:rc:As|Ks:2|-2:Ann|Bob")
    assert "+2.000" in run("scout", tmp_path / "one.log", "--player", "Ann", "--known", "Ann", "random")


def test_names_stay_text(workspace, kuhn, dealt, tmp_path):
    name = "=1+1<script>\x1b[2J"
    log = dealt(kuhn.game, kuhn.policy("bluff8"), kuhn.gto, 500, names=(name, "<marquee>"))
    page, table = tmp_path / "page.html", tmp_path / "table.csv"
    printed = run(
        "scout", log, "--player", name, "--page", page, "--csv", table, "--known", "<marquee>", "gto"
    )
    assert printed.startswith("=1+1<script>\\x1b[2J: 500 hands of Kuhn poker")
    text = page.read_text()
    assert "Scouting =1+1&lt;script&gt;" in text
    assert not re.search("<script|<marquee>", text)
    assert (text.count('class="picture"'), "a point for each style" in text) == (3, True)
    assert soulread.exploitability("kuhn_poker", table)["exploitability"] > 0.05  # It is a policy file too.
    assert {row["player"] for row in csv.DictReader(table.read_text().splitlines())} == {f"'{name}"}


def test_no_output_replaces_the_log_or_another(kuhn, dealt, tmp_path):
    log = dealt(kuhn.game, kuhn.gto, kuhn.gto, 50)
    before, other = log.read_text(), tmp_path / "other"
    for outputs in ({"out": log}, {"out": other, "csv": other}, {"out": other, "page": log / "page.html"}):
        with pytest.raises(SoulreadError, match="Cannot write"):
            soulread.scout(log, "Ann", **outputs)
    assert (log.read_text(), other.exists()) == (before, False)


@pytest.mark.parametrize(
    "typed",
    [
        "QK:bet,call/check",
        "q bet call k check",
        "Qh:rc:Ks:c",
        "I hold a queen. They bet, I call; board king, they check",
    ],
)
def test_a_situation_as_people_type_it(leduc, typed):
    assert leduc.game.situations[parse_situation(leduc.game, typed)].key == "QK:bet,call/check"


def test_every_situation_can_be_typed(population):
    game = population.suitless.game
    assert [parse_situation(game, key.lower()) for key in game.infosets] == list(range(len(game.infosets)))


def test_ask_gives_probabilities_and_a_models_reply(workspace):
    assert soulread.ask("kuhn_poker", "Q check bet", "bluff1")["probabilities"] == pytest.approx(
        {"call": 0.8, "fold": 0.2}
    )
    answer = json.loads(
        run("ask", "kuhn_poker", "Q", "bet", "--agent", "goe-llm", "--style", "Bluff", "--json")
    )
    assert (answer["seat"], answer["reply"]) == (1, "<think>hm</think><answer>[call]")
    assert (answer["probabilities"]["call"], answer["invalid"]) == pytest.approx((0.9, 0.1))
    assert "Is bluff." in run("ask", "kuhn_poker", "Q bet", "--agent", "goe-llm", "--style", "bluff")


@pytest.mark.slow
def test_ask_runs_a_models_folder(tiny_model):
    answer = soulread.ask("kuhn_poker", "K", tiny_model(), style="bluff", confidence="likely")
    assert "Opponent (probably): bluffs" in answer["prompt"]
    assert sum(answer["probabilities"].values()) + answer["invalid"] == pytest.approx(1)
    assert answer["reply"]


@pytest.mark.parametrize(
    ("situation", "agent", "style", "message"),
    [
        ("A", "gto", None, "has one card"),
        ("Q shove", "gto", None, "'shove' is not a card"),
        ("Q bet call", "gto", None, "No one is to act"),
        ("Q", "goe-llm", None, "Give --style: random, gto"),
        ("Q", "goe-llm", "bluf", "Did you mean 'bluff'"),
        ("Q", "llm", "bluff", "told nothing"),
        ("Q", "gto", "bluff", "Only a language model"),
        ("Q", "goe-lm", None, "Did you mean 'goe-llm'"),
        ("Q", "bayes", "bluff", "Only a language model"),
    ],
)
def test_a_mistaken_question_is_named(workspace, situation, agent, style, message):
    with pytest.raises(SoulreadError, match=message):
        soulread.ask("kuhn_poker", situation, agent, style)


def test_an_agent_with_memory_answers_for_its_first_hand():
    answer = soulread.ask("kuhn_poker", "K bet", "bayes")
    assert answer["probabilities"] == {"call": 1, "fold": 0} and "first hand" in answer["note"]


def test_play_deals_fairly_shows_no_hidden_card_and_reads_the_person(leduc, tmp_path):
    said, rng = [], np.random.default_rng(0)

    def listen(prompt):
        return rng.choice(re.findall("check|bet|call|raise|fold", prompt))

    result = soulread.play("leduc_poker", "tight3", 1500, 1, tmp_path / "play.log", listen, said.append)
    log = read_acpc_log(tmp_path / "play.log").of("you")
    assert (log.hands.size, log.chips.sum(), next(iter(result["read"]))) == (
        1500,
        result["net_chips"],
        "random",
    )
    exact = seat_averaged_chips(leduc.game.form, uniform_policy(leduc.game.form), leduc.policy("tight3"))
    assert log.chips.mean() == pytest.approx(exact, abs=3 * log.chips.std() / np.sqrt(1500))
    assert all(("They show" in line) != ("fold" in line) for line in said if "in all" in line)


@pytest.mark.parametrize("agent", ["budgeted", "bayes", "goe-llm"])
def test_play_survives_typos_and_stops_at_the_end_of_input(workspace, agent):
    printed = run("play", "kuhn_poker", "--agent", agent, "--seed", 3, typed="what\n\n C \n" + "c\n" * 5)
    assert printed.count("Type check, bet or quit.") == 2
    assert "Its read of you" in printed
    assert json.loads(run("play", "kuhn_poker", "--agent", agent, "--json", typed="q\n"))["hands"] == 0


def test_holdem_is_played_logged_and_scouted(tmp_path):
    said, typed = [], iter(["pot", "c", "c", "c", "f", "All-in"] * 100)
    result = soulread.play(
        "holdem", "always-call", 12, 0, tmp_path / "me.phhs", lambda _: next(typed), said.append
    )
    found = soulread.scout(tmp_path / "me.phhs", "you")
    assert (found["hands"], found["results"][0]["net_chips"]) == (12, result["net_chips"])
    assert said[2].endswith("The pot is 3, and it is 1 to call.")
    assert "Before the flop: you raise pot, they call. Flop: they check. " in said[3]
    assert result["read"]["first in"].endswith("of 6")


def test_the_stage_feeds_the_report(workspace):
    stage.main("kuhn_poker")
    summary = pd.read_csv("reports/kuhn_poker/fights/summary.csv")
    controls = {"random", "gto", "best-equilibrium", "best-blind", "simple-rule", "lookup"}
    readers = {"bayes", "budgeted", "adaptive", "adaptive-safe"}
    assert set(summary["agent"]) == controls | readers | {"llm", "goe-llm"}
    assert set(pd.read_csv("reports/kuhn_poker/fights/risk.csv")["agent"]) > {"llm", "goe-llm"}
    settings = load_settings().model_copy(update={"games": ["kuhn_poker"]})
    page = render_page("", "", list(fights.blocks(workspace / "reports", settings)))
    assert (page.count('class="picture"'), ">never</td>" in page) == (2, True)


@pytest.mark.slow
def test_the_examples_in_the_docs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "".join((template_root() / "docs" / page).read_text() for page in ("scout.md", "own-policies.md"))
    for example in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(example)
    # In this process, since starting each command would take longer than running it.
    for line in "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).replace("\\\n", "").splitlines():
        words = shlex.split(line.removeprefix("yes c | ").removesuffix(" > /dev/null"))
        assert words[0] == "soulread"
        run(*words[1:], typed="c\n" * 5000)
    assert soulread.exploitability("leduc_poker", tmp_path / "counter.json")["exploitability"] <= 0.05


@pytest.mark.slow
def test_a_changed_policy_file_makes_the_population_stale(made_workspace, shell, tmp_path):
    folder = shutil.copytree(made_workspace, tmp_path / "copy", symlinks=True)
    params = folder / "params.yaml"
    entry = "      mine: {style: bluff, policy: opponents/mine.csv}\n"
    params.write_text(params.read_text().replace("    opponents:\n", "    opponents:\n" + entry, 1))
    soulread.convert("kuhn_poker", "gto", folder / "models" / "kuhn_poker" / "equilibrium.json")
    shell("dvc", "repro", "settings@kuhn_poker", cwd=folder)
    for name in ("bluff1", "value1"):
        soulread.convert("kuhn_poker", name, folder / "opponents" / "mine.csv")
        shell("dvc", "repro", "-s", "opponents@kuhn_poker", cwd=folder)
        joined = folder / "data" / "kuhn_poker" / "opponents" / "mine.json"
        assert soulread.exploitability("kuhn_poker", joined) == soulread.exploitability("kuhn_poker", name)
