"""A stand-in for an OpenAI-compatible server, on the loopback interface."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Endpoint:
    """`answer(request)` gives a chat's text. Each of `faults` answers one request first: (status, headers, body),
    or a function of the handler."""

    def __init__(self, answer=lambda request: "A stand-in's answer.", faults=(), embed=lambda text: [len(text), 1.0]):
        self.answer, self.faults, self.embed = answer, list(faults), embed
        self.requests, self.headers = [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.endpoint = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def reply(self, path, request):
        if path.endswith("/embeddings"):
            data = [{"index": index, "embedding": self.embed(text)} for index, text in enumerate(request["input"])]
            return {"data": data[::-1], "usage": {"total_tokens": len(data)}}
        choice = {"message": {"role": "assistant", "content": self.answer(request)}, "finish_reason": "stop"}
        return {"choices": [choice], "usage": {"total_tokens": 100}}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        endpoint = self.server.endpoint
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        endpoint.requests.append(request)
        endpoint.headers.append(dict(self.headers))
        fault = endpoint.faults.pop(0) if endpoint.faults else None
        with contextlib.suppress(ConnectionError):
            if callable(fault):
                fault(self)
            else:
                self.send(*(fault or (200, {}, json.dumps(endpoint.reply(self.path, request)))))

    def send(self, status, headers, body):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body.encode())}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
