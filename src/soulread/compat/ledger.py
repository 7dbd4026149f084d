"""The release's signatures in which the DVC adapter was the argument `ledger`."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from soulread.workflow.flows import artifacts, handoff
from soulread.workflow.running import attempts, session


def _with_ledger(function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)
    parameters = [p.replace(name="ledger") if p.name == "dvc" else p for p in signature.parameters.values()]

    @functools.wraps(function)
    def released(*args: Any, **options: Any) -> Any:
        return function(*args, **{"dvc" if name == "ledger" else name: v for name, v in options.items()})

    vars(released)["__signature__"] = signature.replace(parameters=parameters)
    return released


run_commands, reproduce = _with_ledger(attempts.run_commands), _with_ledger(attempts.reproduce)
publish_results = _with_ledger(artifacts.publish_results)
hand_to_gpu_queue = _with_ledger(handoff.hand_to_gpu_queue)


class Session(session.Session):
    __init__ = _with_ledger(session.Session.__init__)
