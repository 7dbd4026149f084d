"""The fields of declared.yaml, and which entry a file falls under."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from soulread.core.params import Config, read_yaml, validate

FILE = "declared.yaml"
PLACEHOLDER = re.compile(r"\{([\w -]+)\}")
WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*", "{game}": "(?!holdem/)(?P<game>[^/]+)"}


class Column(Config):
    interval: str | tuple[str, str] = Field(
        description="The column of 95% half-widths, the columns of both ends, `exact`, or `none`."
    )
    unit: str = Field("", description="Shown beside the figures.")
    scale: float = Field(1, gt=0, description="Multiplies the figures, such as 100 for a share.")
    zero_is_exact: bool = Field(False, description="An interval of 0 means that nothing was sampled.")
    better: Literal["higher", "lower"] | None = Field(None, description="Which way is better, if either is.")
    headline: bool = Field(False, description="A change for the worse is a regression.")
    optional: bool = Field(False, description="An empty or infinite cell means that there is no figure.")
    label: str | None = Field(None, description="What to call the column, if not by its name.")
    title: str | None = Field(None, description="Replaces the table's title and the label in a diff.")

    @model_validator(mode="after")
    def _can_regress(self) -> Self:
        if self.headline and (self.better is None or self.interval == "none"):
            raise ValueError("a headline needs `better`, and an interval or `exact`")
        return self

    @property
    def interval_columns(self) -> tuple[str, ...]:
        if isinstance(self.interval, tuple):
            return self.interval
        return () if self.interval in ("exact", "none") else (self.interval,)


class ResultsTable(Config):
    title: str = Field(description="Follows the file's subject.")
    name: str = Field(description="Names a row by its {columns}, the path's {parts} or its {number}.")
    measures: dict[str, Column] = Field(min_length=1, description="By column. The first is the main one.")
    rows: dict[str, str] = Field({}, description="Only the rows with all these values.")
    except_rows: dict[str, str] = Field({}, description="Not the rows with all these values.")
    mirrored: tuple[str, str] | None = Field(None, description="Two columns whose pairs come in both orders.")
    last: str | None = Field(None, description="A curve's steps. Its result is at the last of them.")
    figure: str | None = Field(None, description="Puts the main measure in every sweep, under this name.")

    @property
    def columns(self) -> dict[str, Column]:
        """One key of `measures` may list several columns, with commas."""
        return {name.strip(): column for names, column in self.measures.items() for name in names.split(",")}


class ResultsFile(Config):
    tables: list[ResultsTable] = Field([], description="The file's results.")
    no_result: str = Field("", description="Why the file holds none.")
    subject: str | None = Field(None, description="What the tables are about, if not the path's game.")
    runs: str | None = Field(None, description="The column that numbers training runs on the same deals.")
    context: dict[str, str] = Field({}, description="Why each other column of numbers is no result.")
    agents: list[str] = Field([], description="Who plays in a row. Any of them may be a trained agent.")
    trained: bool | dict[str, list[str]] = Field(
        False, description="The stage itself trains something: for all rows, or those with these values."
    )

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if bool(self.tables) == bool(self.no_result.strip()):
            raise ValueError("give either `tables`, or a reason in `no_result`")
        return self

    @property
    def known_columns(self) -> set[str | None]:
        known = {self.runs, *self.context}
        for table in self.tables:
            known |= {table.last, *table.rows, *table.except_rows, *PLACEHOLDER.findall(table.name)}
            known |= {n for name, column in table.columns.items() for n in (name, *column.interval_columns)}
        return known


@cache
def path_pattern(path: str) -> re.Pattern[str]:
    """`*` matches within a name, `**/` any folders, and `{part}` a name that rows may be called by."""

    def translate(piece: str) -> str:
        if re.fullmatch(r"\{\w+\}", piece) and piece not in WILDCARDS:
            return f"(?P<{piece[1:-1]}>[^/]+)"
        return WILDCARDS.get(piece) or re.escape(piece)

    return re.compile("".join(map(translate, re.split(r"(\*\*/|\*|\{\w+\})", path))))


def _checked_path(path: str) -> str:
    if len(path) > 200 or path.count("*") + path.count("{") > 5:
        raise ValueError("a path may have up to 200 characters and 5 wildcards")
    try:
        path_pattern(path)
    except re.error:
        raise ValueError(
            "each {part} of a path needs a name of its own, which starts with a letter"
        ) from None
    return path.removeprefix("reports/")


Declaration = dict[str, ResultsFile]


def _read(file: Path) -> Declaration:
    kind = dict[Annotated[str, AfterValidator(_checked_path)], ResultsFile]
    return validate(kind, read_yaml(file), str(file))


@cache
def built_in() -> Declaration:
    return _read(Path(__file__).with_name(FILE))


def declaration(reports: Path) -> Declaration:
    """The built-in entries and the workspace's own, which replace those with the same path."""
    return built_in() | (_read(reports / FILE) if (reports / FILE).is_file() else {})


def entries_for(name: str, declared: Declaration) -> list[ResultsFile]:
    return [entry for path, entry in declared.items() if path_pattern(path).fullmatch(name)]


def files_in(reports: Path) -> list[str]:
    """Paths under `reports`, without hidden files such as .gitignore."""
    found = (file.relative_to(reports) for file in reports.rglob("*") if file.is_file())
    return sorted(file.as_posix() for file in found if not any(part[0] == "." for part in file.parts))
