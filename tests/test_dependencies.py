"""A library may change its private parts in any release, so those whose private parts we use are capped."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
RANGES = {canonicalize_name(r.name): r.specifier for r in map(Requirement, PROJECT["dependencies"])}
CAPPED = {name for name, range_ in RANGES.items() if any(s.operator in ("<", "==", "~=") for s in range_)}
OURS = {"soulread", "stages", "flows", *sys.stdlib_module_names}
NAMED_TUPLE = {"_asdict", "_field_defaults", "_fields", "_make", "_replace"}
# The source does not show which library a variable's value comes from, so its private attributes are listed.
OWNERS = {"_parameter_openapi_schema": "prefect", "_queue": "prefect"}
# We use internals of these whose names have no underscore.
UNDOCUMENTED = {"dvc", "pettingzoo", "prefect", "rlcard", "scmrepo", "transformers"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in NAMED_TUPLE


def private_uses(source):
    """Each private name that is used, with its top-level module, or None if that cannot be told."""
    nodes, modules = list(ast.walk(ast.parse(source))), {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                top = "soulread" if getattr(node, "level", 0) else path.split(".")[0]
                modules[alias.asname or alias.name.split(".")[0]] = top
                yield from ((name, top) for name in path.split(".") if is_private(name))
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    attributes = [node for node in nodes if isinstance(node, ast.Attribute) and is_private(node.attr)]
    own |= {node.attr for node in attributes if getattr(node.value, "id", None) in ("self", "cls")}
    for node in attributes:
        start = node.value
        while isinstance(start, ast.Attribute):
            start = start.value
        if module := modules.get(getattr(start, "id", None), OWNERS.get(node.attr)):
            yield node.attr, module
        elif node.attr not in own:
            yield node.attr, None


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import torch\ntorch.cpu._is_fast()", [("_is_fast", "torch")]),
        ("from scipy._lib import util", [("_lib", "scipy")]),
        ("from numpy import _core as core", [("_core", "numpy")]),
        ("frame._mgr", [("_mgr", None)]),
        ("self._mine = other._mine + row._asdict()", []),
    ],
)
def test_private_names_are_found(source, expected):
    assert list(private_uses(source)) == expected


def test_the_source_uses_no_private_name_of_an_uncapped_library():
    distributions = packages_distributions()
    uses = [
        f"{file.relative_to(ROOT)}: {name} of {module or 'a library that OWNERS should name'}"
        for folder in ("src", "stages", "flows")
        for file in (ROOT / folder).rglob("*.py")
        if file.is_file()
        for name, module in private_uses(file.read_text())
        if module not in OURS and not CAPPED & set(map(canonicalize_name, distributions.get(module, [])))
    ]
    assert not uses
    assert UNDOCUMENTED <= CAPPED


def test_every_range_admits_the_locked_version():
    pins = dict(line.split("==") for line in (ROOT / "requirements.lock").read_text().split())
    locked = {canonicalize_name(name): version for name, version in pins.items()}
    assert [name for name, range_ in RANGES.items() if locked[name] not in range_] == []
