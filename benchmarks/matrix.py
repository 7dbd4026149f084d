"""A language model against every Kuhn opponent in both seats: from its table, or asking it each time."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from benchmarks import kuhn
from benchmarks.grpo import ON_CPU
from benchmarks.measure import Line, Timing, apart, check, timed
from benchmarks.warm_model import job_folder, limits

HALF_WIDTH, Z95 = 0.005, 1.96
BATCH = 24
# How far two computations of one probability may differ. A logit in bfloat16 moves in steps of up to 0.25.
AGREEMENT = {"auto": 0.2, "float32": 0.01}


def matrix() -> Iterator[Line]:
    model = str(job_folder() / "model")
    ours, peer = apart(from_table, model, env=ON_CPU), apart(by_asking, model, "auto", None, env=ON_CPU)
    table, decisions = ours.answer
    check(_gap(table, peer.answer) < AGREEMENT["auto"], "the table holds the chances that the model gives")
    check(apart(_exact_gap, model, env=ON_CPU) < AGREEMENT["float32"], "in float32 it holds them closely")
    detail = f"Asking at each of {decisions / 1e6:.1f} million decisions, {BATCH} at a time"
    work = f"A model's Kuhn matrix to ±{HALF_WIDTH}"
    yield Line(work, detail, ours, peer.times(decisions), basis="extrapolated", target_ratio=1000)


def _gap(table: Any, answers: dict[tuple[str, str], dict[str, float]]) -> float:
    return max(abs(table[key][action] - p) for key, row in answers.items() for action, p in row.items())


def _by_prompt(table: Any) -> dict[tuple[str, str], dict[str, Any]]:
    return table.set_index(["description", "situation"]).to_dict("index")


def _exact_gap(model: str) -> float:
    """For one style, since float32 is slow."""
    from soulread.training.goe_llm.tables import briefings
    from soulread.training.goe_llm.tabulate import tabulate_model

    told, exact = briefings(kuhn.styles(), "style")[:1], limits().model_copy(update={"dtype": "float32"})
    table = tabulate_model(model, kuhn.population().game, told, exact)
    return _gap(_by_prompt(table), by_asking(model, "float32", styles=1).answer)


def from_table(model: str) -> Timing:
    """The answer is the table, and the decisions that sampling would need. The model is told the style."""
    from soulread.agents.language_model import read_tables
    from soulread.arena.scores import exact_scores
    from soulread.games.sequence_form import SEATS
    from soulread.llm.loading import load_model
    from soulread.training.goe_llm.tables import briefings
    from soulread.training.goe_llm.tabulate import tabulate_model

    population = kuhn.population()
    game, told = population.game, briefings(kuhn.styles(), "style")

    def score() -> tuple[Any, Any]:
        table = tabulate_model(model, game, told, limits().model_copy(update={"dtype": "auto"}))
        played = read_tables(game, table, "sampled")[0]
        exact_scores(game, population.opponents, lambda opponent: played.told(opponent.style))
        return table, played

    load_model(model)  # Imports the architecture.
    timing = timed(score, 2)
    table, played = timing.answer
    decisions = sum(
        decisions_needed(game, played.told(opponent.style), opponent.policy, seat)
        for opponent in population.opponents
        for seat in SEATS
    )
    return replace(timing, answer=(_by_prompt(table), decisions))


def decisions_needed(game: Any, agent: Any, opponent: Any, seat: int) -> float:
    """How often the agent acts in the hands that bring one cell's 95% interval down to HALF_WIDTH."""
    from soulread.games.exact import terminal_probabilities

    chances, chips = terminal_probabilities(game.form, agent, opponent, seat), game.form.payoff
    variance = chances @ chips**2 - (chances @ chips) ** 2
    turns = [len(game.path(seat, ending)) for ending in range(chips.size)]
    return float(variance * (Z95 / HALF_WIDTH) ** 2 * (chances @ turns))


def by_asking(name: str, dtype: str, styles: int | None) -> Timing:
    """One decision's time through `generate`, which stops at the action. The answer is its chances."""
    import torch

    from soulread.llm.loading import load_model
    from soulread.training.goe_llm.prompts import messages, reply_opening
    from soulread.training.goe_llm.tables import briefings

    model, tokenizer = load_model(name, dtype)
    tokenizer.padding_side = "left"
    game, answers = kuhn.population().game, {}
    asked = [
        (told.description, s) for told in briefings(kuhn.styles(), "style")[:styles] for s in game.situations
    ]
    batches = (asked[start : start + BATCH] for start in range(0, len(asked), BATCH))
    length = 1 + max(
        len(tokenizer.encode(reply_opening(s), add_special_tokens=False)) for s in game.situations
    )

    @torch.inference_mode()
    def ask() -> None:
        batch = next(batches)
        chats = [messages(game.spec, situation, told, limits().prompt) for told, situation in batch]
        prompts = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt"
        )
        output = model.generate(
            **prompts,
            do_sample=False,
            max_new_tokens=length,
            return_dict_in_generate=True,
            output_logits=True,
        )
        for (told, situation), logits in zip(batch, output.logits[-1].float().log_softmax(-1), strict=True):
            first = {
                action: tokenizer.encode(action, add_special_tokens=False)[0] for action in situation.legal
            }
            answers[told, situation.key] = {
                action: math.exp(logits[token]) for action, token in first.items()
            }

    return replace(timed(ask, math.ceil(len(asked) / BATCH)).times(1 / BATCH), answer=answers)
