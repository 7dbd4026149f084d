"""Have a release run its whole pipeline at a tiny size, and pack the workspace.

    PYTHONPATH=CHECKOUT/src python tests/release/make_workspace.py NEW_FOLDER ARCHIVE

CHECKOUT is a clone of the release. The workspace has a commit, a DVC experiment, and a preset, an opponent
and a stage of the user's own.
"""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import soulread
from soulread.llm.loading import load_model
from soulread.llm.tiny import build_tiny_model
from soulread.pipeline.running.git import git

PRESET = """\
models.main: models/base
llm.dtype: float32
llm.max_reply_tokens: 24
recipes.grpo.warm_start.steps: 80
recipes.grpo.warm_start.prompts: 12
recipes.grpo.warm_start.learning_rate: 0.005
profiler.kuhn_poker.hidden_layers: [8]
profiler.leduc_poker.hidden_layers: [4]
holdem.paper.learner.hidden: [8]
holdem.paper.opponent_model.width: 8
holdem.paper.coach.kind: rules
holdem.agent.ppo.hidden: [16]
holdem.agent.ppo.critic_hidden: [8]
"""
OWN_STAGE = """
  my_score: # How far my opponent is from an equilibrium.
    cmd: python -m stages.my_score
    deps:
      - data/kuhn_poker/opponents
      - stages/my_score.py
      - src/soulread/evaluation/api.py
    outs:
      - my-score.json: {cache: false}

plots:
"""
OWN_SCRIPT = """\
from soulread.evaluation.api import exploitability
from soulread.files import write_json
from stages import run
from stages._paths import data


def main():
    write_json("my-score.json", exploitability("kuhn_poker", data("kuhn_poker", "opponents", "mine.json")))


run(main)
"""
# Logs, locks and indexes, which name the machine.
LEFT_OUT = (".checkpoints", ".dvc/tmp", ".git/hooks", ".git/logs", ".soulread", "src/soulread", "wandb")


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new, 1))


def fill():
    tiny = build_tiny_model(Path("models/base"))
    load_model(tiny, "float32")[0].bfloat16().save_pretrained(tiny)  # Half the bytes.
    smoke = Path("presets/smoke.yaml").read_text().replace("llm.max_reply_tokens: 11\n", "")
    Path("presets/tiny.yaml").write_text(smoke.replace("recipes.grpo.warm_start.steps: 20\n", "") + PRESET)
    soulread.preset("tiny")
    soulread.convert("kuhn_poker", "bluff8", "opponents/mine.csv")
    edit(
        "params.yaml",
        "      gto1:",
        "      mine: {style: bluff, policy: opponents/mine.csv} # Ours.\n      gto1:",
    )
    edit("dvc.yaml", "\nplots:\n", OWN_STAGE)
    Path("stages/my_score.py").write_text(OWN_SCRIPT)


def run():
    here = Path.cwd()
    git(here, "config", "core.compression", "0")  # The archive can then store each picture once.
    subprocess.run(["dvc", "repro"], check=True)
    git(here, "add", "--all")
    git(here, "commit", "--message", "Run the tiny preset")
    soulread.run(["matrix@kuhn_poker"], params={"evaluation.kuhn_poker.play": "sampled"}, experiment=True)


def pack(archive):
    def anonymous(entry):
        name = entry.name.removeprefix("./")
        is_kept = name not in LEFT_OUT and not name.endswith("__pycache__")
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False) if is_kept else None

    with tarfile.open(archive, "w:xz", preset=9) as tar:
        tar.add(".", filter=anonymous)


if __name__ == "__main__":
    folder, archive = (Path(argument).resolve() for argument in sys.argv[1:])
    soulread.init(folder, "smoke")
    os.chdir(folder)
    fill()
    run()
    pack(archive)
