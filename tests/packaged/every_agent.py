"""The five commands with every built-in agent. The light install runs this, in one process to save time."""

import json
from pathlib import Path

from click.testing import CliRunner

import soulread
from soulread.cli import soulread as cli
from soulread.commands import scout_heads_up
from soulread.training.counter import Effort

UNTRAINED = "random gto best-equilibrium best-blind bayes budgeted adaptive adaptive-safe"
TRAINED = {
    "kuhn_poker": "lookup llm goe-llm goe-llm-plus goe-llm-open",
    "leduc_poker": "lookup llm goe-llm-plus",
    "holdem": "ppo agent paper blueprint adaptive",
}
BOTS = "random always-call always-all-in always-fold equity-bot"


def run(line, packaged=()):
    done = CliRunner().invoke(cli, [*line.split(), "--json"], input="c\n" * 500, catch_exceptions=False)
    assert done.exit_code == 0, (line, done.output)
    assert all(f"{name}: the packaged copy" in done.stderr for name in packaged), (line, done.stderr)
    return json.loads(done.stdout)


def small_game(game):
    trained = TRAINED[game].split()
    agents = UNTRAINED.split() + trained
    rows = run(
        f"benchmark {game} --agent {' '.join(agents)} --opponent random --hands 20 --page {game}.html",
        trained,
    )
    assert [row["agent"] for row in rows] == agents
    for agent in agents:
        packaged, style = {agent} & set(trained), " --style random" * (agent in ("goe-llm", "goe-llm-plus"))
        answer = run(f"ask {game} K --agent {agent}{style}", packaged)
        assert abs(sum(answer["probabilities"].values()) + answer.get("invalid", 0) - 1) < 1e-3
        assert (
            run(f"play {game} --agent {agent} --hands 20 --seed 0 --log {game}-{agent}.log", packaged)[
                "hands"
            ]
            == 20
        )
    run(
        f"scout {game}-gto.log --game {game} --player you --out {game}.json --page you.html", ["goe-llm-plus"]
    )
    assert run(f"exploitability {game} {game}.json")["exploitability"] < 0.11


def holdem():
    for agent in (TRAINED["holdem"] + " " + BOTS).split():
        packaged = {agent} - set(BOTS.split())
        assert run(f"holdem match {agent} always-call --hands 20", packaged)["hands"] == 20
        assert run(f"play holdem --agent {agent} --hands 1 --seed 0", packaged)["hands"] == 1
    run("holdem match always-call blueprint --hands 20 --stack 400", ["blueprint"])
    run("holdem match always-call blueprint --hands 200 --export log.phhs")
    scout_heads_up.EFFORT = Effort(500, 200, 100, 100)
    line = "scout log.phhs --player always-call --max-exploitability none --out counter --page holdem.html"
    assert len(run(line, ["blueprint"])["heads_up"]["counter"]["risks"]) == 2
    assert run("holdem match counter always-call --hands 20")["hands"] == 20


if __name__ == "__main__":
    assert ".venv-light" in soulread.__file__
    small_game("kuhn_poker")
    small_game("leduc_poker")
    holdem()
    assert len(list(Path().glob("*.html"))) == 4
