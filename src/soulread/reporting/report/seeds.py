"""What the report says beside a trained figure: how far it moves with the training seed."""

from collections.abc import Mapping
from pathlib import Path

from soulread.reporting.pages.blocks import Detail, with_interval
from soulread.reporting.spread.lookup import workspace_spreads

UNMEASURED = "one seed only"
MEANING = (
    "Training again from another seed gives another figure, which ± does not cover. Under a trained agent's "
    f"figure stands its range over several seeds, or “{UNMEASURED}” where none was measured."
)


class SeedNotes:
    def __init__(self, reports: Path) -> None:
        self._spreads = workspace_spreads(reports)

    def __call__(self, file: str, column: str, name: str, is_trained: bool, digits: int = 3) -> str:
        """The first three name a figure as declared.yaml does."""
        if spread := self._spreads.find(file, column, name):
            low, high = (with_interval(end, 0, digits) for end in (spread.low, spread.high))
            return f"{len(spread.values)} seeds: {low if low == high else f'{low} to {high}'}"
        return UNMEASURED if is_trained else ""


def once_a_row(details: Mapping[tuple[str, str], Detail]) -> dict[tuple[str, str], Detail]:
    """Where no figure of an agent has a range, that is said once, under its name."""
    notes: dict[str, set[str]] = {}
    for (agent, column), detail in details.items():
        if column != "agent" and detail.note:
            notes.setdefault(agent, set()).add(detail.note)
    return {
        (agent, column): detail._replace(note=f"{detail.note} ({UNMEASURED})" if column == "agent" else "")
        if notes.get(agent) == {UNMEASURED}
        else detail
        for (agent, column), detail in details.items()
    }
