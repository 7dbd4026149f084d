"""The `schedules` of params.yaml."""

from typing import Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import Field, field_validator, model_validator

from soulread.core.errors import SoulreadError
from soulread.core.params import Config, Name


class ScheduleConfig(Config):
    flow: Literal["pipeline", "goe-llm", "holdem", "sweep"] = Field(
        default="pipeline", description="What to run."
    )
    cron: str | None = Field(default=None, description='When to run, such as "0 2 * * *".')
    every_minutes: float | None = Field(
        default=None, ge=0.1, le=366 * 24 * 60, description="In place of `cron`: the time between runs."
    )
    timezone: str = Field(default="UTC", description="The time zone of `cron`, such as Europe/Paris.")
    parameters: dict[Name, Any] = Field(default_factory=dict, description="The fields of the flow's form.")

    @field_validator("timezone")
    @classmethod
    def _known_timezone(cls, name: str) -> str:
        known = {zone.lower(): zone for zone in ("UTC", *available_timezones())}
        if name.strip().lower() not in known:
            raise SoulreadError("give a time zone such as UTC or Europe/Paris")
        return known[name.strip().lower()]

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        if (self.cron is None) == (self.every_minutes is None):
            raise ValueError("give either `cron` or `every_minutes`")
        return self
