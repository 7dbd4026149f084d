"""`soulread tabulate`: any language model as a policy file, with no training."""

import sys

import numpy as np
import pandas as pd

from soulread.agents.language_model import Play, played_policy
from soulread.commands.model_server import SERVER as SERVER
from soulread.commands.model_server import cached_server
from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import StrPath, check_writable
from soulread.core.params import param, validate
from soulread.core.seeds import generator
from soulread.formats.policy_file import write_policy
from soulread.games.exact import exploitability
from soulread.games.game import Game, load_game
from soulread.games.naming import action_column
from soulread.llm.model_files import model_files
from soulread.training.goe_llm.config import LanguageModelConfig, TabulationConfig, styles_of
from soulread.training.goe_llm.prompts import describe
from soulread.training.goe_llm.tables import Briefing
from soulread.training.goe_llm.tabulate_chat import tabulate_chat
from soulread.training.goe_llm.unanswered import Unanswered, is_worth_caching

RESAMPLES = 400
ALWAYS = 0.99  # A model that writes an illegal action still leaves the legal ones a trace of probability.


def tabulate(
    game: str,
    model: str,
    out: StrPath,
    *,
    url: str | None = None,
    style: str | None = None,
    play: str = "sampled",
    prompt: str | None = None,
    max_reply_tokens: int | None = None,
    samples: int = 0,
    concurrency: int = 4,
    allow_unanswered: bool = False,
) -> dict[str, float]:
    """Ask a language model once in each situation, and write what it plays as a policy file.

    Args:
        game: An OpenSpiel game string, or a game of params.yaml.
        model: A Hugging Face name or folder or, with `url`, the server's name for it.
        out: The policy file to write.
        url: An OpenAI-compatible base URL. Without one the model runs here.
        style: What the model is told of its opponent. By default nothing.
        play: `sampled` keeps its probabilities, and `likeliest` its likeliest action.
        prompt, max_reply_tokens: By default those of `llm` in params.yaml.
        samples: Replies to each prompt, for a server that gives no log-probabilities.
        concurrency: Requests in flight at once.
        allow_unanswered: Count a reply that is empty or cut off as invalid, instead of stopping at it. A
            model that gives no valid answer at all is refused even so.

    Returns:
        `exploitability`, its `ci95` (0 unless replies are sampled) and `invalid_share`.

    Example:
        soulread.tabulate("kuhn_poker", "models/kuhn_poker/agents/goe-llm/run-0", "told.json", style="bluff")
    """
    check_writable(out, inputs=model_files(model))
    compiled = load_game(game)
    options = validate(TabulationConfig, {"play": play, "samples": samples, "concurrency": concurrency}, "")
    changes = {"prompt": prompt, "max_reply_tokens": max_reply_tokens}
    settings = param("llm", LanguageModelConfig).model_dump() | {
        k: v for k, v in changes.items() if v is not None
    }
    limits, description = validate(LanguageModelConfig, settings, ""), _description(compiled, style)
    unanswered = Unanswered(model, limits.max_reply_tokens, allow_unanswered, limits.prompt == "compact")

    if url is not None:
        chat = cached_server(model, url, keep=is_worth_caching)
        table = tabulate_chat(chat, compiled, description, limits, samples, concurrency, unanswered)
    elif samples:
        raise SoulreadError("--samples needs --url: a model that runs here gives its exact probabilities.")
    else:
        from soulread.training.goe_llm.tabulate import tabulate_model

        table = tabulate_model(
            model, compiled, [Briefing(0, style or "", "sure", description)], limits, unanswered
        )

    policy, invalid = played_policy(compiled, table, options.play)
    _need_answers(model, invalid, unanswered)
    write_policy(out, compiled, policy)
    return {
        "exploitability": exploitability(compiled.form, policy),
        "ci95": bootstrap_ci95(compiled.suitless, table, options.play, samples) if samples else 0.0,
        "invalid_share": float(invalid.mean()),
    }


def _need_answers(model: str, invalid: np.ndarray, unanswered: Unanswered) -> None:
    """Invalid replies play at random, so with nothing else the policy would not be the model's."""
    cause = unanswered.cause(unanswered.replies[0]) if unanswered.replies else None
    if invalid.min() > ALWAYS:
        advice = cause or "Try --prompt full, which explains the form, or a larger model."
        raise SoulreadError(
            f"{model} never answered with a legal action as <answer>[action]</answer>. {advice}"
        )
    if cause:
        print(
            f"Warning: {len(unanswered.replies):,} unanswered replies play at random. {cause}",
            file=sys.stderr,
        )


def _description(game: Game, style: str | None) -> str:
    if style is None:
        return ""
    styles = styles_of(game.name)
    if style not in styles:
        raise unknown("style", style, styles)
    return describe(styles[style].wordings[0], "sure")


def bootstrap_ci95(game: Game, table: pd.DataFrame, play: Play, samples: int) -> float:
    """How far, 95 times in 100, the exploitability moves when each situation's replies are drawn again."""
    columns = list(map(action_column, game.actions))
    chances = table[columns].to_numpy()
    outcomes = np.column_stack([chances, (1 - chances.sum(axis=1)).clip(0, 1)])
    redrawn = generator(0, "bootstrap").multinomial(samples, outcomes, (RESAMPLES, len(table))) / samples
    tables = [table.assign(**dict(zip(columns, draw.T, strict=False))) for draw in redrawn]
    found, *others = (exploitability(game.form, played_policy(game, t, play)[0]) for t in (table, *tables))
    return float(np.quantile(np.abs(np.array(others) - found), 0.95))
