import os
import shutil
import socket
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import absl.logging
import numpy as np
import pytest
from hypothesis import settings

from soulread.core.params import param
from soulread.formats.populations import build_population
from soulread.games.cfr import solve
from soulread.games.config import SolverConfig
from soulread.games.game import load_game
from soulread.games.sequence_form import normalised
from soulread.opponents.config import PopulationConfig

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# OpenSpiel's logger would keep pytest's capture file, and close it when Prefect sets up logging.
absl.logging.get_absl_handler().python_handler.stream = sys.__stderr__


@cache
def _population(name):
    game = load_game(name)
    equilibrium = solve(game, param(f"solver.{name}", SolverConfig)).policy
    return build_population(game, param(f"population.{name}", PopulationConfig), lambda: equilibrium)


@pytest.fixture(scope="session")
def kuhn():
    return _population("kuhn_poker")


@pytest.fixture(scope="session")
def leduc():
    return _population("leduc_poker")


@pytest.fixture(scope="session", params=["kuhn_poker", "leduc_poker"])
def population(request):
    return _population(request.param)


@pytest.fixture(scope="session")
def arbitrary_policy():
    """Differs between suits, and never takes about a third of the actions."""

    def make(game, seed):
        rng = np.random.default_rng(seed)
        size = game.form.action_start[-1]
        return normalised(game.form, rng.random(size) * (rng.random(size) < 0.7))

    return make


@pytest.fixture(scope="session")
def shell():
    """Run a command as a user would in an activated environment."""
    env = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"

    def run(*command, cwd, expect=0, **extra_env):
        done = subprocess.run(
            list(map(str, command)), cwd=cwd, env=env | extra_env, capture_output=True, text=True
        )
        assert expect is None or done.returncode == expect, done.stdout[-3000:] + done.stderr[-3000:]
        return done

    return run


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """The folder of a small random model of a real architecture."""
    from soulread.llm.tiny import build_tiny_model

    return cache(lambda architecture="llama": build_tiny_model(tmp_path_factory.mktemp("tiny"), architecture))


@pytest.fixture
def chat_server(monkeypatch):
    """A real model's name, and the URL at which `transformers serve` already answers for it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1," + os.environ.get("no_proxy", ""))
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = address = free.getsockname()
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    command = [Path(sys.executable).with_name("transformers"), "serve", model, "--device", "cpu"]
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen([*command, "--host", host, "--port", str(port)], env=os.environ | quiet) as server:
        try:
            deadline = time.monotonic() + 300
            while not _is_listening(address):
                assert server.poll() is None and time.monotonic() < deadline, "the server did not start"
                time.sleep(0.25)
            yield model, f"http://{host}:{port}/v1"
        finally:
            server.kill()


def _is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(address) == 0


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def offline_page(browser):
    """Open a file, which must ask for nothing else."""

    def open_file(path):
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.set_default_timeout(180_000)  # A busy machine takes long over the report.
        page.goto(path.as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        return page

    return open_file


def pytest_collection_modifyitems(items):
    """The files that run the whole pipeline start first, so that the others run beside them."""
    items.sort(key=lambda item: item.path.name not in ("test_smoke.py", "test_doc_examples.py"))
