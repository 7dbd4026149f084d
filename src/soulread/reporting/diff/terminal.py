"""A diff as plain text."""

from soulread.reporting.diff.changes import Diff
from soulread.reporting.diff.layout import TOP, parts, title
from soulread.reporting.pages.terminal import render_text


def render(diff: Diff, top: int | None = TOP) -> str:
    return render_text(title(diff), parts(diff, top))
