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
# Every path in those tables, and the packages above them.
OLD_PATHS: set[str] = set()


def install_aliases() -> None:
    # packages.toml is read first, so that another table can move a module again.
    tables = Path(__file__).with_name("moves").glob("*.toml")
    for path in sorted(tables, key=lambda path: (path.stem != "packages", path.stem)):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        MODULES.update(table.get("modules", {}))
        for module, names in table.get("names", {}).items():
            NAMES.setdefault(module, {}).update(names)
    for parts in (path.split(".") for path in (*MODULES, *NAMES)):
        OLD_PATHS.update(".".join(parts[:depth]) for depth in range(1, len(parts) + 1))
    sys.meta_path.insert(0, _Finder())


def _children(old_path: str) -> set[str]:
    return {name for above, _, name in (path.rpartition(".") for path in OLD_PATHS) if above == old_path}


def _forward(module: ModuleType, old_path: str, rest: ModuleType | None = None) -> None:
    """Give `module` the names and submodules that `old_path` had, then any other name of `rest`.

    Each is imported only when it is asked for, so a module does not load what it no longer uses.
    """
    moved, children = NAMES.get(old_path, {}), _children(old_path)
    earlier = vars(module).get("__getattr__")

    def find(name: str) -> Any:
        if name in moved:
            path, attribute = moved[name].split(":")
            return getattr(importlib.import_module(PREFIX + path), attribute)
        if name in children:
            return importlib.import_module(f"{PREFIX}{old_path}.{name}")
        if name == "__all__" and moved:  # For `from module import *`.
            return [name for name in {*vars(rest or module), *moved} if not name.startswith("_")]
        if rest and not name.startswith("__"):
            return getattr(rest, name)
        if earlier:
            return earlier(name)
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    if moved or children:
        vars(module)["__getattr__"] = find


class _ScoutPackage(ModuleType):
    """Once imported, this package takes the name of the function `soulread.scout`, so it stands in."""

    def __call__(self, *args: Any, **options: Any) -> Any:
        return importlib.import_module("soulread").__getattr__("scout")(*args, **options)


class _Alias(Loader):
    """Gives the moved module itself, so that patching it by either path has the same effect."""

    def exec_module(self, module: ModuleType) -> None:
        old_path = module.__name__.removeprefix(PREFIX)
        new = importlib.import_module(PREFIX + MODULES[old_path]) if old_path in MODULES else None
        # Where the moved module has given an old name a new meaning, the two paths have to differ.
        if new and not vars(new).keys() & NAMES.get(old_path, {}).keys():
            sys.modules[module.__name__] = new
            _forward(new, old_path)
        else:
            _forward(module, old_path, new)
        if old_path == "scout":
            module.__class__ = _ScoutPackage


class _WithMovedNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _forward(module, module.__name__.removeprefix(PREFIX))


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> ModuleSpec | None:
        old_path = name.removeprefix(PREFIX)
        if not name.startswith(PREFIX) or old_path not in OLD_PATHS:
            return None
        spec = PathFinder.find_spec(name, path)
        # A folder that a move left behind, with only bytecode in it, has no origin.
        if spec and spec.origin:
            spec.loader = _WithMovedNames(name, spec.origin)
            return spec
        return ModuleSpec(name, _Alias(), is_package=bool(_children(old_path)))
