"""What a run reports."""

from dataclasses import asdict, dataclass, field
from typing import Any

from soulread.core.errors import SoulreadError
from soulread.workflow.running.dvc_adapter import RESTORED, SKIPPED

RAN, FAILED, CANCELLED, NOT_RUN, COMPLETED = "ran", "failed", "cancelled", "not run", "completed"
USER_ERROR = 2


@dataclass
class StageResult:
    stage: str
    state: str = NOT_RUN
    started: float | None = None  # Seconds after the run's start.
    seconds: float | None = None  # Of its command, over all attempts.
    cpu_seconds: float | None = None
    peak_mib: float | None = None
    attempts: int = 0
    status: int | None = None
    message: str = ""

    @property
    def is_done(self) -> bool:
        return self.state in (RAN, SKIPPED, RESTORED)


@dataclass
class RunResult:
    stages: list[StageResult]
    seconds: float
    cancelled: bool = False
    experiment: str | None = None
    figures: list[dict[str, Any]] = field(default_factory=list)
    all_figures: list[dict[str, Any]] = field(default_factory=list)

    @property
    def state(self) -> str:
        if all(stage.is_done for stage in self.stages):
            return COMPLETED
        return CANCELLED if self.cancelled else FAILED

    @property
    def failures(self) -> list[StageResult]:
        return [stage for stage in self.stages if stage.state == FAILED]

    @property
    def message(self) -> str:
        if self.state == CANCELLED:
            return "The run was cancelled. Finished stages are kept; run it again to go on."
        if self.state == FAILED:
            return "\n".join(f"The stage {stage.stage} failed: {stage.message}" for stage in self.failures)
        ran = sum(stage.state == RAN for stage in self.stages)
        kept = f" Kept as the experiment {self.experiment}." if self.experiment else ""
        return f"Ran {ran} of {len(self.stages)} stages in {self.seconds:,.0f} s.{kept}"

    @property
    def exit_status(self) -> int:
        if self.state == FAILED:
            return USER_ERROR if all(stage.status == USER_ERROR for stage in self.failures) else 1
        return 130 if self.state == CANCELLED else 0

    def as_json(self) -> dict[str, Any]:
        return {
            "state": self.state,
            "message": self.message,
            "seconds": round(self.seconds, 1),
            "experiment": self.experiment,
            "stages": [asdict(stage) for stage in self.stages],
            "figures": self.figures,
        }


class RunFailed(SoulreadError):
    """A run that failed or was cancelled. `result` is what a run that completes returns."""

    def __init__(self, result: dict[str, Any], exit_status: int) -> None:
        super().__init__(result["message"])
        self.result, self.exit_status = result, exit_status
