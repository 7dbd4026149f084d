"""Great Expectations on a mixture."""

import pandas as pd

from soulread.core.files import read_json, write_json
from soulread.core.params import param
from soulread.games.game import load_game
from soulread.training.goe_llm.config import MixtureConfig
from soulread.training.goe_llm.open.mixture import READS_FILE
from soulread.workflow.checks.mixture import check_mixture
from soulread.workflow.checks.open_mixture import check_open_mixture
from stages import run
from stages._paths import data, reports


def main(name: str) -> None:
    config = param(f"mixtures.{name}", MixtureConfig)
    folder = data(config.game, "mixtures", name)
    splits = {split: pd.read_parquet(folder / f"{split}.parquet") for split in ("train", "validation")}
    game, limit = load_game(config.game), param("llm.max_prompt_characters", int)
    if config.read == "tendencies":
        passed = check_open_mixture(
            name, game, pd.read_parquet(folder / READS_FILE), splits, config.rows, limit
        )
    else:
        shares = read_json(reports(config.game, "mixtures", name, "summary.json"))["shares"]
        passed = check_mixture(name, game, splits, config.rows, shares, limit)
    write_json(reports(config.game, "checks", f"mixture-{name}.json"), passed)


if __name__ == "__main__":
    run(main, recorded=False)
