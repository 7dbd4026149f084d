"""Settings of the mixtures, the training recipes and the language-model agents."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from soulread.core.params import Config, Name, Probability
from soulread.games.config import GameName

Wording = Annotated[str, Field(min_length=1, max_length=2000)]
# What a prompt says of the opponent: nothing, its style, or its style and how sure that is.
ReadKind = Literal["none", "style", "uncertain"]


class StyleConfig(Config):
    # The first wording is the one used in play.
    wordings: list[Wording] = Field(min_length=1)
    # Never trained on.
    held_out: list[Wording] = Field(default_factory=list)

    @model_validator(mode="after")
    def _held_out_is_unseen(self) -> Self:
        if shared := set(self.wordings) & set(self.held_out):
            raise ValueError(f"{min(shared)!r} is both trained on and held out")
        return self


class MatchupConfig(Config):
    opponent: Name
    agent: Name
    # Rows are shared out among the matchups in proportion to this.
    size: PositiveInt
    # Swap the two if `opponent` is the side that wins.
    label_winner: bool = False


class MixtureConfig(Config):
    game: GameName
    read: ReadKind
    matchups: list[MatchupConfig] = Field(min_length=1)
    rows: int = Field(ge=50, le=20_000_000)
    vary_wording: bool = False
    # The chance that a decision is played at random, which reaches more situations. Its label is unchanged.
    explore: Probability = 0.0
    allow_cycles: bool = False


class LanguageModelConfig(Config):
    dtype: Literal["auto", "float32", "bfloat16"]
    prompt: Literal["compact", "full"]
    max_prompt_characters: PositiveInt
    max_prompt_tokens: PositiveInt
    max_reply_tokens: PositiveInt
    # Prompts in one forward pass.
    micro_batch: PositiveInt


class TabulationConfig(Config):
    """The options of `soulread tabulate` that params.yaml does not hold."""

    play: Literal["likeliest", "sampled"]
    samples: int = Field(ge=0, le=10_000)
    concurrency: int = Field(ge=1, le=256)


class FitConfig(Config):
    steps: PositiveInt
    prompts: PositiveInt
    learning_rate: PositiveFloat
    # The share of the steps, at the end, over which the learning rate falls to 0.
    decay: Probability


class GrpoConfig(FitConfig):
    group: int = Field(ge=2)
    # Tokens less likely than this are not drawn.
    min_probability: Probability
    updates_per_batch: PositiveInt
    clip: PositiveFloat
    kl_coefficient: NonNegativeFloat
    kl_clamp: PositiveFloat | None
    averaging: Literal["sequence", "token"]


class RecipeConfig(Config):
    """The phases that are given run in this order."""

    trainer: Literal["local", "verl"] = "local"
    # The top blocks that learn. None is all of them.
    trained_blocks: PositiveInt | None = None
    # After the warm start, the softmax covers only the tokens of well-formed replies and this many tokens
    # like each of them. None is the whole vocabulary.
    rivals: PositiveInt | None = None
    # The thought that is taught names the style that the description means.
    name_style: bool = False
    warm_start: FitConfig | None = None
    supervised: FitConfig | None = None
    grpo: GrpoConfig | None = None

    @model_validator(mode="after")
    def _verl_would_ignore_nothing(self) -> Self:
        if self.trainer == "verl":
            local_only = (self.trained_blocks, self.rivals, self.name_style, self.warm_start, self.supervised)
            if self.grpo is None or any(local_only):
                raise ValueError("verl runs `grpo` alone, on all weights: leave out the other keys")
            if (self.grpo.decay, self.grpo.min_probability, self.grpo.kl_clamp) != (0, 0, 10):
                raise ValueError("verl needs decay: 0, min_probability: 0 and kl_clamp: 10")
        return self


class VerlConfig(Config):
    python: str
    nodes: PositiveInt
    gpus_per_node: PositiveInt
    tensor_parallel: PositiveInt
    gpu_memory: Probability
    mini_batch: PositiveInt
    micro_batch: PositiveInt
    flash_attention: bool


class AgentConfig(Config):
    game: GameName
    name: Name
    # A key of `models`.
    model: Name


class UntunedAgentConfig(AgentConfig):
    read: Literal["none", "style"]


class TrainedAgentConfig(AgentConfig):
    mixture: Name
    recipe: Name
    runs: PositiveInt = 1
