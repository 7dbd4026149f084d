"""A diff as headings, text and tables, which the terminal, Markdown and HTML all show."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import pandas as pd

from soulread.reporting.diff.changes import Contents, Diff, ResultChange, Side, SituationChange
from soulread.reporting.diff.param_rows import param_rows
from soulread.reporting.pages.blocks import Heading, Table, Text, one_line, with_interval
from soulread.reporting.results.measures import usual_digits
from soulread.reporting.results.reading import Estimate

TOP = 5
MAX_CELL = 100
INTERVALS = "± is a 95% interval. Luck is how far a rerun can move a figure, given how many are compared."
# Each explains a word that the tables may use.
LEGEND = {
    "exact": "Exact: nothing was sampled.",
    "deals": "Deals: only the cards' luck is counted.",
    "seeds and deals": "Seeds: luck in training is counted too.",
    "one side's seeds and deals": "Where only one side has several seeds, they stand for both.",
    "cannot tell": "Cannot tell: the deals do not explain it, but luck in training may.",
}

Part = Heading | Text | Table


def title(diff: Diff) -> str:
    return f"{_label(diff.before)} → {_label(diff.after)}"


def _label(side: Side) -> str:
    if side.commit and side.commit.startswith(side.name):
        return side.commit[:7]
    return _short(side.name) + (f" ({side.commit[:7]})" if side.commit else "")


def _short(text: str) -> str:
    text = one_line(text[: MAX_CELL + 1])
    return text if len(text) <= MAX_CELL else text[: MAX_CELL - 1] + "…"


def _count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def summary(diff: Diff) -> str:
    verdicts = ", ".join(
        f"{n:,} {verdict}" for verdict, n in Counter(r.verdict for r in diff.results).items()
    )
    results = f"{len(diff.results):,} of {_count(len(diff.results) + diff.unchanged_results, 'result')}"
    outcome = _count(len(diff.regressions), "regression") if diff.regressions else "No regression"
    if diff.undecided:
        worse = f"whether {_count(len(diff.undecided), 'worse headline result')} came from luck"
        outcome = f"{outcome}, and cannot tell {worse}" if diff.regressions else f"Cannot tell {worse}"
    return (
        f"{'Inconclusive' if diff.inconclusive else outcome}. "
        f"Changed: {_count(len(diff.params), 'param')}, {_count(len(diff.datasets), 'dataset')} and "
        f"{results}{f' ({verdicts})' if verdicts else ''}."
    )


def _table(rows: Sequence[dict[str, str]], total: int, caption: str = "") -> Table:
    frame = pd.DataFrame(rows).map(_short)
    more = f"{total - len(rows):,} more not shown." if total > len(rows) else ""
    return Table(frame.loc[:, (frame != "").any()], f"{caption} {more}".strip())


def _contents(contents: Contents | None) -> str:
    if contents is None:
        return "(none)"
    rows = "" if contents.rows is None else f"{_count(contents.rows, 'row')}, "
    return f"{rows}{contents.bytes / 1000:,.1f} kB, {contents.md5[:7]}"


def _digits(change: float | None, unit: str) -> int:
    """The unit's usual decimals, or as many as it takes to see the change."""
    return max(usual_digits(unit), -math.floor(math.log10(abs(change or 1))))


def _estimate(estimate: Estimate | None, digits: int) -> str:
    if estimate is None:
        return "(none)"
    runs = f" ({estimate.runs} runs)" if estimate.runs > 1 else ""
    return with_interval(estimate.value, estimate.ci95 or 0, digits) + runs


def _result_row(result: ResultChange) -> dict[str, str]:
    digits, change, luck = _digits(result.change, result.unit), "", ""
    if result.change is not None:
        change = "+" * (result.change > 0) + with_interval(result.change, 0, digits)
    if result.margin:
        source = "deals" if result.covers == "deals" else "seeds"
        luck = f"± {max(result.margin, 10.0**-digits):,.{digits}f} {source}"
    direction = result.direction if result.verdict in ("exact", "beyond interval") else None
    return {
        "result": result.name,
        "before": _estimate(result.before, digits),
        "after": _estimate(result.after, digits),
        "change": change,
        "luck": luck,
        "verdict": ", ".join(
            filter(None, [result.verdict, "REGRESSION" if result.regression else direction])
        ),
    }


def _play(chances: dict[str, float]) -> str:
    return ", ".join(action if p == 1 else f"{action} {100 * p:.3g}%" for action, p in chances.items())


def _situation_row(change: SituationChange) -> dict[str, str]:
    return {
        "situation": change.situation,
        "seat": str(change.seat),
        "against": ", ".join(change.told) or "every style",
        "before": _play(change.before),
        "after": _play(change.after),
        "chips a hand": f"{round(change.chips_per_hand, 5) + 0.0:+.5f}",
    }


def _inputs(diff: Diff, top: int | None) -> Iterator[Part]:
    # Params are what a reviewer chose, so more of them are shown.
    if rows := [row for change in diff.params for row in param_rows(change)]:
        yield Heading("Params", level=2)
        yield _table(rows[: top and 4 * top], len(rows))
    if datasets := diff.datasets[:top]:
        yield Heading("Datasets and models", level=2)
        rows = [
            {"path": d.path, "before": _contents(d.before), "after": _contents(d.after)} for d in datasets
        ]
        yield _table(rows, len(diff.datasets))


def _results(diff: Diff, top: int | None) -> Iterator[Part]:
    if not diff.results:
        return
    yield Heading("Results", level=2)
    used = {word for result in diff.results for word in (result.verdict, result.covers)}
    yield Text(" ".join([INTERVALS, *(text for word, text in LEGEND.items() if word in used)]))
    lesser = []
    for (table, unit), group in groupby(diff.results, lambda result: (result.table, result.unit)):
        results, heading = list(group), f"{table}, {unit}" if unit else table
        if top and results[0].rank == "lesser":
            largest = _result_row(results[0]) | {"luck": ""}
            lesser.append({"table": heading, "changed": f"{len(results):,}"} | largest)
            continue
        shown = [
            r for rank, r in enumerate(results) if top is None or rank < top or r.regression or r.undecided
        ]
        yield Heading(heading)
        yield _table([_result_row(result) for result in shown], len(results))
    if lesser:
        yield Heading("Other measures")
        yield _table(lesser, len(lesser), "The largest change of each. --top 0 shows them all.")


def _situations(diff: Diff, top: int | None) -> Iterator[Part]:
    if not diff.situations:
        return
    yield Heading("Situations played differently", level=2)
    yield Text(
        "A situation is what the player to act can see. Chips are its exact share of the change over the "
        "population and both seats, when the agent's first run is told the true style."
    )
    for game, agent in dict.fromkeys((change.game, change.agent) for change in diff.situations):
        changes = [change for change in diff.situations if (change.game, change.agent) == (game, agent)]
        total = round(sum(change.chips_per_hand for change in changes), 5) + 0.0
        yield Heading(f"{_short(diff.titles.get(game, game))}: {_short(agent)}")
        rows = [_situation_row(change) for change in changes[:top]]
        yield _table(rows, len(changes), f"In all {total:+.5f} chips a hand.")


def parts(diff: Diff, top: int | None = TOP) -> list[Part]:
    """Each table keeps its `top` rows, and every regression. None keeps them all."""
    warnings = [Text(f"Warning: {warning}") for warning in diff.warnings]
    return [
        Text(summary(diff)),
        *warnings,
        *_inputs(diff, top),
        *_results(diff, top),
        *_situations(diff, top),
    ]
