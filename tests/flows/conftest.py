import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest

from soulread.core.git import git
from soulread.workflow.workspace import DOTFILES

# Seconds. On a busy machine, Prefect alone takes minutes to create its database.
PATIENCE = 300


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.25)
    return found


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Toy:
    """A committed workspace of the toy pipeline, and the means to watch and disturb its stages."""

    until = staticmethod(until)

    def __init__(self, parent, **env):
        self.root, self.control, self.started = parent / "toy", parent / "control", []
        self.control.mkdir()
        shutil.copytree(Path(__file__).with_name("toy"), self.root)
        for name, text in (DOTFILES | {"stages/control": str(self.control)}).items():
            (self.root / name).parent.mkdir(exist_ok=True)
            (self.root / name).write_text(text)
        self.git("init", "--quiet", "--initial-branch", "main")
        self.commit()
        # The environment is not activated, and no Prefect setting of the developer's applies.
        self.env = {key: value for key, value in os.environ.items() if not key.startswith("PREFECT_")}
        self.env |= {"PREFECT_HOME": str(parent / "prefect"), "CUDA_VISIBLE_DEVICES": ""}
        self.env |= {"PATH": f"{Path(shutil.which('git')).parent}:{os.defpath}"} | env

    def git(self, *arguments):
        return git(self.root, *arguments)

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--no-gpg-sign", "--message", "Work")

    def edit(self, old, new, file="params.yaml"):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new))

    def start(self, *arguments, module="soulread", cwd=None, **env):
        logs = [self.control / f"{len(self.started)}.{kind}" for kind in ("out", "err")]
        with logs[0].open("w") as out, logs[1].open("w") as err:
            process = subprocess.Popen(
                [sys.executable, "-m", module, *map(str, arguments)],
                cwd=cwd or self.root,
                env=self.env | env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                start_new_session=True,
                # A background job inherits an ignored Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        process.out, process.err = (log.read_text for log in logs)
        self.started.append(process)
        return process

    def finish(self, process, expect=0):
        assert process.wait(PATIENCE) == expect, process.out() + process.err()[-5000:]
        return process

    def run(self, *arguments, expect=0, **options):
        return self.finish(self.start(*arguments, **options), expect)

    def interrupt(self, process, expect):
        """As a terminal does it: to the whole foreground group."""
        os.killpg(process.pid, signal.SIGINT)
        return self.finish(process, expect)

    def says(self, process, text):
        until(lambda: text in process.err() or process.poll() is not None)
        assert text in process.err(), process.err()[-5000:]

    def stale(self):
        return set(json.loads(self.run("status", "--json", module="dvc").out()))

    def calls(self, stage=None):
        file = self.control / "calls"
        lines = file.read_text().split("\n")[:-1] if file.exists() else []
        return [call for call in map(json.loads, lines) if stage in (None, call["stage"])]

    def fail_once(self, stage, code):
        (self.control / f"fault-{stage}").write_text(code)

    @contextmanager
    def holding(self, stage):
        """The stage waits inside this block. Yields a function that waits for it to begin."""
        hold, earlier = self.control / f"hold-{stage}", len(self.calls(stage))
        hold.touch()
        try:
            yield lambda: until(lambda: self.calls(stage)[earlier:])[0]
        finally:
            hold.unlink()

    def gone(self, pids):
        return until(lambda: not any(map(is_alive, pids)))

    def close(self):
        for process in reversed(self.started):
            if process.poll() is None:
                family = psutil.Process(process.pid).children(recursive=True)
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(20)
                for member in (process, *family):
                    with suppress(psutil.Error):
                        member.kill()


class Served(Toy):
    """`soulread serve` on a toy workspace. Every slow test uses its server."""

    def __init__(self, parent):
        super().__init__(parent)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.address = f"http://127.0.0.1:{self.port}"
        fresh = httpx.Limits(max_keepalive_connections=0)
        self.http = httpx.Client(timeout=PATIENCE, trust_env=False, verify=False, limits=fresh)

    def serve(self):
        self.process = self.start("serve", "--port", self.port)
        self.says(self.process, "Serving")

    def request(self, method, path, body):
        return self.http.request(method, f"{self.address}/api{path}", json=body)

    def api(self, path, body=None, method=None):
        method = method or ("GET" if body is None else "POST")
        reply = self.request(method, path, body)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def deployment(self, name="soulread/toy"):
        return self.api(f"/deployments/name/{name}")

    def submit(self, name, **parameters):
        path = f"/deployments/{self.deployment(name)['id']}/create_flow_run"
        return self.api(path, {"parameters": parameters})["id"]

    def ended(self, run_id):
        def final():
            run = self.api(f"/flow_runs/{run_id}")
            return run["state_type"] in ("COMPLETED", "FAILED", "CANCELLED", "CRASHED") and run

        return until(final)

    def of_run(self, kind, run_id):
        return self.api(f"/{kind}/filter", {"flow_runs": {"id": {"any_": [run_id]}}})

    def artifacts(self, run_id):
        return {artifact["key"]: artifact for artifact in self.of_run("artifacts", run_id)}

    def logs(self, run_id, last="Finished in state"):
        """Once the flow has sent its `last` line."""

        def whole():
            logs = self.api("/logs/filter", {"logs": {"flow_run_id": {"any_": [run_id]}}})
            return any(last in log["message"] and not log["task_run_id"] for log in logs) and logs

        return until(whole)

    def latest(self):
        begun = {"start_time": {"is_null_": False}}
        return self.api("/flow_runs/filter", {"flow_runs": begun, "sort": "START_TIME_DESC", "limit": 1})[0]


class Outside(Served):
    """Prefect's own server, with a login. It is as Prefect ships it, and may ask a client to try again."""

    LOGIN = ("reader", "pa55-w0rd")

    def start_server(self):
        self.http.auth = self.LOGIN
        settings = {"PREFECT_SERVER_API_AUTH_STRING": ":".join(self.LOGIN), "DO_NOT_TRACK": "1"}
        settings["PREFECT_SERVER_REGISTER_BLOCKS_ON_START"] = "false"
        options = ("--host", "127.0.0.1", "--port", self.port, "--no-ui", "--analytics-off")
        server = self.start("server", "start", *options, module="prefect", **settings)

        def answers():
            assert server.poll() is None, server.err()[-5000:]
            with suppress(httpx.TransportError):
                return self.api("/health")

        until(answers)

    def request(self, method, path, body):
        once = super().request
        return until(lambda: (reply := once(method, path, body)).status_code != 503 and reply)


@pytest.fixture
def toy(tmp_path):
    toy = Toy(tmp_path)
    yield toy
    toy.close()


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    served = Served(tmp_path_factory.mktemp("served"))
    try:
        served.serve()
        yield served
    finally:
        served.close()


@pytest.fixture
def outside(tmp_path):
    outside = Outside(tmp_path)
    try:
        outside.start_server()
        yield outside
    finally:
        outside.close()


@pytest.fixture
def client(toy, served):
    """A workspace of its own that uses the shared server."""
    toy.env["PREFECT_API_URL"] = f"{served.address}/api"
    return toy
