"""Reading YAML that a user wrote, within limits on what it may stand for."""

from copy import deepcopy
from functools import lru_cache
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath, read_text

# Counted with every alias written out. The study's dvc.lock has a tenth of the values.
MAX_VALUES, MAX_DEPTH, MAX_DIGITS = 500_000, 50, 100
_TAG = "tag:yaml.org,2002:"


def _refusal(node: Node, cause: str) -> YAMLError:
    return YAMLError(f"line {node.start_mark.line + 1}: {cause}")


def _check_scalar(yaml: YAML, node: ScalarNode) -> None:
    kind = str(node.tag).removeprefix(_TAG)
    if kind == "int" and len(node.value) > MAX_DIGITS:
        raise _refusal(node, f"a number has more than {MAX_DIGITS} digits")
    if kind in ("int", "float", "bool", "timestamp"):
        try:
            yaml.constructor.construct_object(node)
        except (ValueError, LookupError, OverflowError):
            wanted = {"timestamp": "date", "bool": "truth value"}.get(kind, "number")
            raise _refusal(node, f"{node.value!r:.40} is not a {wanted}. Quote it if it is text") from None


def _measure(yaml: YAML, node: Node, seen: dict[Node, tuple[int, int]]) -> tuple[int, int]:
    """The values and the levels that a node stands for. Each node is visited once, however many aliases."""
    if node in seen:
        return seen[node]
    if isinstance(node, ScalarNode):
        _check_scalar(yaml, node)
        return 1, 0
    seen[node] = MAX_VALUES, MAX_DEPTH  # What an alias inside its own anchor stands for.
    children = node.value
    if isinstance(node, MappingNode):
        for key, _ in node.value:
            if not isinstance(key, ScalarNode):
                raise _refusal(key, "a key must be a name, not a list or a mapping")
        children = [child for pair in node.value for child in pair]
    sizes = [_measure(yaml, child, seen) for child in children]
    values, depth = 1 + sum(size[0] for size in sizes), 1 + max((size[1] for size in sizes), default=0)
    if values > MAX_VALUES or depth > MAX_DEPTH:
        limits = f"{MAX_VALUES:,} values or {MAX_DEPTH} levels"
        raise _refusal(node, f"with its aliases written out, it has over {limits}")
    seen[node] = values, depth
    return values, depth


@lru_cache(maxsize=32)
def _parsed(text: str) -> Any:
    yaml = YAML(typ="safe", pure=True)  # YAML 1.2, as DVC reads it: `1e-6` is a number.
    yaml.max_depth = 2 * MAX_DEPTH
    node = yaml.compose(text)
    if node is None:
        return None
    _measure(yaml, node, {})
    return yaml.constructor.construct_document(node)


def parse_yaml(text: str, source: StrPath) -> Any:
    """`source` names the text in a message."""
    try:
        return deepcopy(_parsed(text))
    except (YAMLError, RecursionError, ValueError, TypeError, AssertionError) as error:
        raise SoulreadError(f"{source} is not valid YAML: {' '.join(str(error).split()):.400}") from None


def read_yaml(path: StrPath, max_characters: int | None = None) -> dict[str, Any]:
    text = read_text(path)
    if max_characters is not None and len(text) > max_characters:
        raise SoulreadError(f"{path} is longer than the limit of {max_characters:,} characters.")
    content = parse_yaml(text, path)
    if not isinstance(content, dict):
        raise SoulreadError(f"{path} must hold `key: value` entries.")
    return content
