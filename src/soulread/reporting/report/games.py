"""The report's section on one small game."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from soulread.arena.matrix import STANDARD
from soulread.core.files import read_json
from soulread.games.specs import game_spec
from soulread.reporting.pages.blocks import Block, Detail, Heading, Picture, Table, Text, with_interval
from soulread.reporting.pages.marks import MARKS, marks_by_column
from soulread.reporting.report import published
from soulread.reporting.report.pictures import draw_curves, draw_heat_map
from soulread.settings.schema import Settings

SEAT_TITLES = {"0": "seat 0", "1": "seat 1", "both": "both seats"}
PLAY = {"likeliest": "takes its likeliest action", "sampled": "samples its action"}


def read_table(path: Path) -> pd.DataFrame:
    """Empty cells are empty text, and an agent may be called `null`."""
    return pd.read_csv(path, keep_default_na=False, dtype={"agent": str})


def language_models(settings: Settings, game: str) -> list[str]:
    listed = [*settings.untuned_agents.values(), *settings.trained_agents.values()]
    return [agent.name for agent in listed if agent.game == game]


def blocks(reports: Path, game: str, settings: Settings) -> Iterator[Block]:
    folder, pictures = reports / game, reports / "pictures"
    yield Heading(game_spec(game).title, level=2)
    yield from _results(folder, pictures / f"{game}-chips.png", game, settings)
    if language_models(settings, game):
        yield from _training(folder, pictures / f"{game}-curves.png", game, settings)
    if any(mixture.game == game for mixture in settings.mixtures.values()):
        yield from _mixtures(folder, game, settings)
    yield from _profiler(folder / "profiler", game)
    solution = read_json(folder / "solve" / "solution.json")
    yield Heading("Equilibrium")
    yield Picture(
        folder / "solve" / "convergence.png",
        f"{settings.solver[game].algorithm.upper()} reached exploitability {solution['exploitability']:.1e} "
        f"in {solution['iterations']:,} iterations. The game is worth {solution['value']:.6f} to seat 0.",
    )


def _by_seat(averages: pd.DataFrame, index: list[str]) -> pd.DataFrame:
    cells = averages.assign(cell=list(map(with_interval, averages["chips_per_hand"], averages["ci95"])))
    table = cells.pivot_table("cell", index, "seat", "first", sort=False)
    return table.rename(columns=SEAT_TITLES).rename_axis(columns=None)


def styles_seen(folder: Path, game: str, settings: Settings) -> dict[str, list[str]]:
    return {
        agent.name: read_json(folder / "mixtures" / agent.mixture / "summary.json")["styles"]
        for agent in settings.trained_agents.values()
        if agent.game == game
    }


def _by_style(results: pd.DataFrame, seen: dict[str, list[str]]) -> Table:
    rows = results[results["run"] == 0].astype({"style": str})
    gains = rows["chips_per_hand"] - rows["style"].map(
        rows[rows["agent"] == "gto"].set_index("style")["chips_per_hand"]
    )
    details = marks_by_column(rows, "style")
    for agent, style, shade in zip(
        rows["agent"], rows["style"], gains / max(gains.abs().max(), 1e-6), strict=True
    ):
        note = "not met" if seen.get(agent) and style not in seen[agent] else ""
        details[agent, style] = Detail(note, details.get((agent, style), Detail()).rank, shade)
    cells = rows.assign(cell=list(map(with_interval, rows["chips_per_hand"], rows["ci95"])))
    grid = cells.pivot_table("cell", "agent", "style", "first", sort=False).rename_axis(columns=None)
    unmet = " “Not met” is a style that the agent's training left out." * any(
        d.note for d in details.values()
    )
    return Table(
        grid.reset_index(allow_duplicates=True),
        "Chips a hand over both seats. Blue is more than gto wins from that style, and red is less. "
        f"{MARKS}{unmet}",
        details=details,
    )


def _results(folder: Path, heat_map: Path, game: str, settings: Settings) -> Iterator[Block]:
    averages = read_table(folder / "averages.csv")
    is_standard = (averages["condition"] == STANDARD) & (averages["run"] == 0)
    table = _by_seat(averages[is_standard], ["agent"])
    table["hands won"] = averages[is_standard].groupby("agent")["win_rate"].mean().map("{:.1%}".format)
    if paper := published.CHIPS.get(game):
        table["in the GOE-LLM paper, seat 0 / 1"] = pd.Series(
            {agent: f"{a:.3f} / {b:.3f}" for agent, (a, b) in paper.items()}
        )
    evaluation, has_models = settings.evaluation[game], bool(language_models(settings, game))
    play = f" A language model {PLAY[evaluation.play]}." if has_models else ""
    yield Heading("Chips a hand")
    yield Text(
        f"Means over {settings.population[game].average_over}. A figure with no interval is exact. An agent "
        f"that reads its opponent sees the last {settings.windows[game].lengths[0]} hands, from a cold "
        f"start, in {evaluation.matches} simulated matches of {game_spec(game).match_hands:,} hands for each "
        "opponent and seat; its 95% interval covers the deals, not the training seed."
        f"{play} {published.CAVEAT.get(game, '')}".rstrip()
    )
    yield Table(table.fillna("").reset_index())
    seen = styles_seen(folder, game, settings)
    draw_heat_map(heat_map, read_table(folder / "matrix.csv"), seen)  # For the Prefect UI and `dvc plots`.
    yield Heading("Against each style")
    yield _by_style(read_table(folder / "by-style.csv"), seen)

    varied = averages[averages["agent"].isin(averages.loc[~is_standard, "agent"])]
    if len(varied) and not has_models:
        yield Heading("In other conditions")
    elif len(varied):
        yield Heading("What the read is worth")
        yield Text(
            "The same tables when told the true style, when told that of an opponent drawn at random, and "
            "with the live profiler on wordings or opponents that training never used. An agent that earns "
            "as much from shuffled descriptions gains nothing from its read. Each model is also scored in "
            "the other way of choosing its action."
        )
    if len(varied):
        index = ["agent", "run", "condition"] if averages["run"].any() else ["agent", "condition"]
        yield Table(_by_seat(varied, index).reset_index(), folded_under="Chips a hand in each condition")

    strategies = read_table(folder / "strategies.csv").groupby("agent", sort=False)
    risk = pd.DataFrame(
        {
            "tables": strategies.size(),
            "least exploitable": strategies["exploitability"].min().map("{:.3f}".format),
            "most exploitable": strategies["exploitability"].max().map("{:.3f}".format),
            "invalid replies": strategies["invalid_share"].mean().map("{:.1%}".format),
        }
    )
    yield Heading("What exploiting risks")
    yield Table(
        risk.reset_index(),
        "What a best response wins from each table, in chips a hand. An invalid reply plays at random.",
    )


def _training(folder: Path, picture: Path, game: str, settings: Settings) -> Iterator[Block]:
    trained = [agent for agent in settings.trained_agents.values() if agent.game == game]
    yield Heading("Language models")
    if trained:
        rows = [
            {
                "agent": agent.name,
                "model": settings.models[agent.model],
                "mixture": agent.mixture,
                "styles seen": ", ".join(styles_seen(folder, game, settings)[agent.name]),
                "supervised steps": getattr(settings.recipes[agent.recipe].supervised, "steps", 0),
                "GRPO steps": getattr(settings.recipes[agent.recipe].grpo, "steps", 0),
            }
            for agent in trained
        ]
        yield Table(pd.DataFrame(rows), "The profiler has seen every style.")
        draw_curves(
            picture, {agent.name: pd.read_csv(folder / "curves" / f"{agent.name}.csv") for agent in trained}
        )
        yield Picture(picture, "Training, after a warm start that teaches the reply format alone.")
    if len(reads := pd.read_csv(folder / "reads.csv")) if (folder / "reads.csv").is_file() else 0:
        shares = {
            "accuracy": "best action",
            "stake_accuracy": "the same, by stake",
            "exact_thoughts": "exact thoughts",
        }
        cells = {
            name: reads[name].map("{:.0%}".format, na_action="ignore").astype(object).fillna("")
            for name in shares
        }
        yield Table(
            reads.assign(**cells).rename(columns=shares),
            "Models that are told tendencies, on the reads that they were trained on and those held out. "
            "By stake, each read counts for the chips that ride on it.",
        )
    replies = read_table(folder / "replies.csv")
    situation = " A situation is card, board and betting." if game_spec(game).is_poker else ""
    yield Table(
        replies.assign(probability=replies["probability"].map("{:.2f}".format)),
        f"Real replies, up to the action, and the action likeliest to follow.{situation} The thought is "
        "taught word for word, so it is no evidence of reasoning.",
    )


def _mixtures(folder: Path, game: str, settings: Settings) -> Iterator[Block]:
    yield Heading("Mixtures")
    yield Text(
        "A mixture is a language model's training set. Situations recur in both splits, so a validation "
        "score would show no generalisation."
    )
    for name, mixture in settings.mixtures.items():
        if mixture.game == game and mixture.read != "tendencies":
            summary = read_json(folder / "mixtures" / name / "summary.json")
            cycle = summary["shortest_cycle"]
            yield Picture(
                folder / "mixtures" / name / "counters.png",
                f"{name}: {mixture.rows:,} rows, labelled by the strategies shown. "
                f"{'A cycle: ' + ' beats '.join([*cycle, cycle[0]]) if cycle else 'They form no cycle'}. "
                f"{summary['conflicted_rows']:.0%} of training rows share a prompt with another label, and "
                f"a prompt's commonest label is right for {summary['best_accuracy']:.0%}.",
            )


def _profiler(folder: Path, game: str) -> Iterator[Block]:
    accuracy = pd.read_csv(folder / "accuracy.csv")
    table = accuracy[["length", "observer", "seat"]].rename(columns={"length": "hands"})
    for column, title in {"accuracy": "accuracy, %", "bayes_limit": "Bayes limit, %", "gap": "gap"}.items():
        percent = 100 * accuracy[[column, f"{column}_ci95"]].to_numpy()
        table[title] = [with_interval(value, ci95, digits=1) for value, ci95 in percent]
    paper = f" The paper reports {published.PROFILER_ACCURACY:.0%} from 10 hands." * (game == "kuhn_poker")
    yield Heading("Profiler")
    yield Table(
        table,
        "The profiler is the network that names an opponent's style. This is its accuracy on matches that "
        "training never saw, beside the best possible on the same windows, by what the observer "
        f"plays.{paper}",
    )
    yield Picture(folder / "confusion.png", "Each row sums to 1. The observer plays the equilibrium.")
    yield Picture(folder / "tsne.png", "One window from each test match.")
