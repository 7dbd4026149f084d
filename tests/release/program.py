"""A user's program, written from the docs of release 7f901aa. It runs in a copy of that release's workspace.

With the release on PYTHONPATH, `python program.py FOLDER` writes policies and logs to FOLDER/files.tar.xz,
and the release's answers to FOLDER/answers.json.
The commands that run stages are in test_upgraded_pipeline.py.
"""

import json
import math
import sys
import tarfile
from pathlib import Path

import numpy as np
import pyspiel
from click.testing import CliRunner

import soulread
from soulread.cli import soulread as main

POLICY_FILES = {"json": "tight.json", "csv": "tight.csv", "acpc": "tight.strategy", "openspiel": "table.json"}
TRAINED = "models/kuhn_poker/agents/goe-llm/run-0"
OWN_MODULE = """
import numpy as np


def pairs(view):
    paired = view.hole[:, 0] // 4 == view.hole[:, 1] // 4
    return np.eye(5)[np.where(paired & view.legal[:, 4], 4, 1)]


def last_action(state):
    return {state.legal_actions()[-1]: 1.0}
"""
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def command(line, typed=None, status=0):
    done = CliRunner().invoke(main, line, input=typed, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return json.loads(done.stdout) if "--json" in line else None


def shape(answer):
    """For an answer that rests on random draws: its keys, and the types of its values."""
    if isinstance(answer, dict):
        return {key: shape(value) for key, value in answer.items()}
    if isinstance(answer, list):
        return [shape(value) for value in answer]
    return "number" if isinstance(answer, int | float) else type(answer).__name__


def write_files(folder):
    for kind, name in POLICY_FILES.items():
        soulread.convert("leduc_poker", "tight3", folder / f"leduc-{name}", kind)
        soulread.convert("kuhn_poker", "bluff3", folder / f"kuhn-{name}", kind)
    soulread.solve("liars_dice(dice_sides=3)", 1e-3, folder / "dice.json")
    for game in ("kuhn_poker", "leduc_poker"):
        soulread.play(game, "gto", 200, 0, folder / f"{game}.log", lambda _: "c", lambda _: None)
    soulread.scout(folder / "kuhn_poker.log", "you", out=folder / "counter.json", csv=folder / "estimate.csv")
    soulread.holdem_match("equity-bot", "random", 40, 0, folder / "hands.phhs")
    (folder.parent / "mine.py").write_text(OWN_MODULE)


@case
def solve():
    return [
        soulread.solve("kuhn_poker", target=1e-4, out="kuhn.json"),
        command("solve kuhn_poker --target 1e-3 --algorithm cfr+ --out kuhn.csv --json"),
        command("solve liars_dice(numdice=1,dice_sides=3) --target 1e-2 --json"),
        command("exploitability kuhn_poker kuhn.json --json"),
    ]


@case
def stored_policies():
    files = {
        f"files/{game}-{n}": f"{game}_poker" for game in ("kuhn", "leduc") for n in POLICY_FILES.values()
    }
    files |= {"files/dice.json": "liars_dice(dice_sides=3)"}
    files |= dict.fromkeys(["files/counter.json", "files/estimate.csv"], "kuhn_poker")
    files |= {"models/kuhn_poker/tables/goe-llm/bluff.json": "kuhn_poker"}
    files |= {"models/leduc_poker/equilibrium.json": "leduc_poker"}
    return {file: soulread.exploitability(game, file) for file, game in files.items()}


@case
def convert():
    for kind in POLICY_FILES:
        command(f"convert kuhn_poker bluff3 --out kuhn.{kind} --format {kind}")
    table = soulread.to_openspiel("kuhn_poker", "counter-bluff")
    return [*(Path(f"kuhn.{kind}").read_text() for kind in POLICY_FILES), table.to_dict()]


@case
def evaluate():
    solver = pyspiel.CFRSolver(pyspiel.load_game("kuhn_poker"))
    for _ in range(100):
        solver.evaluate_and_update_policy()
    named = ["random", "gto", "bluff", "counter-bluff", "best-blind", "best-response", "mine:last_action"]
    return [
        *(soulread.evaluate("kuhn_poker", agent, ["bluff3", "value", "mine"]) for agent in named),
        soulread.evaluate("kuhn_poker", solver.average_policy(), opponents=["bluff3"]),
        command("evaluate kuhn_poker --agent gto --json"),
        command(
            "evaluate leduc_poker --agent files/leduc-tight.csv --opponent tight3 --opponent random --json"
        ),
    ]


@case
def cycles():
    ring = "gto counter-bluff counter-value counter-passive bluff3 value2 passive2"
    return [
        soulread.cycles("kuhn_poker", ring.split(), tolerance=1e-4),
        command("cycles kuhn_poker gto random --tolerance 0.001 --json"),
    ]


@case
def ask():
    return [
        command("ask kuhn_poker Q check bet --agent bluff3 --json"),
        command("ask leduc_poker Q:rc:K:c --agent counter-tight --json"),
        soulread.ask("leduc_poker", "queen, bet call, king, check", "files/leduc-tight.strategy"),
    ]


@case
def stored_probability_tables():
    return [
        soulread.ask("kuhn_poker", "Q check bet", "goe-llm", style="bluff"),
        soulread.ask("leduc_poker", "Q:rc:K:c", "llm"),
    ]


@case
def stored_profilers():
    from soulread.games.game import load_game
    from soulread.profiler.model import load_profiler
    from soulread.profiler.visible import hand_features

    found = []
    for game, length in (("kuhn_poker", 10), ("leduc_poker", 50)):
        profiler = load_profiler(Path(f"models/{game}/profilers/k{length}.safetensors"))
        evidence = profiler.evidence(1, hand_features(load_game(game).suitless, 1))
        found.append([profiler.styles, profiler.probabilities(1, evidence[::7][:20]).tolist()])
    return found


@case
def play():
    answers = [
        soulread.play("kuhn_poker", agent, 6, 0, listen=lambda _: "c", say=lambda _: None)
        for agent in (None, "bayes", "goe-llm", "bluff3")
    ]
    command("play leduc_poker --agent gto --hands 4 --seed 0 --log played.log", "c\n" * 40)
    command("play holdem --agent always-call --hands 2 --seed 0", "c\n" * 40)
    return [shape(answers), soulread.scout("played.log", "you", game="leduc_poker", ranks="JQK")["hands"]]


@case
def scout():
    kept = ("game", "player", "hands", "skipped", "results", "hidden_hands", "aivat")
    line = "scout files/kuhn_poker.log --player you --max-exploitability 0.05 --known agent gto --json"
    kuhn = command(f"{line} --out counter.json --csv you.csv --page you.html --skip-bad")
    leduc = soulread.scout("files/leduc_poker.log", "you", math.inf)
    return [
        [{key: answer.get(key) for key in kept} for answer in (kuhn, leduc)],
        {key: shape(kuhn[key]) for key in ("style", "counter", "best_response", "strategy")},
        soulread.exploitability("kuhn_poker", "counter.json")["exploitability"] < 0.05 + 1e-9,
    ]


@case
def scout_holdem():
    answer = soulread.scout("files/hands.phhs", "equity-bot")
    # The shares are left out: VPIP and PFR no longer count a hand that ended before the player could act.
    counts = {row["statistic"]: row["count"] for row in answer["statistics"]}
    return [answer["hands"], answer["skipped"], answer["results"][0]["net_chips"], counts]


@case
def stored_language_model():
    import torch

    from soulread.llm.loading import load_model

    model, tokenizer = load_model(TRAINED, "float32")
    with torch.no_grad():
        logits = model(torch.tensor([tokenizer.encode("Your card: Q")])).logits[0, -1, :20]
    line = f"tabulate kuhn_poker --model {TRAINED} --style bluff --play sampled --out tabulated.json --json"
    return [logits.tolist(), command(line), soulread.ask("kuhn_poker", "K", "models/base", "bluff")]


@case
def holdem_commands():
    from soulread.holdem.api import equity, exploit, match

    return [
        command('holdem equity AhKd QsQc --board "10h 9h 2c" --json'),
        equity("AhKd", "QsQc", "Th9h2c3d") == soulread.holdem_equity("AhKd", "QsQc", board="Th9h2c3d"),
        match("always-fold", "always-all-in", 20),
        shape(command("holdem match mine:pairs random --hands 20 --seed 1 --export again.phhs --json")),
        shape(soulread.holdem_match("models/holdem/agent", "models/holdem/paper", hands=20)),
        shape(exploit("always-call", lbr_hands=4, learner_hands=2000, test_hands=20)[:1]),
    ]


@case
def stored_holdem_agents():
    """How each agent opens three hands against an opponent that it knows nothing of."""
    from soulread.holdem.agents import load_agent
    from soulread.holdem.view import View

    seen = []

    def spy(view):
        assert isinstance(view, View) and view.read is not None
        seen.append(view)
        return np.eye(5)[np.ones(len(view.hole), int)]

    soulread.holdem_match(spy, "always-call", 2)
    first = next(view for view in seen if view.to_call[0] == 1).take(np.zeros(3, int))
    first = first._replace(table_reads=tuple(map(np.zeros_like, first.table_reads)))
    first.hole[:], first.seed[:] = [[48, 49], [0, 21], [40, 44]], [1, 2, 3]
    return [load_agent(f"models/holdem/{name}").probabilities(first).tolist() for name in ("agent", "paper")]


@case
def holdem_environment():
    from soulread.holdem.environment import env

    table, actions = env(), 0
    table.reset(seed=0)
    for _ in table.agent_iter():
        seen, _, is_over, _, _ = table.last()
        table.step(None if is_over else 1)
        actions += not is_over
    return [actions, seen["observation"].shape, seen["action_mask"].shape]


@case
def training_job():
    from soulread.jobs import training_job

    state = {"total": np.zeros(1)}
    with training_job("mine", "mine.py", {"seed": 0}) as job:
        for _ in job.checkpoints.steps("count", 4, state):
            state["total"] += 1
    return state["total"].tolist()


@case
def diff():
    from soulread.pipeline.diff.changes import Diff

    experiment = next(Path(".git/refs/exps").glob("*/*/*")).name
    for options in ("--format markdown --top 0", "--out diff.html"):
        command(f"diff HEAD {experiment} {options}")
    command("diff HEAD --fail-on-regression")
    answer = soulread.diff("HEAD", after=experiment)
    by_name = {f"{row['table']}: {row['name']}": row for row in answer["results"]}
    return [answer["params"], answer["datasets"], by_name, answer["regressions"], Diff.__name__]


@case
def workspaces():
    soulread.init("fresh", preset="smoke")
    command("init fresher --preset study")
    return sorted({"dvc.yaml", "params.yaml", "stages", "flows"} & {p.name for p in Path("fresh").iterdir()})


@case
def refusals():
    def is_refused(call, *arguments):
        try:
            call(*arguments)
        except soulread.SoulreadError:
            return True
        return False

    return [
        is_refused(soulread.evaluate, "kuhn_poker", "nobody"),
        is_refused(soulread.export_docs),
        is_refused(soulread.holdem_equity, "AhAh", "QsQc"),
    ]


def answer(name):
    return json.loads(json.dumps(CASES[name]()))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    write_files(Path("files"))
    with tarfile.open(folder / "files.tar.xz", "w:xz") as tar:
        for name in ("files", "mine.py"):
            tar.add(name, filter=lambda entry: entry.replace(uid=0, gid=0, uname="", gname="", deep=False))
    (folder / "answers.json").write_text(json.dumps({name: answer(name) for name in CASES}, indent=1) + "\n")
