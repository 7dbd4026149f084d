"""Describe the public surface of the soulread that is on the path: modules, signatures, commands and flags.

Run as a script with a release on PYTHONPATH, it prints that release's snapshot.
"""

import ast
import importlib
import inspect
import json
import pkgutil
import sys
from functools import cache

import click


def signature(function):
    """As in source, without annotations or the defaults' values: `game, seed=, *, out=`."""
    try:
        found = inspect.signature(function)
    except ValueError:  # A subclass of a built-in type.
        return None
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in found.parameters.values()
    ]
    return str(inspect.Signature(bare, __validate_parameters__=False))[1:-1].replace("=0", "=")


@cache
def _syntax(module):
    return ast.parse(inspect.getsource(sys.modules[module]))


def _defined_names(body):
    for node in body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                parts = target.elts if isinstance(target, ast.Tuple) else [target]
                yield from (part.id for part in parts if isinstance(part, ast.Name))


def attributes(kind):
    """What our classes define in their bodies, and what their methods set on `self`."""
    names = set()
    for base in kind.__mro__:
        if not base.__module__.startswith("soulread."):
            continue
        for node in ast.walk(_syntax(base.__module__)):
            if isinstance(node, ast.ClassDef) and node.name == base.__name__:
                names.update(_defined_names(node.body))
                names.update(
                    each.attr
                    for each in ast.walk(node)
                    if isinstance(each, ast.Attribute)
                    and isinstance(each.ctx, ast.Store)
                    and getattr(each.value, "id", None) == "self"
                )
    return {name for name in names if not name.startswith("_") or name in ("__call__", "__len__", "__iter__")}


def describe(thing):
    """None for a value, a signature for a function, and a mapping of its members for a class."""
    if inspect.isclass(thing) and thing.__module__.startswith("soulread."):
        members = {name: describe(getattr(thing, name, None)) for name in sorted(attributes(thing))}
        return {"()": signature(thing), **members}
    function = inspect.unwrap(getattr(thing, "py_func", thing))
    return signature(function) if inspect.isfunction(function) or inspect.ismethod(function) else None


def modules():
    package = importlib.import_module("soulread")
    found = {"soulread": {name: describe(getattr(package, name)) for name in package.__all__}}
    for entry in pkgutil.walk_packages(package.__path__, "soulread."):
        if entry.name != "soulread.__main__":
            module = importlib.import_module(entry.name)
            names = [name for name in _defined_names(_syntax(entry.name).body) if not name.startswith("_")]
            found[entry.name] = {name: describe(getattr(module, name)) for name in names}
    return found


def commands(command=None, path="soulread"):
    """By command: its arguments in order, and its options by each spelling."""
    command = command or importlib.import_module("soulread.cli").soulread
    arguments, options = [], {}
    for each in command.params:
        kind = {
            "required": each.required,
            "many": each.multiple or each.nargs == -1,
            "flag": getattr(each, "is_flag", False),
            "choices": [str(choice) for choice in getattr(each.type, "choices", [])],
        }
        kind = {key: value for key, value in kind.items() if value}
        if isinstance(each, click.Argument):
            arguments.append(kind)
        else:
            options |= dict.fromkeys(each.opts + each.secondary_opts, kind)
    found = {path: {"arguments": arguments, "options": options}}
    for name, below in getattr(command, "commands", {}).items():
        found |= commands(below, f"{path} {name}")
    return found


if __name__ == "__main__":
    print(json.dumps({"commands": commands(), "modules": modules()}, indent=1))
