"""Run one of verl's programs: kept to this machine, never silent for long, and not outliving its caller."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from soulread.core.errors import SoulreadError
from soulread.core.files import StrPath
from soulread.training.goe_llm.config import VerlConfig
from soulread.training.goe_llm.trainers import verl_rendezvous

REMIND_SECONDS = 60
NO_TELEMETRY = {
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "VLLM_NO_USAGE_STATS": "1",
}
LOOPBACK = {
    "GLOO_SOCKET_IFNAME": "lo",
    "HF_HUB_OFFLINE": "1",
    "NCCL_SOCKET_IFNAME": "lo",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On Linux too, this keeps Ray on 127.0.0.1.
    "VLLM_HOST_IP": "127.0.0.1",
}
# On a busy machine Ray's parts can take longer to start than it allows. The user's own values win.
PATIENCE = {
    "RAY_agent_register_timeout_ms": "300000",
    "RAY_enable_worker_prestart": "0",
    "RAY_prestart_worker_first_driver": "0",
    "RAY_raylet_start_wait_time_s": "300",
    "RAY_worker_register_timeout_seconds": "600",
}
KEPT_FROM_HOME = (".cache", ".local", ".nv", ".triton")
# Its input is a pipe from us, which closes however we end. Ray's workers may leave their process
# group, but they and vLLM's stay in the session.
_GUARD = """
import contextlib, os, psutil, shutil, signal, sys
sys.stdin.read()
for _ in range(2):  # One may have been starting another.
    for pid in psutil.pids():
        with contextlib.suppress(OSError):
            if os.getsid(pid) == int(sys.argv[1]):
                os.kill(pid, signal.SIGKILL)
shutil.rmtree(sys.argv[2], ignore_errors=True)
"""


def one_machine_environment(scratch: Path) -> dict[str, str]:
    """Variables under which Ray, torch and vLLM use 127.0.0.1 alone. They refer to files put in `scratch`."""
    # Without this file in the home folder, Ray asks three cloud metadata services where it is.
    (scratch / "ray_bootstrap_config.yaml").write_text("{}\n")
    for name in KEPT_FROM_HOME:
        if (Path.home() / name).is_dir():
            (scratch / name).symlink_to(Path.home() / name)
    # A copy, since in our own folder verl.py would hide verl.
    (scratch / "modules").mkdir()
    shutil.copy(verl_rendezvous.__file__, scratch / "modules" / "soulread_rendezvous.py")

    def extended(name: str, value: str, separator: str) -> dict[str, str]:
        return {name: separator.join(filter(None, [os.environ.get(name), value]))}

    return (
        LOOPBACK
        | dict.fromkeys(("HOME", verl_rendezvous.FOLDER_VARIABLE), str(scratch))
        | extended("PYTHONPATH", str(scratch / "modules"), os.pathsep)
        | extended("VERL_USE_EXTERNAL_MODULES", "soulread_rendezvous", ",")
    )


def run_verl(config: VerlConfig, module: str, arguments: Sequence[StrPath], state: Callable[[], str]) -> None:
    """`state` says how far the work is. While its answer stays the same, that is repeated every minute."""
    with tempfile.TemporaryDirectory(prefix="verl-", ignore_cleanup_errors=True) as scratch:
        env = PATIENCE | dict(os.environ) | NO_TELEMETRY
        if config.nodes == 1:
            env |= one_machine_environment(Path(scratch))
        command = [config.python, "-m", module, *arguments]
        with subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, start_new_session=True) as process:
            guard = [sys.executable, "-P", "-c", _GUARD, str(process.pid), scratch]
            with subprocess.Popen(guard, stdin=subprocess.PIPE, start_new_session=True):
                status = _wait(process, state)
    if status:
        raise SoulreadError(f"{module} stopped with status {status}; its output is above.")


def _wait(process: subprocess.Popen[bytes], state: Callable[[], str]) -> int:
    last, since = state(), time.monotonic()
    while True:
        try:
            return process.wait(REMIND_SECONDS)
        except subprocess.TimeoutExpired:
            if (now := state()) != last:
                last, since = now, time.monotonic()
            else:
                minutes = (time.monotonic() - since) / 60
                print(f"No news from verl for {minutes:.0f} min: {now}", file=sys.stderr, flush=True)
