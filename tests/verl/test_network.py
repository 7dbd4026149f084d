"""The namespace sees what the tests of Ray and vLLM rely on it to see."""

import subprocess
import sys

import pytest

LISTEN = "import socket; s = socket.create_server(({!r}, 5000)); print(flush=True); input()"


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_connection_without_a_route_is_counted(no_network, tmp_path, kind):
    assert no_network.unroutable() == 0
    connect = f"import socket; socket.socket(type=socket.{kind}).connect(('127.0.0.1', 5000))"
    assert "unreachable" in no_network.run(sys.executable, "-c", connect, cwd=tmp_path, expect=1).stderr
    assert no_network.unroutable() > 0


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0"])
def test_a_server_and_its_address_are_seen(loopback, host):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with loopback.start(sys.executable, "-c", LISTEN.format(host), **pipes) as server:
        server.stdout.readline()
        assert [(str(address), port) for address, port in loopback.listening()] == [(host, 5000)]
        assert [process.pid for process in loopback.processes()] == [server.pid]
        server.kill()
    assert loopback.unroutable() == 0
