from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.browser.acts import logged


@pytest.fixture
def buffering_proxy(site):
    """Passes nothing on until it has the whole reply, as some tunnels do."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            behind = HTTPConnection(site.removeprefix("http://"), timeout=8)
            with suppress(OSError):
                behind.request("GET", self.path, headers=dict(self.headers))
                reply = behind.getresponse()
                body = reply.read()
                self.send_response(reply.status)
                for name, value in reply.getheaders():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)
            behind.close()

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{proxy.server_port}"
        proxy.shutdown()


def test_behind_a_proxy_that_buffers_streams_a_page_follows_by_polling(live_cast, buffering_proxy, visit):
    page = visit(f"{buffering_proxy}/{live_cast.campaign}table/", live_cast.mei, phone=True)
    live_cast.gm.do(live_cast.campaign, "say", text="still here")
    logged(page, "still here")
