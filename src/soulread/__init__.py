"""Poker agents that read an opponent and exploit them."""

import importlib
import os
import sys
from typing import Any

from soulread.compat.aliases import OLD_PATHS, install_aliases
from soulread.core.install import explaining_missing_library

# Set before any of these libraries is imported.
os.environ.setdefault("DO_NOT_TRACK", "1")
os.environ.setdefault("DVC_NO_ANALYTICS", "1")
os.environ.setdefault("GX_ANALYTICS_ENABLED", "false")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY", "false")
os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
os.environ.setdefault("VLLM_NO_USAGE_STATS", "1")

install_aliases()

# A stage that DVC has started in an outdated workspace stops here, before it does any work.
if "stages" in sys.modules and "DVC_STAGE" in os.environ:
    importlib.import_module("soulread.compat.outdated").stop_outdated_stage()

# Imported on first use, since their libraries take seconds to load.
_EXPORTS = {
    "SoulreadError": "core.errors:SoulreadError",
    "init": "workflow.workspace:init",
    "upgrade": "workflow.upgrade.api:upgrade",
    "preset": "settings.presets:preset",
    "export_docs": "reporting.study.export:export_docs",
    "diff": "reporting.diff.api:diff",
    "spread": "reporting.spread.api:spread",
    "run": "workflow.flows.api:run",
    "sweep": "workflow.flows.api:sweep",
    "serve": "workflow.flows.services:serve",
    "deploy": "workflow.flows.services:deploy",
    "worker": "workflow.flows.services:worker",
    "solve": "commands.games:solve",
    "exploitability": "commands.games:exploitability",
    "evaluate": "commands.games:evaluate",
    "benchmark": "commands.benchmark:benchmark",
    "check_agent": "commands.conformance:check_agent",
    "to_bot": "commands.bots:to_bot",
    "cycles": "commands.games:cycles",
    "convert": "commands.games:convert",
    "to_openspiel": "commands.games:to_openspiel",
    "convert_hands": "commands.scouting:convert_hands",
    "scout": "commands.scouting:scout",
    "ask": "commands.ask:ask",
    "play": "commands.play:play",
    "tabulate": "commands.tabulate:tabulate",
    "check_gpu": "commands.gpu_checks:check_gpu",
    "holdem_equity": "commands.holdem:equity",
    "holdem_match": "commands.holdem:match",
    "holdem_acpc": "commands.holdem:acpc",
    "holdem_exploit": "commands.holdem:exploit",
}
__all__ = list(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        if name in OLD_PATHS:
            return importlib.import_module(f"soulread.{name}")
        raise AttributeError(f"module 'soulread' has no attribute {name!r}")
    module, attribute = _EXPORTS[name].split(":")
    with explaining_missing_library():
        return getattr(importlib.import_module(f"soulread.{module}"), attribute)


def __dir__() -> list[str]:
    return sorted({*globals(), *_EXPORTS})
