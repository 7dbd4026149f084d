"""Curves, tables and settings for Weights & Biases. No fault of it stops a run. See docs/wandb.md."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

KEY_VARIABLE, MODE_VARIABLE = "WANDB_API_KEY", "WANDB_MODE"
DEFAULTS = {
    "WANDB_PROJECT": "soulread",
    "WANDB_CONSOLE": "off",
    "WANDB_SILENT": "true",
    "WANDB_ERROR_REPORTING": "false",
    # An outage holds a stage up for no longer than these.
    "WANDB_INIT_TIMEOUT": "15",
    "WANDB_FINISH_TIMEOUT": "60",
    # Collecting these takes time, and asks a cloud's metadata address about the machine.
    "WANDB__DISABLE_STATS": "true",
    "WANDB__DISABLE_META": "true",
    "WANDB__DISABLE_MACHINE_INFO": "true",
    "WANDB__SAVE_REQUIREMENTS": "false",
}


def wandb_environment() -> dict[str, str]:
    """The user's WANDB_* variables over our defaults. An empty one, such as a missing CI secret, is unset."""
    given = {name: value for name, value in os.environ.items() if name.startswith("WANDB_") and value.strip()}
    mode = given.get(MODE_VARIABLE) or ("online" if KEY_VARIABLE in given else "offline")
    return DEFAULTS | given | {MODE_VARIABLE: mode.strip().lower()}


@contextmanager
def _warning(consequence: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The client raises its own errors, pydantic's and the system's.
        cause = " ".join(str(error).split()) or type(error).__name__
        if key := os.environ.get(KEY_VARIABLE, "").strip():
            cause = cause.replace(key, "***")
        print(f"Warning: {consequence}: {cause:.300}", file=sys.stderr)


class Tracker:
    """Logs to a W&B run. With None, or after a fault, it does nothing."""

    def __init__(self, run: Any) -> None:
        self._run = run
        self._sent: dict[str, int] = {}

    @contextmanager
    def _guarded(self) -> Iterator[Any]:
        run, self._run = self._run, None
        with _warning("W&B logs no more of this run"):
            yield run
            self._run = run

    def curves(self, name: str, rows: Sequence[Mapping[str, Any]], x: str) -> None:
        """Log those of `rows` that are new since the last call, so that a resumed run logs them all."""
        if self._run is None:
            return
        with self._guarded() as run:
            if name not in self._sent:
                run.define_metric(f"{name}/*", step_metric=f"{name}/{x}")
            for row in rows[self._sent.get(name, 0) :]:
                run.log({f"{name}/{column}": value for column, value in row.items()})
            self._sent[name] = len(rows)

    def table(self, name: str, frame: "pd.DataFrame") -> None:
        if self._run is None:
            return
        import wandb

        with self._guarded() as run:
            cells = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
            run.log({name: wandb.Table(columns=list(frame), data=cells)})


def _stop_client() -> None:
    """End the client's process. Until then it keeps the settings that it first read."""
    if wandb := sys.modules.get("wandb"):
        # If its process has died, it raises or even exits.
        with suppress(Exception, SystemExit):
            wandb.teardown()


def _start(name: str, config: dict[str, Any]) -> Any:
    import wandb

    # After one bad variable the client would drop the rest, the mode and server among them, and go online.
    wandb.Settings().update_from_env_vars(dict(os.environ))
    _stop_client()
    options: dict[str, Any] = {
        "name": os.environ.get("WANDB_NAME", name),
        "group": os.environ.get("WANDB_RUN_GROUP", name),
        "job_type": os.environ.get("WANDB_JOB_TYPE", name.split("@")[0]),
        "config": config,
        "settings": wandb.Settings(git_commit=config.get("revisions", {}).get("git_commit")),
    }
    if os.environ[MODE_VARIABLE] not in ("offline", "dryrun"):
        with _warning("W&B logs offline, for `wandb sync` to send later"):
            # Left to itself, the client would ask for a key and wait.
            if not wandb.login(prompt=False, verify=False):
                raise LookupError(f"there is no key. Set {KEY_VARIABLE}, or run `wandb login`.")
            return wandb.init(**options)
        _stop_client()
        os.environ.pop(KEY_VARIABLE, None)  # A malformed one would be refused again.
        os.environ[MODE_VARIABLE] = "offline"
    return wandb.init(**options)


@contextmanager
def _variables(chosen: Mapping[str, str]) -> Iterator[None]:
    """The client and the programs that a stage starts read their settings from the environment."""

    def replace(variables: Mapping[str, str]) -> dict[str, str]:
        former = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("WANDB_")}
        os.environ.update(variables)
        return former

    former = replace(chosen)
    try:
        yield
    finally:
        replace(former)


@contextmanager
def track(name: str, config: dict[str, Any]) -> Iterator[Tracker]:
    """One W&B run, marked as failed if the block raises."""
    run, exit_code = None, 1
    with _variables(wandb_environment()):
        # The client takes a second to import.
        if os.environ[MODE_VARIABLE] != "disabled":
            with _warning("W&B does not log this run"):
                run = _start(name, config)
        try:
            yield Tracker(run)
            exit_code = 0
        finally:
            if run is not None:
                with _warning("W&B may lack the end of this run"):
                    run.finish(exit_code)
            _stop_client()
