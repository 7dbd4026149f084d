"""Every module path, name, signature, command, flag and param of the release still works."""

import importlib
import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.release import surface

RELEASE = Path(__file__).with_name("7f901aa")
SNAPSHOT = json.loads((RELEASE / "surface.json").read_text())


def signature_faults(released, now):
    """The fullest call by position, the fullest by keyword and the shortest must all still bind."""
    if released is None or now is None:
        return [] if released is None else ["is no longer a function"]
    old, new = (inspect.signature(eval(f"lambda {each.replace('=', '=0')}: 0")) for each in (released, now))
    given = old.parameters.values()
    places = [each.name for each in given if each.kind <= each.POSITIONAL_OR_KEYWORD]
    only_places = [each.name for each in given if each.kind == each.POSITIONAL_ONLY]
    only_names = {each.name: 0 for each in given if each.kind == each.KEYWORD_ONLY}
    names = dict.fromkeys(places[len(only_places) :], 0) | only_names
    try:
        bound = new.bind(*places, **only_names).arguments
        new.bind(*only_places, **names)
        new.bind(*only_places, **{name: 0 for name in names if old.parameters[name].default != 0})
        if all(bound.get(name, name) == name for name in places):
            return []
    except TypeError:
        pass
    return [f"took ({released}) and takes ({now})"]


def class_faults(released, kind):
    if not inspect.isclass(kind):
        return signature_faults(released["()"], surface.signature(kind))
    members, constructor = surface.attributes(kind), released["()"]
    if hasattr(kind, "model_fields"):
        # A renamed field of a Config stays as a property, and test_params.py gives it by its old key.
        required = [name for name, field in kind.model_fields.items() if field.is_required()]
        renamed = any(
            isinstance(getattr(kind, name, None), property) and name in (constructor or "")
            for name in released
        )
        faults = [f"requires {name}" for name in required if name not in released and not renamed]
    else:
        faults = signature_faults(constructor, surface.signature(kind))
    for name, member in released.items():
        if name == "()":
            continue
        if name not in members and not hasattr(kind, name):
            faults.append(f"has lost .{name}")
        elif isinstance(member, str):
            now = surface.describe(getattr(kind, name, None))
            faults += [f".{name} {fault}" for fault in signature_faults(member, now)]
    return faults


@pytest.mark.parametrize("path", SNAPSHOT["modules"])
def test_module(path):
    module, faults = importlib.import_module(path), []
    for name, released in SNAPSHOT["modules"][path].items():
        if not hasattr(module, name):
            found = ["is gone"]
        elif isinstance(released, dict):
            found = class_faults(released, getattr(module, name))
        else:
            found = released is not None and signature_faults(
                released, surface.signature(getattr(getattr(module, name), "py_func", getattr(module, name)))
            )
        faults += [f"{path}.{name} {fault}" for fault in found or []]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("released", "now", "is_kept"),
    [
        ("a, b=", "a, b=, c=", True),
        ("a, b", "a, b=, *, c=", True),
        ("a, b=", "a, b", False),
        ("a, b", "b, a", False),
        ("a, b", "a, c", False),
        ("a, b=", "a, *, b=", False),
        ("a", "a, b", False),
    ],
)
def test_the_check_of_signatures(released, now, is_kept):
    assert (not signature_faults(released, now)) == is_kept


def still_takes(released, now):
    return (
        released.get("flag") == now.get("flag")
        and (released.get("required") or not now.get("required"))
        and (now.get("many") or not released.get("many"))
        and (not now.get("choices") or set(released.get("choices", [None])) <= set(now["choices"]))
    )


@pytest.mark.parametrize("command", SNAPSHOT["commands"])
def test_command(command):
    released, now = SNAPSHOT["commands"][command], surface.commands()[command]
    assert len(now["arguments"]) >= len(released["arguments"])
    for place, kind in enumerate(now["arguments"]):
        old = released["arguments"][place : place + 1]
        assert still_takes(old[0], kind) if old else not kind.get("required"), f"argument {place + 1}"
    for flag, kind in (dict.fromkeys(released["options"]) | now["options"]).items():
        old = released["options"].get(flag)
        assert kind is not None and (
            still_takes(old, kind) if old is not None else not kind.get("required")
        ), flag


def test_every_way_to_import_an_old_path():
    program = """
import soulread
assert soulread.errors.SoulreadError is soulread.SoulreadError
import soulread.pipeline.running.git as git
from soulread.pipeline import workspace
from soulread.pipeline.workspace import *
import soulread.scout.lines
assert git is soulread.pipeline.running.git and workspace.init is init and callable(preset)
assert callable(soulread.scout) and soulread.scout.lines.__name__
try:
    import soulread.pipeline.nothing
except ModuleNotFoundError:
    assert not hasattr(soulread.pipeline, "nothing")
else:
    raise SystemExit("A path that never existed was imported.")
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("flow", ["pipeline", "goe_llm", "holdem", "sweep", "stage"])
def test_a_stored_deployment_finds_its_flow(flow):
    from prefect.flows import load_flow_from_entrypoint

    found = load_flow_from_entrypoint(f"soulread.pipeline.flows.deployed.{flow}")
    assert ("handoff" if flow == "stage" else "preset") in found.parameters.properties
