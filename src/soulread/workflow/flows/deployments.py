"""Registering the flows with a server, without losing what was set in its UI."""

import contextlib
import inspect
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import UUID

from prefect import Flow, get_client
from prefect.client.schemas.actions import DeploymentScheduleCreate, DeploymentUpdate, WorkPoolCreate
from prefect.client.schemas.schedules import CronSchedule, IntervalSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from pydantic import ValidationError

from soulread.core.errors import SoulreadError, unknown
from soulread.core.params import PARAMS_FILE, Name, read_yaml, validate
from soulread.settings.overrides import parse_overrides
from soulread.settings.schedules import ScheduleConfig
from soulread.workflow.flows import deployed

FLOWS = {"pipeline": "pipeline", "goe-llm": "goe_llm", "holdem": "holdem", "sweep": "sweep"}
CPU_QUEUE, GPU_QUEUE = "cpu", "gpu"
# Schedules with this slug belong to params.yaml. Any other was made in the UI, and is left alone.
FROM_PARAMS = "params-"

Schedules = dict[str, list[DeploymentScheduleCreate]]


def _flow(attribute: str) -> Flow[Any, Any]:
    return getattr(deployed, attribute)


def _schedule(name: str, config: ScheduleConfig) -> DeploymentScheduleCreate:
    where = f"{PARAMS_FILE}: schedules.{name}"
    form, parameters = inspect.signature(_flow(FLOWS[config.flow]).fn).parameters, {}
    for field, value in config.parameters.items():
        if field not in form:
            raise SoulreadError(f"{where}: {unknown('parameter', field, form)}")
        parameters[field] = validate(form[field].annotation, value, where, f"parameters.{field}")
    try:
        parse_overrides(parameters.get("params", ()))
        parse_overrides(parameters.get("vary", ()), several=True)
    except SoulreadError as error:
        raise SoulreadError(f"{where}: {error}") from None
    try:
        rule = (
            CronSchedule(cron=config.cron, timezone=config.timezone)
            if config.cron is not None
            else IntervalSchedule(
                interval=timedelta(minutes=config.every_minutes or 0), timezone=config.timezone
            )
        )
    except ValidationError:
        raise SoulreadError(f"{where}: {config.cron!r:.80} is not a cron rule such as '0 2 * * *'.") from None
    slug = FROM_PARAMS + name.lower()
    return DeploymentScheduleCreate(schedule=rule, slug=slug, parameters=parameters)


def read_schedules(workspace: Path) -> Schedules:
    """By the flow's attribute in `deployed`."""
    given = read_yaml(workspace / PARAMS_FILE).get("schedules") or {}
    configs = validate(dict[Name, ScheduleConfig], given, PARAMS_FILE, "schedules")
    if len({name.lower() for name in configs}) < len(configs):
        raise SoulreadError(f"{PARAMS_FILE}: two schedules have names that differ only in letter case.")
    schedules: Schedules = {attribute: [] for attribute in FLOWS.values()}
    for name, config in configs.items():
        schedules[FLOWS[config.flow]].append(_schedule(name, config))
    return schedules


def deployment(workspace: Path, attribute: str, name: str, **pool: str) -> RunnerDeployment:
    """It sets no schedules, parameters or job variables: a field that is set replaces the server's."""
    flow = _flow(attribute)
    paused = False
    with get_client(sync_client=True) as client, contextlib.suppress(ObjectNotFound):
        paused = client.read_deployment_by_name(f"{flow.name}/{name}").paused
    return RunnerDeployment(
        name=name,
        flow_name=flow.name,
        entrypoint=f"{deployed.__name__}.{attribute}",
        description=(flow.description or "").split("\n\n")[0],
        paused=paused,
        **pool,  # type: ignore[arg-type]
    )


def set_form(deployment_id: UUID, workspace: Path, attribute: str) -> None:
    """Give the UI the flow's parameters, with the workspace's presets to choose from."""
    form = _flow(attribute).parameters.model_copy(deep=True)
    for field in form.properties.values():
        # With null as the default, the UI's schedule dialog would send it for a field that is left alone.
        if field.get("default", ...) is None:
            del field["default"]
    if preset := form.properties.get("preset"):
        names = sorted(path.stem for path in (workspace / "presets").glob("*.yaml"))
        preset["anyOf"] = [{"type": "string", "enum": names}, {"type": "null"}]
    update = DeploymentUpdate(parameter_openapi_schema=form.model_dump(exclude_unset=True))
    with get_client(sync_client=True) as client:
        client.update_deployment(deployment_id, update)


def _same_rule(old: Any, new: DeploymentScheduleCreate) -> bool:
    rules = [each.schedule.model_dump(exclude={"anchor_date"}) for each in (old, new)]
    return rules[0] == rules[1] and (old.parameters or {}) == new.parameters


def sync_schedules(deployment_id: UUID, wanted: list[DeploymentScheduleCreate]) -> None:
    """One that is unchanged keeps its timing, and stays paused if it was paused in the UI."""
    missing = {schedule.slug: schedule for schedule in wanted}
    with get_client(sync_client=True) as client:
        for old in client.read_deployment_schedules(deployment_id):
            if old.slug in missing and _same_rule(old, missing[old.slug]):
                del missing[old.slug]
            elif (old.slug or "").startswith(FROM_PARAMS):
                client.delete_deployment_schedule(deployment_id, old.id)
        if missing:
            client.create_deployment_schedules(deployment_id, list(missing.values()))


def deploy_to_pool(workspace: Path, pool: str, schedules: Schedules) -> list[dict[str, str]]:
    """A pool that does not exist yet is made as a process pool. Its queues come with their deployments."""
    from prefect.workers.process import ProcessWorker

    with get_client(sync_client=True) as client:
        template = ProcessWorker.get_default_base_job_template()
        with contextlib.suppress(ObjectAlreadyExists):
            client.create_work_pool(WorkPoolCreate(name=pool, type="process", base_job_template=template))
    rows = []
    for attribute in (*FLOWS.values(), "stage"):
        queue = GPU_QUEUE if attribute == "stage" else CPU_QUEUE
        made = deployment(workspace, attribute, pool, work_pool_name=pool, work_queue_name=queue)
        deployment_id = made.apply()
        assert isinstance(deployment_id, UUID)
        set_form(deployment_id, workspace, attribute)
        sync_schedules(deployment_id, schedules.get(attribute, []))
        rows.append({"deployment": made.full_name, "pool": pool, "queue": queue})
    return rows
