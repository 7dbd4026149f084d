"""`soulread serve`, through its UI in Chromium and through its API."""

import re

import httpx
import psutil
import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def page(served, browser):
    page, outside = browser.new_page(base_url=served.address), []
    page.set_default_timeout(40_000)
    page.route(
        lambda url: not url.startswith(served.address),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    yield page
    assert outside == []


def press(page, served, button, endpoint):
    """The server's reply. While its SQLite database is busy it refuses, and a user presses again."""

    def attempt():
        with page.expect_response(re.compile(endpoint)) as reply:
            button.click()
        return reply.value.status != 503 and reply.value

    return served.until(attempt)


def start_in_the_ui(page, served, name, param):
    page.goto(f"/v2/deployments/deployment/{served.deployment()['id']}/run")
    page.get_by_role("textbox", name="Run Name").fill(name)
    page.get_by_role("button", name="Add item").first.click()
    page.get_by_role("tabpanel", name="Form").get_by_role("textbox").fill(param)
    reply = press(page, served, page.get_by_role("button", name="Submit"), "create_flow_run")
    assert reply.ok, reply.text()
    run_id = reply.json()["id"]
    page.goto(f"/v2/runs/flow-run/{run_id}")
    return run_id


def test_a_run_from_the_ui_shows_its_diff_against_the_run_before(page, served):
    before = served.ended(served.submit("soulread/toy"))
    assert before["state_type"] == "COMPLETED", served.process.err()[-5000:]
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
    assert served.git("status", "--porcelain") == "" and not (served.root / "reports").exists()


def test_cancelling_in_the_ui_leaves_no_process_and_no_experiment(page, served):
    with served.holding("train") as begun:
        run_id = start_in_the_ui(page, served, "doomed", "learner.skill=9")
        pids = begun()["pids"]
        page.reload()
        page.get_by_role("button", name="Open menu").first.click()
        page.get_by_role("menuitem", name="Cancel").click()
        press(page, served, page.get_by_role("button", name="Cancel Flow Run"), "set_state")
        assert served.ended(run_id)["state_type"] == "CANCELLED" and served.gone(pids)
    served.until(lambda: len(served.git("worktree", "list").splitlines()) == 1)
    assert "doomed" not in served.git("for-each-ref")
    trained = len(served.calls("train"))
    again = served.ended(served.submit("soulread-goe-llm/toy", params=["learner.skill=9"]))
    assert "of 4 stages" in again["state"]["message"] and len(served.calls("train")) == trained + 1


def test_other_sites_cannot_use_the_server_and_a_workspace_has_one(served):
    asking = {"Origin": "https://example.com", "Access-Control-Request-Method": "POST"}
    reply = httpx.options(f"{served.address}/api/flow_runs/", headers=asking, trust_env=False)
    assert "access-control-allow-origin" not in reply.headers
    assert "already running" in served.run("serve", "--port", 0, expect=2).err()


def test_schedules_survive_a_restart_and_fire_by_themselves(served):
    holdem, sweep = (served.deployment(f"soulread-{name}/toy")["id"] for name in ("holdem", "sweep"))
    # What the UI sends. One with a slug of ours stands for an entry since removed from params.yaml.
    yearly = {"schedule": {"cron": "0 2 1 1 *"}, "parameters": {"seed": 3}}
    by_hand, _ = served.api(f"/deployments/{holdem}/schedules", [yearly, yearly | {"slug": "params-old"}])
    served.api(f"/deployments/{sweep}", {"parameters": {"seeds": [1, 2]}, "paused": True}, "PATCH")
    family = [process.pid for process in psutil.Process(served.process.pid).children(recursive=True)]
    served.interrupt(served.process, 0)
    assert family and served.gone(family) and "Traceback" not in served.process.err()[-3000:]

    schedule = "often: {flow: holdem, every_minutes: 0.2, parameters: {params: [hands=4]}}"
    served.edit("seed: 0", f"seed: 0\nschedules:\n  {schedule}")
    served.serve()
    served.git("checkout", "params.yaml")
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
