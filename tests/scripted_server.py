"""A chat server on 127.0.0.1 that a test scripts."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(request)
        response = self.server.respond(request)
        status, body = response if isinstance(response, tuple) else (200, response)
        with suppress(ConnectionError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write((body if isinstance(body, str) else json.dumps(body)).encode())

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def scripted_server(monkeypatch, cache):
    """Answers with `server.respond(request)`, a body or a status and a body, and keeps `server.asked`."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("SOULREAD_API_KEY", raising=False)
    with _Server(("127.0.0.1", 0), _Handler) as server:
        server.url, server.asked = f"http://127.0.0.1:{server.server_port}/v1", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def says(content, finish_reason="stop", logprobs=None, **message):
    message = {"role": "assistant", "content": content, **message}
    return {
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason, "logprobs": logprobs}]
    }
