"""`make packaged`: renew the hold'em agents that come with the package, from this workspace."""

import shutil

from soulread.agents.holdem.loading import DEEP_BLUEPRINT, MODELS, PACKAGED, TRAINED
from soulread.agents.holdem.storage import read_agent
from soulread.agents.holdem.tables.config import BlueprintConfig, BucketsConfig, SamplingConfig
from soulread.core.errors import exit_on_user_error
from soulread.core.files import replacing
from soulread.holdem.rules import Rules
from soulread.training.blueprint.training import train_blueprint

# The Annual Computer Poker Competition's depth. Its tree is far larger, so its buckets are coarse.
DEEP_RULES = Rules(stack=400)
DEEP_CONFIG = BlueprintConfig(
    boards=300_000,
    buckets=BucketsConfig(clusters=(32, 20, 12), textures=(False, False, False), boards=200),
    sampling=SamplingConfig(threshold=0.6),
    test_boards=2000,
)


def package_deep_blueprint() -> None:
    blueprint, _, log = train_blueprint(DEEP_CONFIG, DEEP_RULES, seed=0)
    blueprint.save(PACKAGED / DEEP_BLUEPRINT)
    print(f"It wins {log[-1]['mbb_per_hand']:.0f} ± {log[-1]['ci95']:.0f} mbb from its half-trained self.")


def package_trained() -> None:
    for name, folder in {"ppo": TRAINED["agent"], "adaptive": MODELS / "adaptive"}.items():
        read_agent(folder)
        with replacing(PACKAGED / name) as scratch:
            shutil.copytree(folder, scratch)


if __name__ == "__main__":
    with exit_on_user_error():
        package_trained()
        package_deep_blueprint()
