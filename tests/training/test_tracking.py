"""The real W&B client: offline, and against a server on a loopback port."""

import gzip
import json
import os
import socket
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import psutil
import pytest

from soulread.core.jobs import training_job
from soulread.core.provenance import content_hash
from soulread.core.tracking import track

KEY = "0123456789abcdef" * 2 + "01234567"
ROWS = [{"step": step, "loss": 1 / step} for step in range(1, 4)]


def train(during=lambda: None):
    with track("fit@one", {"rate": 0.1}) as tracker:
        tracker.curves("fit", ROWS[:1], x="step")
        during()
        tracker.curves("fit", ROWS, x="step")


def test_by_default_a_run_is_offline_and_reads_back(read_run, shell, tmp_path, monkeypatch):
    monkeypatch.setenv("DVC_EXP_NAME", "nightly")
    monkeypatch.setenv("WANDB_API_KEY", "")
    for name in ("dvc.lock", "rows"):
        Path(name).write_text(name)
    commit = "git init -q; git add rows; git -c user.name=a -c user.email=a@b commit -qm a"
    head = shell("sh", "-ec", f"{commit}; git rev-parse HEAD", cwd=tmp_path).stdout.strip()
    before, children = dict(os.environ), set(psutil.Process().children())
    with training_job("fit@one", __file__, {"fit": {"rate": 0.1}}, [Path("rows")]) as job:
        for count in (2, 2, 3):
            job.tracker.curves("fit", ROWS[:count], x="step")
        job.tracker.table("scores", pd.DataFrame({"agent": ["a", "b"], "chips": [0.5, float("nan")]}))
    assert dict(os.environ) == before and set(psutil.Process().children()) <= children

    run = read_run(tmp_path)
    assert (run.record.project, run.record.display_name, run.record.job_type) == (
        "soulread",
        "fit@one",
        "fit",
    )
    assert run.curves["fit"].to_dict("records") == ROWS and run.axes == {"fit/*": "fit/step"}
    assert run.tables["scores"].fillna(-1).to_dict("list") == {"agent": ["a", "b"], "chips": [0.5, -1]}
    assert run.config["fit"] == {"rate": 0.1} and run.exit_code == 0
    assert run.config["revisions"] | {"code": ""} == {
        "git_commit": head,
        "git_dirty": False,
        "dvc_lock": content_hash(Path("dvc.lock")),
        "dvc_experiment": "nightly",
        "code": "",
        "data": {"rows": content_hash(Path("rows"))},
    }


def test_the_usual_variables_hold_and_a_failure_is_marked(read_run, tmp_path, monkeypatch):
    chosen = {"PROJECT": "poker", "NAME": "mine", "RUN_GROUP": "sweep", "TAGS": "a,b", "DIR": "elsewhere"}
    for name, value in chosen.items():
        monkeypatch.setenv(f"WANDB_{name}", value)
    with pytest.raises(ZeroDivisionError):
        train(lambda: 1 / 0)
    run = read_run(tmp_path / "elsewhere")
    assert (run.record.project, run.record.display_name, run.record.run_group) == ("poker", "mine", "sweep")
    assert (list(run.record.tags), run.exit_code) == (["a", "b"], 1)


def test_disabled_does_not_even_import_the_client(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("WANDB_MODE", "Disabled")
    monkeypatch.setitem(sys.modules, "wandb", None)
    train()
    assert not capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_setting_that_the_client_refuses_costs_only_the_log(monkeypatch, capsys):
    from wandb.sdk.wandb_setup import singleton

    monkeypatch.setenv("WANDB_PROJECT", "a/b")
    train()
    assert "W&B does not log this run" in capsys.readouterr().err
    # Settings that were only half read would send the next run to the default server.
    assert singleton().settings_if_loaded is None


class Server(BaseHTTPRequestHandler):
    """Just enough of W&B to open a run and take its history and files."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = gzip.decompress(body) if body[:2] == b"\x1f\x8b" else body
        self.server.received.append(body)
        project = {"name": "soulread", "entity": {"name": "team"}}
        data = {"upsertBucket": {"bucket": {"id": "1", "name": "run", "project": project}}}
        if b"CreateRunFiles" in body:
            url = f"http://127.0.0.1:{self.server.server_port}/"
            files = [{"name": name, "uploadUrl": url} for name in json.loads(body)["variables"]["files"]]
            data = {"createRunFiles": {"runID": "1", "uploadHeaders": [], "files": files}}
        self.send_response(503 if self.server.is_down else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"data": data}).encode())

    do_PUT = do_POST

    def log_message(self, *_):
        pass


@pytest.mark.slow
class TestOnline:
    @pytest.fixture(autouse=True)
    def server(self, own_settings, monkeypatch):
        with ThreadingHTTPServer(("127.0.0.1", 0), Server) as server:
            server.received, server.is_down = [], False
            threading.Thread(target=server.serve_forever, daemon=True).start()
            monkeypatch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{server.server_port}")
            monkeypatch.setenv("WANDB_API_KEY", KEY)
            yield server
            server.shutdown()

    def test_a_key_sends_the_run_and_reaches_no_file(self, server, tmp_path, capfd):
        train()
        sent = b"".join(server.received)
        assert b"rate" in sent and b"fit/loss" in sent
        assert KEY not in "".join(capfd.readouterr())
        assert not [f for f in tmp_path.rglob("*") if f.is_file() and KEY.encode() in f.read_bytes()]

    @pytest.mark.parametrize("fault", ["refused", "503", "no key", "bad key"])
    def test_a_run_that_cannot_start_is_kept_offline(
        self, server, fault, read_run, tmp_path, monkeypatch, capfd
    ):
        monkeypatch.setenv("WANDB_INIT_TIMEOUT", "2")
        monkeypatch.setenv("WANDB_MODE", "online")
        monkeypatch.setenv("WANDB_API_KEY", {"no key": "", "bad key": "hunter2"}.get(fault, KEY))
        server.is_down = True
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            if fault == "refused":
                monkeypatch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
            train()
        said = "".join(capfd.readouterr())
        assert "W&B logs offline" in said and KEY not in said and "hunter2" not in said
        assert read_run(tmp_path).curves["fit"].to_dict("records") == ROWS

    def test_an_outage_during_a_run_leaves_it_on_disk(self, server, read_run, tmp_path, monkeypatch):
        monkeypatch.setenv("WANDB_FINISH_TIMEOUT", "2")
        train(lambda: setattr(server, "is_down", True))
        assert read_run(tmp_path, "run").curves["fit"].to_dict("records") == ROWS

    def test_the_death_of_the_clients_process_does_not_stop_a_run(self, capfd):
        def kill():
            [core] = [child for child in psutil.Process().children() if child.name() == "wandb-core"]
            core.kill()
            while core.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)

        train(kill)
        assert "Warning: W&B" in capfd.readouterr().err
