"""A stand-in for Discord, on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

ADDRESS = "https://discord.com/api/webhooks/123/s3cret"


class StandIn(ThreadingHTTPServer):
    """Answers from `script` while it lasts, and then accepts everything."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.posted = [], [], []
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def lines(self):
        return [line for content in self.posted for line in content.splitlines()]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, headers, answer = self.server.script.pop(0) if self.server.script else (200, {}, {})
        self.server.requests.append((self.path, body))
        self.server.agent = self.headers["User-Agent"]
        self.server.posted += [body["content"]] * (status == 200)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *args):
        pass
