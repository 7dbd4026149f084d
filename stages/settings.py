"""One game's params, as the small files that its other stages depend on."""

from soulread.agents.config import language_models
from soulread.core.files import write_json
from soulread.games.config import WRITTEN_FILE
from soulread.settings.per_game import as_written, game_parts
from soulread.settings.schema import load_settings
from stages import run
from stages._paths import data, models


def main(game: str) -> None:
    for name, part in game_parts(load_settings(), game).items():
        write_json(data(game, "settings", f"{name}.json"), part)
    write_json(data(game, "settings", WRITTEN_FILE), as_written(game))
    # With this in it, the folder that the matrix depends on exists even if no language model is listed.
    write_json(models(game, "probabilities", "index.json"), language_models(game))


if __name__ == "__main__":
    run(main, recorded=False)
