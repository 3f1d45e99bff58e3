"""A stand-in for Discord, on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

ADDRESS = "https://discord.com/api/webhooks/123/s3cret"


class StandIn(ThreadingHTTPServer):
    """Answers from `script` while it lasts, and then accepts everything."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.posted = [], [], []
        self.channel = {}
        """The text of each message that stands in the channel, by its id."""
        self.hanging = {}
        """A request to one of these paths is not answered until the path's event is set."""
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def hang(self, path):
        return self.hanging.setdefault(path, Event())

    @property
    def lines(self):
        return [line for content in self.posted for line in content.splitlines()]


class Handler(BaseHTTPRequestHandler):
    def answer(self, act):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        if release := self.server.hanging.get(self.path):
            release.wait()
        status, headers, answer = self.server.script.pop(0) if self.server.script else (200, {}, {})
        self.server.requests.append((self.path, body))
        self.server.agent = self.headers["User-Agent"]
        if status == 200:
            status, answer = act(body)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def add(self, body):
        message = str(len(self.server.requests))
        self.server.posted.append(body["content"])
        self.server.channel[message] = body["content"]
        return 200, {"id": message}

    def change(self, body):
        message = self.path.partition("/messages/")[2].partition("?")[0]
        if message not in self.server.channel:
            return 404, {"code": 10008}
        if body:
            self.server.channel[message] = body["content"]
        else:
            del self.server.channel[message]
        return 200, {"id": message}

    def do_POST(self):
        self.answer(self.add)

    def do_PATCH(self):
        self.answer(self.change)

    def do_DELETE(self):
        self.answer(self.change)

    def log_message(self, *args):
        pass
