"""Mistakes that are refused before a server starts."""

import pytest

import soulread
from soulread.core.errors import SoulreadError


@pytest.fixture(autouse=True)
def inside(toy, monkeypatch):
    monkeypatch.chdir(toy.root)


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        ("{cron: at night}", "not a cron rule"),
        ("{cron: 0 2 * * *, every_minutes: 5}", "either"),
        ("{cron: 0 2 * * *, timezone: Paris}", "Europe/Paris"),
        ("{cron: 0 2 * * *, parameters: {sed: 1}}", "Did you mean 'seed'"),
        ("{cron: 0 2 * * *, parameters: {seed: many}}", "parameters.seed"),
        ("{cron: 0 2 * * *, parameters: {params: [seed]}}", "KEY=VALUE"),
    ],
)
def test_a_bad_schedule(toy, schedule, cause):
    toy.edit("seed: 0", f"seed: 0\nschedules:\n  nightly: {schedule}")
    with pytest.raises(SoulreadError, match=rf"schedules\.nightly.*{cause}"):
        soulread.serve()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "needs seeds"),
        ({"seeds": [1, 1]}, "value twice"),
        ({"seeds": [1], "vary": ["seed=2,3"]}, "given twice"),
        ({"vary": ["hands=1,2"], "params": ["hands=3"]}, "both set and varied"),
        ({"vary": {"hands": list(range(100))}, "seeds": range(11)}, "1,100 runs"),
        ({"vary": ["hand=1,2"]}, "Did you mean 'hands'"),
    ],
)
def test_a_bad_sweep(options, cause):
    with pytest.raises(SoulreadError, match=cause):
        soulread.sweep(**options)


def test_experiments_need_a_commit_and_pools_need_remotes(toy):
    with pytest.raises(SoulreadError, match="git remote add"):
        soulread.deploy()
    toy.git("remote", "add", "origin", "../origin")
    with pytest.raises(SoulreadError, match="dvc remote add"):
        soulread.worker("gpu")
    toy.git("update-ref", "-d", "HEAD")
    for command in (soulread.serve, lambda: soulread.run(experiment=True)):
        with pytest.raises(SoulreadError, match="git commit"):
            command()
