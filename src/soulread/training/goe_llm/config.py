"""Settings of the mixtures, the training recipes and the language-model agents."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from soulread.core.errors import unknown
from soulread.core.params import (
    PARAMS_FILE,
    Config,
    Count,
    Name,
    NonNegative,
    Positive,
    Probability,
    Size,
    at_most,
    validate,
)
from soulread.games.config import BUILT_IN, GameName, written_for
from soulread.opponents.config import over_table

Wording = Annotated[str, Field(min_length=1, max_length=2000)]
ReadKind = Literal["none", "style", "uncertain", "tendencies"]
Few = Annotated[int, Field(ge=1, le=4096)]
# For a mixture that gives no matchups. Counters to every style may well beat each other in a ring.
GENERATED_MIXTURE = {"read": "style", "rows": 20_000, "explore": 0.3, "allow_cycles": True}
SAVE_EVERY = 20


class StyleConfig(Config):
    wordings: list[Wording] = Field(
        min_length=1, description='Ways to finish "Opponent: ...". The first is the one used in play.'
    )
    held_out: list[Wording] = Field(default_factory=list, description="Wordings that are only tested on.")

    @model_validator(mode="after")
    def _held_out_is_unseen(self) -> Self:
        if shared := set(self.wordings) & set(self.held_out):
            raise ValueError(f"{min(shared)!r} is both trained on and held out")
        return self


def default_styles(game: str) -> dict[str, Any]:
    """The wordings of a game's generated population."""
    from soulread.games.game import load_game  # Reading params should not load the solvers.
    from soulread.opponents.wordings import generated_styles

    return generated_styles(load_game(game))


def completed_styles(game: str, written: Any) -> Any:
    return written if game in BUILT_IN else over_table(default_styles(game), written)


def styles_of(game: str) -> dict[str, StyleConfig]:
    """A game's wordings by style, with defaults as in `GameSection.of`."""
    given = completed_styles(game, written_for("styles", game))
    return validate(dict[str, StyleConfig], given, PARAMS_FILE, f"styles.{game}")


class MatchupConfig(Config):
    opponent: Name = Field(description="A style, or one opponent.")
    agent: Name = Field(
        description="The [built-in policy](commands.md#policies) whose actions are the labels."
    )
    size: Count = Field(description="Rows are shared out among the matchups in proportion to this.")
    label_winner: bool = Field(default=False, description="Swap the two if `opponent` is the side that wins.")


class GeneratedConfig(Config):
    families: list[str] = Field(
        default=["arbitrary", "noisy", "bugs"],
        min_length=1,
        description="The tuning families that it is trained on.",
    )
    members: int = Field(default=300, ge=2, le=10_000, description="Opponents drawn from each family.")
    reads: int = Field(default=24, ge=2, le=200, description="The most reads that one situation gets.")
    held_out: float = Field(
        default=0.15, gt=0, le=0.5, description="The share of the reads that is never trained on."
    )
    think: bool = Field(
        default=False, description="Teach a thought that states the pot odds or the folds needed."
    )

    @field_validator("families")
    @classmethod
    def _are_for_tuning(cls, families: list[str]) -> list[str]:
        from soulread.opponents.families import FAMILIES

        allowed = [name for name, family in FAMILIES.items() if family.role == "tuning"]
        for name in set(families).difference(allowed):
            raise unknown("tuning family", name, allowed)
        return families


class MixtureConfig(Config):
    game: GameName = Field(description="A key of `games`.")
    read: ReadKind = Field(
        description="What prompts say of the opponent: nothing, its style, its style and how sure that is, "
        "or its [tendencies](goe-llm-open.md)."
    )
    matchups: list[MatchupConfig] = Field(
        default_factory=list,
        min_length=1,
        max_length=1000,
        description="Who plays whom. Kuhn and Leduc need them; elsewhere each style meets its counter.",
    )
    rows: int = Field(ge=50, le=20_000_000, description="Decisions in all, split 8:2 for validation.")
    vary_wording: bool = Field(
        default=False, description="Use all of a style's wordings, not only the first."
    )
    explore: Probability = Field(
        default=0.0,
        description="The chance of playing at random, to reach more situations. Labels are unchanged.",
    )
    allow_cycles: bool = Field(
        default=False, description="Go on although the labellers beat each other in a ring."
    )
    generated: GeneratedConfig = Field(
        default=GeneratedConfig(), description="With `read: tendencies`: its opponents and reads."
    )

    @model_validator(mode="before")
    @classmethod
    def _may_be_generated(cls, given: Any) -> Any:
        is_generated = isinstance(given, dict) and "matchups" not in given
        return GENERATED_MIXTURE | given if is_generated else given

    @model_validator(mode="after")
    def _poker_has_matchups(self) -> Self:
        if self.read == "tendencies":
            if self.matchups or self.game not in BUILT_IN:
                raise ValueError("`read: tendencies` is for Kuhn and Leduc, and takes no `matchups`")
        elif self.generated != GeneratedConfig():
            raise ValueError("`generated` needs `read: tendencies`")
        elif self.game in BUILT_IN and not self.matchups:
            raise ValueError(f"a mixture for {self.game} needs `matchups`")
        return self

    def matchups_for(self, styles: tuple[str, ...]) -> list[MatchupConfig]:
        return self.matchups or [MatchupConfig(opponent=s, agent=f"counter-{s}", size=1) for s in styles]


class LanguageModelConfig(Config):
    dtype: Literal["auto", "float32", "bfloat16"] = Field(
        description="The weights' precision. `auto` is bfloat16 where the processor has it, else float32."
    )
    prompt: Literal["compact", "full"] = Field(description="The rules and the task in a line, or in full.")
    max_prompt_characters: Count = Field(description="A mixture with a longer prompt fails its check.")
    max_prompt_tokens: Size = Field(description="A longer prompt is refused.")
    max_reply_tokens: Size = Field(
        description="A reply is cut off here. Local GRPO always leaves room for the reply that was taught."
    )
    micro_batch: Size = Field(description="Prompts in one forward pass. Lower it to save memory.")
    threads: int = Field(1, ge=1, le=4096, description="For each model. Their number changes rounding.")
    device: Literal["auto", "cpu"] = Field("auto", description="`auto` is a GPU if there is one.")


class TabulationConfig(Config):
    """The options of `soulread tabulate` that params.yaml does not hold."""

    play: Literal["likeliest", "sampled"]
    samples: int = Field(ge=0, le=10_000)
    concurrency: int = Field(ge=1, le=256)


class FitConfig(Config):
    steps: Size = Field(description="Training steps.")
    prompts: Size = Field(description="Prompts in a step.")
    learning_rate: Positive = Field(description="The optimiser's learning rate.")
    decay: Probability = Field(description="The last share of the steps, over which the rate falls to 0.")

    @model_validator(mode="after")
    def _draws_fit_in_memory(self) -> Self:
        at_most(10**9, self.steps * self.prompts, "steps x prompts")
        return self


class GrpoConfig(FitConfig):
    group: int = Field(ge=2, le=4096, description="Replies sampled for each prompt.")
    min_probability: Probability = Field(description="Tokens less likely than this are not sampled.")
    updates_per_batch: Few = Field(description="Updates on each batch. With one, the clip never binds.")
    clip: Positive = Field(description="How far a probability ratio may move from 1 and still count.")
    kl_coefficient: NonNegative = Field(description="The weight of the KL penalty to the model before GRPO.")
    kl_clamp: Positive | None = Field(description="The most that one token's KL counts. verl uses 10.")
    averaging: Literal["sequence", "token"] = Field(
        description="Give equal weight to each reply, as the paper does, or to each token, as verl does."
    )

    @model_validator(mode="after")
    def _replies_fit_in_memory(self) -> Self:
        at_most(10**6, self.prompts * self.group, "prompts x group")
        return self


class RecipeConfig(Config):
    """The phases that are given run in this order."""

    trainer: Literal["local", "verl"] = Field(
        default="local", description="Train here, or [with verl](gpu.md)."
    )
    trained_blocks: Few | None = Field(
        default=None, description="How many top blocks learn. By default all do."
    )
    candidate_tokens: Size | None = Field(
        default=None,
        description="Speeds up training after the warm start. The softmax then covers only the tokens of "
        "well-formed replies and, for each, this many similar ones. By default it covers every token, as it "
        "always does in tabulation.",
    )
    name_style: bool = Field(
        default=False, description="The thought that is taught names the opponent's style."
    )
    warm_start: FitConfig | None = Field(
        default=None, description="The first phase, which teaches the reply format."
    )
    supervised: FitConfig | None = Field(default=None, description="The second phase, which fits the labels.")
    grpo: GrpoConfig | None = Field(
        default=None, description="The last phase, which rewards the labelled action."
    )

    @model_validator(mode="after")
    def _verl_would_ignore_nothing(self) -> Self:
        if self.trainer == "verl":
            phases = (self.warm_start, self.supervised)
            if self.grpo is None or any(
                (self.trained_blocks, self.candidate_tokens, self.name_style, *phases)
            ):
                raise ValueError("verl runs `grpo` alone, on all weights: leave out the other keys")
            if (self.grpo.decay, self.grpo.min_probability, self.grpo.kl_clamp) != (0, 0, 10):
                raise ValueError("verl needs decay: 0, min_probability: 0 and kl_clamp: 10")
        return self


class VerlConfig(Config):
    python: str = Field(description="The interpreter of the environment that holds verl.")
    nodes: Few = Field(description="Machines in the Ray cluster.")
    gpus_per_node: Few = Field(description="GPUs on each machine.")
    tensor_parallel: Few = Field(description="GPUs that share one copy of the model while it samples.")
    gpu_memory: Probability = Field(description="The share of a GPU's memory that vLLM takes.")
    mini_batch: Size = Field(description="Prompts in one update.")
    micro_batch: Size = Field(description="Replies in one pass on one GPU.")
    flash_attention: bool = Field(description="Faster, but flash-attn must be installed beside verl.")
    save_every: Size = Field(default=SAVE_EVERY, description="Steps between checkpoints.")
    check_memory: bool = Field(
        default=True, description="Refuse settings that are [estimated](gpu.md#memory) not to fit the GPUs."
    )


class AgentConfig(Config):
    game: GameName = Field(description="A key of `games`.")
    name: Name = Field(description="What results and commands call the agent.")
    model: Name = Field(description="A key of `models`.")


class UntunedAgentConfig(AgentConfig):
    read: Literal["none", "style"] = Field(description="Whether its prompts tell it the opponent's style.")
    examples: int = Field(
        default=0, ge=0, le=20, description="Answered situations that come before each question."
    )


class TrainedAgentConfig(AgentConfig):
    mixture: Name = Field(description="A key of `mixtures`.")
    recipe: Name = Field(description="A key of `recipes`.")
    runs: Few = Field(
        default=1, description="Trainings, each with its own seed. `averages.csv` holds them all."
    )
