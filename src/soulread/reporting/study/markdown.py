"""Tables and paragraphs for a Markdown page."""

from textwrap import fill

import pandas as pd
from tabulate import tabulate

WIDTH = 110


def table(frame: pd.DataFrame) -> str:
    return tabulate(
        frame.astype(str), headers="keys", tablefmt="github", showindex=False, disable_numparse=True
    )


def paragraph(text: str) -> str:
    return fill(text, WIDTH, break_on_hyphens=False)
