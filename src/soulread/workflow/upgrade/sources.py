"""Point a user's own stages at the places that the library's files have moved to."""

import io
import re
from typing import Any

from soulread.compat.aliases import MODULES, NAMES
from soulread.compat.outdated import PACKAGE, SOURCE_PATH, has_moved, module_name
from soulread.settings.editing import round_trip_yaml

PIPELINE_FILE = "dvc.yaml"


def pipeline_text(content: Any) -> str:
    """With the long lists of deps wrapped."""
    yaml, text = round_trip_yaml(), io.StringIO()
    yaml.width = 110
    yaml.dump(content, text)
    return text.getvalue().replace(", \n", ",\n")


def current_sources(source: str) -> list[str]:
    """Where the code of a file or folder is now. All are paths in the package."""
    name = module_name(source)
    inside = [old for old in {*MODULES, *NAMES} if old == name or old.startswith(f"{name}.")]
    modules = {MODULES.get(old, old) for old in inside}
    modules |= {target.split(":")[0] for old in inside for target in NAMES.get(old, {}).values()}
    paths = (module.replace(".", "/") + suffix for module in modules for suffix in ("", ".py"))
    return sorted(
        path for path in paths if (PACKAGE / path).is_file() or (PACKAGE / path / "__init__.py").is_file()
    )


def with_current_sources(pipeline: str) -> str:
    """The text of a dvc.yaml in which no stage depends on a source that has moved."""
    if not any(map(has_moved, SOURCE_PATH.findall(re.sub(r"#.*", "", pipeline)))):
        return pipeline
    content = round_trip_yaml().load(pipeline)
    for stage in stage_bodies(content).values():
        deps = stage.get("deps") or []
        for place, dep in reversed(list(enumerate(deps))):
            if (found := SOURCE_PATH.fullmatch(str(dep))) and has_moved(found[1]):
                del deps[place]
                for path in reversed(current_sources(found[1])):
                    if f"src/soulread/{path}" not in deps:
                        deps.insert(place, f"src/soulread/{path}")
    return pipeline_text(content)


def stage_bodies(pipeline: Any) -> dict[str, Any]:
    """Each stage's command, deps and params, which `foreach` puts one level down."""
    stages = pipeline.get("stages") if isinstance(pipeline, dict) else None
    named = stages.items() if isinstance(stages, dict) else ()
    return {name: stage.get("do", stage) for name, stage in named if isinstance(stage, dict)}
