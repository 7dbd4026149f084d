"""`soulread run` and `soulread sweep` as a user starts them, on a real server."""

import base64
import json
import socket

import psutil
import pytest

from soulread.core.params import template_root

pytestmark = pytest.mark.slow


def states(process):
    return {stage["stage"]: stage["state"] for stage in json.loads(process.out())["stages"]}


def test_stages_run_side_by_side_and_a_second_run_waits_and_then_skips(client, served):
    (client.root / "flows").symlink_to(template_root() / "flows")
    with client.holding("train") as training, client.holding("holdem_side") as side:
        first = client.start(
            "run", "--preset", "smoke", "-S", "learner.skill=4", "--cpus", 5, "--threads", 2, "--json"
        )
        assert (training()["OMP_NUM_THREADS"], side()["OMP_NUM_THREADS"]) == ("2", "1")
        client.says(first, "train says hello")
        run_id = served.latest()["id"]
        second = client.start("--json", module="flows.pipeline")
        client.says(second, "Waiting for it to end")
    assert set(states(client.finish(first)).values()) == {"ran"}
    assert set(states(client.finish(second)).values()) == {"skipped"}
    assert len(client.calls()) == 6 and client.stale() == set()
    assert (client.root / "models/agent/strength.txt").read_text() == "12"

    assert "train says hello" in str(
        served.api("/logs/filter", {"logs": {"flow_run_id": {"any_": [run_id]}}})
    )
    assert {"headline", "stages", "data-checks", "diff"} <= set(served.artifacts(run_id))
    skipped = served.latest()["id"]
    client.until(
        lambda: [task["state_name"] for task in served.of_run("task_runs", skipped)] == ["Skipped"] * 6
    )


def test_a_failed_data_check_stops_what_depends_on_it(client, served):
    failed = client.run("run", "-S", "hands=500", "--cpus", 1, expect=2)
    assert [call["stage"] for call in client.calls()] == ["check_params", "deal", "check_deal", "holdem_side"]
    assert failed.err().endswith("Error: The stage check_deal failed: the hands failed a data check.\n")
    assert "NoneType" not in failed.err()
    assert "Traceback" not in failed.err() and "peak_mib" in failed.out() and "not run" in failed.out()
    run = served.latest()
    assert (
        run["state_type"] == "FAILED"
        and "failed a data check" in served.artifacts(run["id"])["data-checks"]["data"]
    )


@pytest.mark.parametrize("how", ["ctrl-c", "cancel", "delete", "kill"])
def test_a_stopped_run_leaves_no_process_and_no_record(client, served, how):
    with client.holding("train") as begun:
        run = client.start("run", "train")
        pids, run_id = begun()["pids"], served.latest()["id"]
        if how == "ctrl-c":
            client.interrupt(run, 130)
        elif how == "cancel":
            served.api(f"/flow_runs/{run_id}/set_state", {"state": {"type": "CANCELLING"}})
            client.finish(run, 130)
        elif how == "delete":
            served.api(f"/flow_runs/{run_id}", method="DELETE")
            client.finish(run, 130)
        else:
            run.kill()
        assert client.gone(pids)
    assert client.stale() == {"train", "holdem_side", "report"}
    assert "Traceback" not in run.err() and ("The run was deleted" in run.err()) == (how == "delete")
    if how in ("ctrl-c", "cancel"):
        assert served.ended(run_id)["state_type"] == "CANCELLED"
    elif how == "kill":
        assert "had lost its process" in client.run("run", "check_params").err()
        assert served.ended(run_id)["state_type"] == "CRASHED"


def test_deleting_a_sweep_stops_the_run_that_it_is_at(client, served):
    with client.holding("deal") as begun:
        sweep = client.start("sweep", "deal", "--seeds", "0,1")
        pids, point = begun()["pids"], served.latest()
        whole = served.api(f"/task_runs/{point['parent_task_run_id']}")["flow_run_id"]
        served.api(f"/flow_runs/{whole}", method="DELETE")
        assert "Traceback" not in client.finish(sweep, 130).err() and client.gone(pids)
    assert served.ended(point["id"])["state_type"] == "CANCELLED" and len(client.calls("deal")) == 1


def test_a_run_starts_its_own_server_and_outlasts_it(toy):
    with toy.holding("deal") as begun:
        run = toy.start("run", "--json", PREFECT_CLIENT_MAX_RETRIES="1")
        begun()
        family = psutil.Process(run.pid).children(recursive=True)
        server = next(p for p in family if "server_process" in str(p.cmdline()) and not p.children())
        assert {c.laddr.ip for c in server.net_connections() if c.status == "LISTEN"} == {"127.0.0.1"}
        server.kill()
    assert set(states(toy.finish(run)).values()) == {"ran"}
    assert "server stopped during the run" in run.err() and "Traceback" not in run.err()
    assert toy.stale() == set() and toy.gone([member.pid for member in family])


def test_an_outside_server_takes_a_login_that_reaches_no_log(outside):
    login, url = ":".join(outside.LOGIN), f"{outside.address}/api"
    refused = outside.run("run", expect=2, PREFECT_API_URL=url, PREFECT_API_AUTH_STRING=f"{login}-not")
    assert "refused the login (HTTP 401). Set PREFECT_API_AUTH_STRING" in refused.err()

    serve = outside.start("serve", PREFECT_API_URL=url, PREFECT_API_AUTH_STRING=login)
    outside.says(serve, "Serving")
    runs = [outside.ended(outside.submit("soulread/toy", targets=["deal"]))]
    outside.interrupt(serve, 0)
    outside.run("run", "deal", PREFECT_API_URL=url.replace("//", f"//{login}@"))
    runs.append(outside.latest())
    assert [run["state_type"] for run in runs] == ["COMPLETED"] * 2 and runs[0]["id"] != runs[1]["id"]
    outside.until(lambda: all(len(outside.of_run("task_runs", run["id"])) == 2 for run in runs))
    assert "check_params says hello" in str(outside.logs(runs[0]["id"]))
    assert not (outside.root / ".soulread/prefect").exists()

    # The commands' output, the workspace and the server's database.
    written = [file.read_bytes() for file in outside.root.parent.rglob("*") if file.is_file()]
    for secret in (outside.LOGIN[1].encode(), base64.b64encode(login.encode())):
        assert not any(secret in content for content in written)


def test_a_server_that_is_not_there_is_named(toy):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}/api"
        refused = toy.run("run", "-S", "hands=5", expect=2, PREFECT_API_URL=f"http://me:secret@{address}")
    assert refused.err().startswith(f"Error: No Prefect server answers at http://{address}")
    assert "secret" not in refused.err() and toy.git("status", "--porcelain") == ""


def test_a_sweep_shares_stages_and_gives_intervals_over_seeds(client):
    done = client.run("sweep", "--vary", "learner.skill=1,3", "--seeds", "0,2", "--spread", "--json")
    sweep = json.loads(done.out())
    # Strength is (10 + seed) * skill, and Student's t with one degree of freedom is 12.706.
    assert [(row["params"], row["mean"], row["ci95"]) for row in sweep["summary"]] == [
        ("learner.skill=1", 11, pytest.approx(12.706, abs=1e-3)),
        ("learner.skill=3", 33, pytest.approx(3 * 12.706, abs=1e-2)),
    ]
    assert [len(client.calls(stage)) for stage in ("holdem_side", "deal", "train")] == [1, 2, 4]
    listed = client.run("exp", "list", "--name-only", module="dvc").out().split()
    assert sorted(listed) == [run["experiment"] for run in sweep["runs"]] and len(listed) == 4
    assert client.git("status", "--porcelain", "-uall").split()[1::2] == sweep["spread"]["files"]
    assert [row["values"] for row in sweep["spread"]["figures"]] == [[10, 12]]
    [row] = sweep["differences"]  # 20 and 24.
    assert (row["difference"], row["ci95"]) == (22, pytest.approx(2 * 12.706, abs=1e-2))
    assert (row["verdict"], row["seeds_to_settle"]) == ("open", 3)
    [result] = json.loads(client.run("diff", *sweep["groups"].values(), "--json").out())["results"]
    assert (result["change"], result["covers"]) == (22, "seeds and deals")
