"""Write a preset into params.yaml."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from soulread.compat.outdated import require_current
from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import write_text
from soulread.core.param_keys import INCLUDE, current_key, joined
from soulread.core.params import PARAMS_FILE, current_workspace, read_yaml, template_root
from soulread.settings.editing import ABSENT, NoEntries, as_text, load_editable, set_param


class _Removed(Exception):
    """The user took out the entry that a key belongs to, such as a mixture or a game."""


def preset(name: str) -> list[str]:
    """Write `presets/NAME.yaml` into the workspace's params.yaml, and return the dotted keys that changed.

    For example, `soulread.preset("smoke")` shortens every stage, and `soulread.preset("default")` undoes it.
    """
    workspace = current_workspace()
    require_current(workspace)
    params, changed = with_preset(workspace, name)
    if changed:
        write_text(workspace / PARAMS_FILE, params)
    return changed


def with_preset(root: Path, name: str) -> tuple[str, list[str]]:
    """The default preset goes first and undoes any other. Comments, and keys that neither names, stay."""
    files = {path.stem: path for path in sorted((root / "presets").glob("*.yaml"))}
    name = _known(name, files)
    read: dict[str, dict[str, Any]] = {}
    usual = _keys(_known("default", files), files, read)
    overlay = _laid_over(usual, _keys(name, files, read)) | {"preset": name}
    shipped = read_yaml(template_root() / "presets" / "default.yaml")
    params, changed = load_editable(root / PARAMS_FILE), []

    def on_missing(key: str, section: str, part: str, _: list[str]) -> None:
        is_last = joined(section, part) == key
        if key not in shipped and not (usual.get(key) == ABSENT and (is_last or not section)):
            raise NoEntries
        if section and not is_last:
            raise _Removed

    for key, value in overlay.items():
        try:
            with suppress(_Removed):
                if set_param(params, key, value, root, partial(on_missing, key)):
                    changed.append(key)
        except NoEntries:
            raise SoulreadError(f"The preset {name} sets {key}, which {PARAMS_FILE} does not have.") from None
    return as_text(params), changed


def _known(name: object, files: dict[str, Path]) -> str:
    stem = name if name in files else str(name).strip().lower()
    if stem not in files:
        raise unknown("preset", stem, files)
    return str(stem)


def _keys(
    name: str, files: dict[str, Path], read: dict[str, dict[str, Any]], inside: tuple[str, ...] = ()
) -> dict[str, Any]:
    """A preset's dotted keys and values, over those of the presets that it includes. `read` keeps them."""
    if name in inside:
        raise SoulreadError(f"Presets include one another in a cycle: {' > '.join((*inside, name))}.")
    if name not in read:
        own = load_editable(files[name])
        names = own.pop(INCLUDE, None) or []
        keys: dict[str, Any] = {}
        for other in names if isinstance(names, list) else [names]:
            keys = _laid_over(keys, _keys(_known(str(other), files), files, read, (*inside, name)))
        read[name] = _laid_over(keys, {current_key(str(key)): value for key, value in own.items()})
    return read[name]


def _laid_over(earlier: dict[str, Any], later: dict[str, Any]) -> dict[str, Any]:
    """A section that is set as a whole takes the place of the earlier keys inside it."""
    sections = tuple(f"{key}." for key in later)
    return {key: value for key, value in earlier.items() if not key.startswith(sections)} | later
