"""Import hooks that keep a release's module paths and names. The tables in `moves/` say where each went."""

import importlib
import sys
import tomllib
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

PREFIX = "soulread."
# By the path in the release: where a whole module went, and where single names went, as `module:attr`.
MODULES: dict[str, str] = {}
NAMES: dict[str, dict[str, str]] = {}


def install_aliases() -> None:
    for path in sorted(Path(__file__).with_name("moves").glob("*.toml")):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        MODULES.update(table.get("modules", {}))
        for module, names in table.get("names", {}).items():
            NAMES.setdefault(module, {}).update(names)
    sys.meta_path.insert(0, _Finder())


def _forward_names(module: ModuleType, old_path: str) -> None:
    """A name is imported only when it is asked for, so a module does not load what it no longer uses."""
    if old_path not in NAMES:
        return
    moved = vars(module).setdefault("_moved_names", {})
    moved.update(NAMES[old_path])

    def find(name: str) -> Any:
        if name not in moved:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        path, attribute = moved[name].split(":")
        return getattr(importlib.import_module(PREFIX + path), attribute)

    vars(module)["__getattr__"] = find


class _ScoutPackage(ModuleType):
    """Once imported, this package takes the name of the function `soulread.scout`, so it stands in."""

    def __call__(self, *args: Any, **options: Any) -> Any:
        return importlib.import_module("soulread").__getattr__("scout")(*args, **options)


class _Alias(Loader):
    """Gives the moved module itself, so that patching it by either path has the same effect."""

    def exec_module(self, module: ModuleType) -> None:
        old_path = module.__name__.removeprefix(PREFIX)
        if old_path in MODULES:
            sys.modules[module.__name__] = importlib.import_module(PREFIX + MODULES[old_path])
            _forward_names(sys.modules[module.__name__], old_path)
        elif old_path == "scout":
            module.__class__ = _ScoutPackage


class _WithMovedNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward_names(module, module.__name__.removeprefix(PREFIX))


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        if not name.startswith(PREFIX):
            return None
        old_path, spec = name.removeprefix(PREFIX), PathFinder.find_spec(name, path)
        # A folder that a move left behind, with only bytecode in it, has no origin.
        if spec and spec.origin:
            if old_path in NAMES:
                spec.loader = _WithMovedNames(name, spec.origin)
            return spec
        is_package = any(module.startswith(f"{old_path}.") for module in MODULES)
        return (
            ModuleSpec(name, _Alias(), is_package=is_package) if is_package or old_path in MODULES else None
        )
