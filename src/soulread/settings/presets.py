"""Write a preset into params.yaml."""

import io
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from soulread.core.errors import SoulreadError, unknown
from soulread.core.files import read_text, write_text
from soulread.core.params import PARAMS_FILE, current_workspace, read_yaml

# In presets/default.yaml, the value of a key that only another preset adds.
ABSENT = "absent"


def preset(name: str) -> list[str]:
    """Write a preset into the workspace's params.yaml, and return the keys that changed."""
    workspace = current_workspace()
    params, changed = with_preset(workspace, name)
    if changed:
        write_text(workspace / PARAMS_FILE, params)
    return changed


def with_preset(root: Path, name: str) -> tuple[str, list[str]]:
    """The default preset goes first and undoes any other. Comments, and keys that neither names, stay."""
    files = {path.stem: path for path in sorted((root / "presets").glob("*.yaml"))}
    name = name.strip().lower() if name not in files else name
    if name not in files:
        raise unknown("preset", name, files)
    yaml = YAML()
    yaml.width = 200
    yaml.indent(sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda r, _: r.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    overlay: dict[str, Any] = {}
    for path in (root / "presets" / "default.yaml", files[name]):
        read_yaml(path)  # Refuses a broken file with a clear message.
        overlay |= yaml.load(read_text(path))
    optional = {key for key, value in read_yaml(root / "presets" / "default.yaml").items() if value == ABSENT}
    read_yaml(root / PARAMS_FILE)
    params = yaml.load(read_text(root / PARAMS_FILE))
    changed = [
        key
        for key, value in (overlay | {"preset": name}).items()
        if _assign(params, key, value, name, key in optional)
    ]
    text = io.StringIO()
    yaml.dump(params, text)
    return text.getvalue(), changed


def _assign(params: Any, dotted_key: str, value: Any, preset_name: str, is_optional: bool) -> bool:
    *sections, key = str(dotted_key).split(".")
    for section in sections:
        params = params.get(section) if isinstance(params, dict) else None
    if not isinstance(params, dict) or not (key in params or is_optional):
        raise SoulreadError(f"The preset {preset_name} sets {dotted_key}, which {PARAMS_FILE} does not have.")
    if params.get(key, ABSENT) == value:
        return False
    if value == ABSENT:
        del params[key]
    else:
        params[key] = value
    return True
