"""One seed of the paper's experiment: any conditions, the runs that they build on, and their datasets."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import torch
from threadpoolctl import threadpool_limits

from soulread.agents.holdem.actor_critic.config import PaperConfig
from soulread.agents.holdem.bots import BENCHMARKS
from soulread.arena.holdem.matches import play_match
from soulread.core.files import write_parquet
from soulread.core.jobs import UNRECORDED, Job
from soulread.core.progress import progress
from soulread.core.seeds import derive_seed, generator
from soulread.holdem.rules import DEFAULT_RULES, Rules
from soulread.llm.chat import Reply
from soulread.llm.chat_cache import CachedChat
from soulread.training.actor_critic.coach import Coach
from soulread.training.actor_critic.curriculum import Run, paper_test, train
from soulread.training.actor_critic.log import ADVICE_TYPES, HAND_TYPES, MATCH_TYPES


class Experiment:
    """`base` fixes the medium opponent and the test's, so that all conditions meet the same ones.

    `scratch` takes snapshots of the agents and the cache of the coach's replies.
    """

    def __init__(
        self, base: PaperConfig, seed: int, scratch: Path, job: Job = UNRECORDED, rules: Rules = DEFAULT_RULES
    ) -> None:
        self.seed, self.scratch, self.job, self.rules = seed, scratch, job, rules
        uncoached = {"coach": {"kind": "none", "shuffled": False}, "adherence": {"scorer": "none"}}
        self._reference = _variant(
            base, **uncoached, bluff={"reward": base.test.bluff_reward}, curriculum={"opponent": "curriculum"}
        )
        self._medium = _variant(
            base,
            **uncoached,
            hands=base.curriculum.pretrain_hands,
            bluff={"reward": 0, "win_bonus": 0},
            curriculum={"opponent": "weak"},
            opponent_model={"enabled": False},
        )
        self._runs: dict[tuple[str, int], Run] = {}
        self._names: set[str] = set()

    def run(self, name: str, config: PaperConfig, seed: int | None = None) -> Run:
        """Train once for each distinct setting, whatever it is called."""
        seed = self.seed if seed is None else seed
        key = config.model_dump_json(), seed
        if key not in self._runs:
            medium = script = None
            if config.curriculum.opponent in ("curriculum", "medium"):
                medium = self.run("medium", self._medium, derive_seed(self.seed, "medium")).agent
            if config.coach.shuffled:
                donor = self.run(f"{name}-in-order", _variant(config, coach={"shuffled": False}))
                script = [entry.reply for entry in donor.transcript if entry.kind == "advice"]
                generator(seed, "shuffle").shuffle(script)
            coach = Coach(config, self._chat(config), seed, script)
            snapshots = self.scratch / f"seed-{self.seed}" / self._unused(name)
            self._runs[key] = train(config, medium, coach, seed, snapshots, self.job, self.rules)
        return self._runs[key]

    def _unused(self, name: str) -> str:
        """A condition may be called `medium` too, and must not take that run's checkpoint."""
        while name.casefold() in self._names:
            name += "+"
        self._names.add(name.casefold())
        return name

    def _test(self, run: Run, reference: Run, config: PaperConfig) -> dict[str, Any]:
        """As plain data, which a checkpoint can hold."""
        starts = {"test": reference.agent, "rival": reference.strong}
        logs = {phase: paper_test(run.agent, start, config, self.seed) for phase, start in starts.items()}
        matches = [
            {"opponent": opponent}
            | play_match(run.agent, bot, config.test.match_hands, derive_seed(self.seed, opponent))._asdict()
            for opponent, bot in BENCHMARKS.items()
        ]
        return {"logs": {phase: log.to_dict("list") for phase, log in logs.items()}, "matches": matches}

    def _chat(self, config: PaperConfig) -> CachedChat:
        return CachedChat(config.coach.chat, self.scratch / "replies")

    def _recall_replies(self, dataset: Path) -> None:
        """An earlier advice dataset answers whatever it holds, even where the cache is gone."""
        if dataset.is_file():
            chat, said = self._chat(self._reference), pd.read_parquet(dataset)
            for row in said[said["key"].str.fullmatch("[0-9a-f]{64}")].itertuples():
                if not chat.recall(row.key):
                    chat.remember(row.key, [Reply(row.reply)])

    def write_datasets(self, conditions: dict[str, PaperConfig], folder: Path) -> None:
        """Train and test each condition. Writes hands.parquet, advice.parquet and matches.parquet."""
        self._recall_replies(folder / "advice.parquet")
        torch.set_num_threads(1)
        logs, advice, matches = [], [], []
        with threadpool_limits(1):
            reference = self.run("reference", self._reference)
            for number, (name, config) in enumerate(progress(conditions.items(), "Conditions"), start=1):
                run = self.run(name, config)
                logs.append(run.log.assign(run=name, phase="train"))
                tested = self.job.checkpoints.once(
                    f"test {number}", partial(self._test, run, reference, config)
                )
                for phase, log in tested["logs"].items():
                    logs.append(pd.DataFrame(log).assign(run=name, phase=phase))
                advice += [{"run": name, **entry._asdict()} for entry in run.transcript]
                matches += [{"run": name, **match} for match in tested["matches"]]
        tables = {
            "hands": (pd.concat(logs), HAND_TYPES),
            "advice": (advice, ADVICE_TYPES),
            "matches": (matches, MATCH_TYPES),
        }
        for name, (rows, types) in tables.items():
            frame = pd.DataFrame(rows, columns=list(types)).astype(types)
            write_parquet(folder / f"{name}.parquet", frame)
            if name != "hands":  # The curves stand for those.
                self.job.tracker.table(name, frame)


def _variant(config: PaperConfig, **changes: Any) -> PaperConfig:
    return PaperConfig.model_validate(config.changed(changes))
