"""The pipeline as a Prefect flow to build on. `python -m flows.pipeline [STAGE ...]` is `soulread run`."""

from prefect import flow, get_run_logger

from soulread.cli.flows import run
from soulread.core.errors import exit_on_user_error
from soulread.core.params import current_workspace
from soulread.workflow.flows.runs import PIPELINE_FLOW, carry_out
from soulread.workflow.running.results import RunFailed
from soulread.workflow.running.session import Request, open_session


@flow(name=PIPELINE_FLOW)
def pipeline(targets: list[str] | None = None) -> None:
    """Bring `targets`, by default everything, up to date in the current workspace."""
    with open_session(current_workspace(), Request(targets=targets or []), get_run_logger().info) as session:
        result = carry_out(session, "workspace")
    if result.exit_status:
        raise RunFailed(result.as_json(), result.exit_status)


if __name__ == "__main__":
    with exit_on_user_error():
        run()
