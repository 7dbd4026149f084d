"""Bring the params.yaml of an earlier release up to this one."""

import re
from typing import Any

from ruamel.yaml.comments import CommentedMap

from soulread.core.errors import SoulreadError
from soulread.core.files import read_text
from soulread.core.param_keys import DATA_FOLDER, INCLUDE, current_name, joined, resolved
from soulread.core.params import PARAMS_FILE, template_root
from soulread.core.yaml_files import parse_yaml
from soulread.games.config import BUILT_IN
from soulread.settings.editing import round_trip_yaml

# Sections that the first release lacked. They are optional, and are written out to be seen.
NEW_SECTIONS = ("agents", "benchmark")
TABLES = {"opponents": "population.{}.opponents", "styles": "styles.{}", "held_out": "evaluation.{}.held_out"}


def migrate_params(text: str) -> str:
    """The same params with today's key names, and with tables that were never edited left to `populations/`.

    Only those lines change, so values, comments and layout stay. A second call changes nothing.
    """
    before = parse_yaml(text, PARAMS_FILE)
    if not isinstance(before, dict):
        raise SoulreadError(f"{PARAMS_FILE} must hold `key: value` entries.")
    meaning = resolved("", before, template_root())

    def kept_if_equal(new: str, old: str) -> str:
        # Aliases and one-line layouts can defeat an edit by lines. The old text is still read.
        try:
            same = resolved("", parse_yaml(new, PARAMS_FILE), template_root()) == meaning
        except SoulreadError:
            same = False
        return new if same else old

    text = kept_if_equal(_with_new_names(text), text)
    text = kept_if_equal(_with_data_files(text), text)
    shipped = read_text(template_root() / PARAMS_FILE).split("\n\n")
    for section in NEW_SECTIONS:
        if section not in before and not text.lstrip().startswith("{"):
            block = next(block for block in shipped if re.search(rf"^{section}:", block, re.MULTILINE))
            text = f"{text.rstrip()}\n\n{block}\n"
    return text


def _with_new_names(text: str) -> str:
    lines, places = text.split("\n"), set()

    def find(written: Any, section: str) -> None:
        for name, value in written.items() if isinstance(written, dict) else ():
            if (new := current_name(section, name)) != name and name in written.lc.data:
                places.add((*written.lc.key(name), name, new))
            find(value, joined(section, name))

    find(round_trip_yaml().load(text), "")
    for line, column, old, new in sorted(places, reverse=True):
        lines[line] = lines[line][:column] + lines[line][column:].replace(old, new, 1)
    return "\n".join(lines)


def _with_data_files(text: str) -> str:
    params, lines, edits = round_trip_yaml().load(text), text.split("\n"), []
    for game, (file, key) in ((game, table) for game in BUILT_IN for table in TABLES.items()):
        *sections, name = key.format(game).split(".")
        parent, path = params, f"{DATA_FOLDER}/{game}/{file}.yaml"
        for section in sections:
            parent = parent.get(section) if isinstance(parent, dict) else None
        if not isinstance(parent, CommentedMap) or name not in (parent.lc.data or ()):
            continue
        first, column = parent.lc.key(name)
        last = first + 1
        while last < len(lines) and lines[last].startswith(" " * (column + 1)):
            last += 1
        # Compared as text, so that a table with a comment of the user's stays too.
        shipped = read_text(template_root() / path).partition("\n\n")[2].splitlines()
        if [line.strip() for line in lines[first + 1 : last]] == [line.strip() for line in shipped]:
            edits.append((first + 1, last, f"{' ' * (column + 2)}{INCLUDE}: {path}"))
    for start, stop, line in sorted(edits, reverse=True):
        lines[start:stop] = [line + "\r" * lines[start].endswith("\r")]
    return "\n".join(lines)
