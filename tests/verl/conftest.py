"""verl's environment, the plug-ins that run it on a CPU, and a network that has only loopback."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path

import psutil
import pytest

from soulread.core.params import template_root
from soulread.training.goe_llm.trainers.verl_process import NO_TELEMETRY, one_machine_environment


class Network:
    """A network namespace. Nothing in it can reach another host, and the kernel counts each attempt."""

    def __init__(self, pid):
        self._proc = Path(f"/proc/{pid}")
        self._holder = pid
        self.enter = ["nsenter", f"--target={pid}", "--user", "--net", "--preserve-credentials"]
        # A proxy on this machine would hide where a request was meant to go.
        unwanted = ("PYTHONDONTWRITEBYTECODE", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
        self.env = {key: value for key, value in os.environ.items() if key.upper() not in unwanted}
        self.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{self.env['PATH']}"

    def start(self, *command, env=None, **options):
        """A Popen inside the namespace. `env` is added to the environment."""
        return subprocess.Popen([*self.enter, *map(str, command)], env=self.env | (env or {}), **options)

    def run(self, *command, cwd, expect=0, **env):
        """As the `shell` fixture, inside the namespace."""
        command = [*self.enter, *map(str, command)]
        done = subprocess.run(command, cwd=cwd, env=self.env | env, capture_output=True, text=True)
        assert expect is None or done.returncode == expect, done.stdout[-3000:] + done.stderr[-3000:]
        return done

    def unroutable(self):
        """How many connections and datagrams, DNS queries included, found no route so far."""
        names, values = (line.split() for line in (self._proc / "net/snmp").read_text().splitlines()[:2])
        count = int(values[names.index("OutNoRoutes")])
        with suppress(FileNotFoundError):  # The kernel may lack IPv6.
            words = (self._proc / "net/snmp6").read_text().split()
            count += int(words[words.index("Ip6OutNoRoutes") + 1])
        return count

    def listening(self):
        """The addresses at which TCP servers listen now, as (host, port)."""
        found = set()
        for table in (self._proc / "net").glob("tcp*"):
            for _, local, _, state, *_ in map(str.split, table.read_text().splitlines()[1:]):
                if state == "0A":
                    host, port = local.split(":")
                    words = (int(host[start : start + 8], 16) for start in range(0, len(host), 8))
                    address = ip_address(b"".join(word.to_bytes(4, sys.byteorder) for word in words))
                    found.add((getattr(address, "ipv4_mapped", None) or address, int(port, 16)))
        return found

    def processes(self):
        """Those that live in the namespace."""
        ours, found = (self._proc / "ns/net").readlink(), []
        for process in psutil.process_iter():
            with suppress(OSError):
                if process.pid != self._holder and Path(f"/proc/{process.pid}/ns/net").readlink() == ours:
                    found.append(process)
        return found


@contextmanager
def _network(setup):
    if missing := [name for name in ("unshare", "nsenter", "ip") if not shutil.which(name)]:
        pytest.skip(f"Ray and vLLM are tested only in a network namespace, which needs {missing[0]}")
    command = ["unshare", "--map-root-user", "--net", "sh", "-ec", f"{setup}; echo ready; exec cat"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as holder:
        if holder.stdout.readline() != "ready\n":
            pytest.skip(f"Ray and vLLM are tested only in a network namespace: {holder.stderr.read()}")
        network = Network(holder.pid)
        try:
            yield network
        finally:
            for process in network.processes():
                with suppress(psutil.NoSuchProcess):
                    process.kill()


@pytest.fixture(scope="module")
def loopback():
    """A network with 127.0.0.1 alone. What still runs in it at the end is killed."""
    with _network("ip link set lo up") as network:
        yield network


@pytest.fixture
def no_network():
    """A network in which even 127.0.0.1 has no route."""
    with _network("true") as network:
        yield network


@pytest.fixture(scope="session")
def verl_python():
    if not (python := template_root() / ".venv-verl/bin/python").exists():
        pytest.skip("run by `make test-verl`")
    return python


@pytest.fixture(scope="session")
def vllm_on_cpu(tmp_path_factory):
    """The variables with which vLLM runs on a CPU."""
    return {
        "PYTHONPATH": str(Path(__file__).with_name("cpu")),
        "OMP_NUM_THREADS": "1",
        "TORCHDYNAMO_DISABLE": "1",
        "VLLM_CACHE_ROOT": str(tmp_path_factory.mktemp("vllm")),
        "VLLM_CPU_KVCACHE_SPACE": "1",
        "VLLM_CPU_OMP_THREADS_BIND": "nobind",
        "VLLM_ENABLE_V1_MULTIPROCESSING": "0",
        "VLLM_USE_V2_MODEL_RUNNER": "0",
    }


@pytest.fixture(scope="session")
def serve_vllm(verl_python, vllm_on_cpu, tmp_path_factory):
    """Start vLLM's server in a network, on 127.0.0.1. The caller waits for the port to be listening."""

    def start(network, model, port, *arguments, **options):
        command = [verl_python, "-m", "vllm.entrypoints.openai.api_server", "--model", model]
        command += ["--host", "127.0.0.1", "--port", port, "--dtype", "float32", "--enforce-eager"]
        command += ["--max-model-len", 512, "--max-num-batched-tokens", 512, "--max-num-seqs", 32]
        command += ["-cc", '{"custom_ops":["none"]}', *arguments]
        home = tmp_path_factory.mktemp("home")
        env = NO_TELEMETRY | one_machine_environment(home) | vllm_on_cpu
        env["PYTHONPATH"] += f"{os.pathsep}{home / 'modules'}"
        return network.start(*command, env=env, **options)

    return start
