"""Keeping Prefect from burying the cause of a failure under what it says of the failure itself."""

import logging

from prefect.exceptions import CancelledRun, FailedRun

from soulread.workflow.flows.server import without_connection_traceback


def _is_news(record: logging.LogRecord) -> bool:
    """Prefect raises a flow's final state to itself, and logs the traceback. Of a task that returns a failed
    state it logs the state, and the traceback of no exception. The line "Finished in state" says the same."""
    if not record.exc_info:
        return True
    error = record.exc_info[1]
    if error is None:
        return not str(record.msg).startswith("Task run failed with state")
    return not isinstance(error, FailedRun | CancelledRun)


def log_faults_plainly() -> None:
    logging.getLogger("prefect.flow_runs").addFilter(without_connection_traceback)
    for name in ("prefect.flow_runs", "prefect.task_runs"):
        logging.getLogger(name).addFilter(_is_news)
