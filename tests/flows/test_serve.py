"""`soulread serve`, through its UI in Chromium and through its API."""

import logging
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, timedelta

import httpx
import psutil
import pytest

from soulread.core.git import git_files

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def page(served, browser):
    page, outside = browser.new_page(base_url=served.address), []
    page.set_default_timeout(120_000)
    page.route(
        lambda url: not url.startswith(served.address),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    yield page
    assert outside == []


def press(page, button, endpoint):
    """The server's reply."""
    with page.expect_response(lambda r: endpoint in r.url and r.request.method != "GET") as reply:
        button.click()
    assert reply.value.ok, reply.value.text()
    return reply.value


def cron_in(days):
    """A rule that is not due during the test. Prefect plans no run that is more than 100 days away."""
    day = date.today() + timedelta(days=days)
    return f"0 2 {day.day} {day.month} *"


def start_in_the_ui(page, served, name, param):
    page.goto(f"/v2/deployments/deployment/{served.deployment()['id']}/run")
    page.get_by_role("textbox", name="Run Name").fill(name)
    page.get_by_role("button", name="Add item").first.click()
    page.get_by_role("tabpanel", name="Form").get_by_role("textbox").fill(param)
    run_id = press(page, page.get_by_role("button", name="Submit"), "create_flow_run").json()["id"]
    page.goto(f"/v2/runs/flow-run/{run_id}")
    return run_id


def test_a_run_from_the_ui_shows_its_diff_against_the_last_run_of_its_stages(page, served):
    before = served.ended(served.submit("soulread/toy"))
    assert before["state_type"] == "COMPLETED", served.process.err()[-5000:]
    # This one covers no stage that writes the headline, which is therefore neither removed nor worse.
    narrow = served.ended(served.submit("soulread/toy", targets=["train"]))
    diff = served.artifacts(narrow["id"])["diff"]["data"].replace("\\", "")
    assert before["name"] in diff and not re.search("removed|REGRESSION|equity-bot", diff), diff

    run_id = start_in_the_ui(page, served, "Sharper", "learner.skill=7")
    assert "Kept as the experiment sharper" in served.ended(run_id)["state"]["message"]
    page.reload()
    page.get_by_text("Completed").first.wait_for()
    page.get_by_role("tab", name="Artifacts").click()
    page.get_by_role("link", name=re.compile(r"\bdiff\b")).first.click()
    page.wait_for_url(re.compile("/artifacts/artifact/"))
    page.get_by_role("tab", name="Raw").wait_for()
    page.get_by_role("heading", name=re.compile(f"{before['name']}.*sharper")).wait_for()
    # The tables are drawn after the heading, so they are read in one go once they are there.
    read = "[...document.querySelectorAll('tr')].map(row => [...row.cells].map(c => c.innerText).join(' '))"
    rows = served.until(lambda: page.evaluate(read))
    assert "learner.skill 2 7" in rows
    assert any(re.search(r"equity-bot.* 20\b.* 70\b.*cannot tell", row) for row in rows), rows

    artifacts = served.artifacts(run_id)
    assert "70.0000 ± 1.0000" in artifacts["headline"]["data"].encode().decode("unicode_escape")
    assert "row count" in artifacts["data-checks"]["data"]
    page.goto(f"/v2/artifacts/artifact/{artifacts['heat-map-holdem-cross-play']['id']}")
    page.wait_for_function(
        "[...document.images].some(i => i.src.startsWith('data:image/png') && i.naturalWidth)"
    )
    assert "base64" not in page.inner_text("body")
    assert served.git("status", "--porcelain") == "" and not (served.root / "reports").exists()


def test_cancelling_in_the_ui_leaves_no_process_and_no_experiment(page, served):
    with served.holding("train") as begun:
        run_id = start_in_the_ui(page, served, "doomed", "learner.skill=9")
        pids = begun()["pids"]
        page.reload()
        page.get_by_role("button", name="Open menu").first.click()
        page.get_by_role("menuitem", name="Cancel").click()
        press(page, page.get_by_role("button", name="Cancel Flow Run"), "set_state")
        assert served.ended(run_id)["state_type"] == "CANCELLED" and served.gone(pids)
    served.until(lambda: len(served.git("worktree", "list").splitlines()) == 1)
    assert "doomed" not in served.git("for-each-ref")
    trained = len(served.calls("train"))
    again = served.ended(served.submit("soulread-goe-llm/toy", params=["learner.skill=9"]))
    assert "of 4 stages" in again["state"]["message"] and len(served.calls("train")) == trained + 1


def test_deleting_in_the_ui_stops_the_run_and_lets_the_next_one_start(page, served):
    with served.holding("train") as begun:
        run_id = served.submit("soulread/toy", params=["learner.skill=11"])
        pids, said = begun()["pids"], len(served.process.err())
        waiting = served.submit("soulread/toy", targets=["check_params"])
        page.goto(f"/v2/runs/flow-run/{run_id}")
        page.get_by_role("button", name="Open menu").first.click()
        page.get_by_role("menuitem", name="Delete").click()
        press(page, page.get_by_role("alertdialog").get_by_role("button", name="Delete"), run_id)
        assert served.gone(pids) and served.ended(waiting)["state_type"] == "COMPLETED"
    since = served.process.err()[said:]
    assert "The run was deleted" in since and "Traceback" not in since, since
    assert len(served.git("worktree", "list").splitlines()) == 1


@pytest.mark.parametrize(
    ("param", "cause"), [("learner.skil=3", "Did you mean 'skill'"), ("hands=many", "must be a number")]
)
def test_the_red_lines_of_a_mistake_say_what_it_is(served, param, cause):
    run = served.ended(served.submit("soulread/toy", params=[param]))
    assert run["state_type"] == "FAILED" and cause in run["state"]["message"]
    # What Prefect logs after the final state has arrived once the run's process is gone.
    family = psutil.Process(served.process.pid).children
    served.until(lambda: len(family()) == 1)
    red = [log["message"] for log in served.logs(run["id"]) if log["level"] >= logging.ERROR]
    assert run["state"]["message"] in red and all(cause in line and "\n" not in line for line in red), red


def test_a_schedule_from_the_dialog_keeps_the_deployments_defaults(page, served):
    deployment = served.deployment("soulread-goe-llm/toy")["id"]
    defaults = {"preset": "smoke", "seed": 5, "params": ["learner.skill=3"], "force": True}
    served.api(f"/deployments/{deployment}", {"parameters": defaults}, "PATCH")
    page.goto(f"/v2/deployments/deployment/{deployment}")
    page.get_by_role("button", name=re.compile("^(Add )?Schedule$", re.I)).first.click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("tab", name="Cron").click()
    dialog.get_by_role("textbox", name="Value").fill(cron_in(days=10))
    dialog.get_by_text("Parameter Overrides").wait_for()
    (made,) = press(page, dialog.get_by_role("button", name="Save"), "/schedules").json()
    # What the dialog stored under the form of an earlier release.
    nulls = {"schedule": {"cron": cron_in(days=20)}, "parameters": {"preset": None, "seed": None}}
    (old,) = served.api(f"/deployments/{deployment}/schedules", [nulls])

    def planned(schedule):
        runs = served.api("/flow_runs/filter", {"deployments": {"id": {"any_": [deployment]}}})
        return next((run for run in runs if (run["created_by"] or {}).get("id") == schedule["id"]), None)

    assert served.until(lambda: planned(made))["parameters"] == defaults
    run = served.until(lambda: planned(old))
    assert run["parameters"]["preset"] is None
    now = {"type": "SCHEDULED", "state_details": {"scheduled_time": run["created"]}}
    served.api(f"/flow_runs/{run['id']}/set_state", {"state": now, "force": True})
    run = served.ended(run["id"])
    assert run["state_type"] == "COMPLETED" and run["parameters"] == defaults
    used = served.git("show", f"refs/soulread/previous/soulread-goe-llm-{old['id']}:params.yaml")
    assert "hands: 3" in used and "seed: 5" in used
    for schedule in (made, old):
        served.api(f"/deployments/{deployment}/schedules/{schedule['id']}", method="DELETE")
    served.api(f"/deployments/{deployment}", {"parameters": {}}, "PATCH")


def test_a_burst_of_submits_is_taken_whole(served):
    path = f"/deployments/{served.deployment()['id']}/create_flow_run"
    later = {"state": {"type": "SCHEDULED", "state_details": {"scheduled_time": "2100-01-01T00:00:00Z"}}}
    with ThreadPoolExecutor(20) as pool:
        replies = list(pool.map(lambda _: served.request("POST", path, later), range(60)))
        assert [reply.status_code for reply in replies] == [201] * 60
        list(pool.map(lambda reply: served.api(f"/flow_runs/{reply.json()['id']}", method="DELETE"), replies))


def test_every_way_to_run_writes_the_same_bytes(served, client, shell):
    run = served.ended(served.submit("soulread/toy", params=["hands=6"], force=True))
    commit = served.git("for-each-ref", "--format=%(objectname)", f"refs/exps/*/*/{run['name']}")
    kept = git_files(served.root, commit, ["dvc.lock", "params.yaml", "reports"])
    assert len(kept) == 6
    # dvc.lock holds the hash of every output that git does not.
    client.run("run", "-S", "hands=6", "--cpus", 1)
    assert {name: (client.root / name).read_bytes() for name in kept} == kept
    (client.root / "dvc.lock").unlink()
    shell("dvc", "repro", "--force", cwd=client.root)
    assert {name: (client.root / name).read_bytes() for name in kept} == kept


def test_other_sites_cannot_use_the_server_and_a_workspace_has_one(served):
    asking = {"Origin": "https://example.com", "Access-Control-Request-Method": "POST"}
    reply = httpx.options(f"{served.address}/api/flow_runs/", headers=asking, trust_env=False)
    assert "access-control-allow-origin" not in reply.headers
    assert "already running" in served.run("serve", "--port", 0, expect=2).err()


def test_a_start_closes_the_runs_that_died_and_no_other(served):
    with served.holding("deal") as dealing:
        alive = served.start("run", "deal", "--experiment", "--force")
        dealing()
        alive_id = served.latest()["id"]
        with served.holding("holdem_side") as side:
            died = served.submit("soulread/toy", targets=["holdem"], force=True)
            side()
            served.until(lambda: "RUNNING" in [t["state_type"] for t in served.of_run("task_runs", died)])
            path = f"/deployments/{served.deployment()['id']}/create_flow_run"
            unmarked = served.api(path, {"state": {"type": "RUNNING"}})["id"]
            # As in a power cut, but for the run that was started by hand.
            serve = psutil.Process(served.process.pid)
            family = [serve, *serve.children(recursive=True)]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            assert served.gone([process.pid for process in family])
        served.serve()
        states = [served.api(f"/flow_runs/{run_id}")["state_type"] for run_id in (died, unmarked, alive_id)]
        assert states == ["CRASHED", "CRASHED", "RUNNING"]
        assert {task["state_type"] for task in served.of_run("task_runs", died)} == {"COMPLETED", "CRASHED"}
    served.finish(alive)
    assert served.ended(alive_id)["state_type"] == "COMPLETED"


def test_ctrl_c_cancels_the_run_and_schedules_survive_a_restart_and_fire_by_themselves(served):
    holdem, sweep = (served.deployment(f"soulread-{name}/toy")["id"] for name in ("holdem", "sweep"))
    # What the UI sends. One with a slug of ours stands for an entry since removed from params.yaml.
    yearly = {"schedule": {"cron": cron_in(days=10)}, "parameters": {"seed": 3}}
    by_hand, _ = served.api(f"/deployments/{holdem}/schedules", [yearly, yearly | {"slug": "params-old"}])
    served.api(f"/deployments/{sweep}", {"parameters": {"seeds": [1, 2]}, "paused": True}, "PATCH")
    with served.holding("deal") as begun:
        stopped = served.submit("soulread/toy", targets=["deal"], force=True)
        begun()
        family = [process.pid for process in psutil.Process(served.process.pid).children(recursive=True)]
        served.interrupt(served.process, 0)
        assert family and served.gone(family) and "Traceback" not in served.process.err()[-3000:]
    assert len(served.git("worktree", "list").splitlines()) == 1

    schedule = "often: {flow: holdem, every_minutes: 0.2, parameters: {params: [hands=4]}}"
    served.edit("seed: 0", f"seed: 0\nschedules:\n  {schedule}")
    served.serve()
    served.git("checkout", "params.yaml")
    assert served.api(f"/flow_runs/{stopped}")["state_type"] == "CANCELLED"
    assert {task["state_type"] for task in served.of_run("task_runs", stopped)} == {"COMPLETED", "CANCELLED"}
    schedules = {each["slug"]: each for each in served.api(f"/deployments/{holdem}/schedules")}
    assert set(schedules) == {None, "params-often"} and schedules[None] == by_hand
    kept = served.api(f"/deployments/{sweep}")
    assert kept["parameters"] == {"seeds": [1, 2]} and kept["paused"]

    begun = {"flow_runs": {"deployment_id": {"any_": [holdem]}, "start_time": {"is_null_": False}}}
    run = served.until(lambda: served.api("/flow_runs/filter", begun))[0]
    served.api(
        f"/deployments/{holdem}/schedules/{schedules['params-often']['id']}", {"active": False}, "PATCH"
    )
    assert run["auto_scheduled"] and served.ended(run["id"])["state_type"] == "COMPLETED"
    assert "hands: 4" in served.git("show", "refs/soulread/previous/soulread-holdem-params-often:params.yaml")
