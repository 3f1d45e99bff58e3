"""A page's WebSocket, opened as a browser opens it."""

import json
from contextlib import contextmanager

import websocket


class PageSocket:
    """Iterating gives the messages, until the server closes the socket."""

    def __init__(self, connection):
        self.connection = connection

    def __iter__(self):
        return self

    def __next__(self):
        try:
            text = self.connection.recv()
        except (websocket.WebSocketConnectionClosedException, ConnectionError):
            raise StopIteration from None
        if not text:
            raise StopIteration
        return json.loads(text)

    def wish(self, query):
        self.connection.send(query)


@contextmanager
def page_socket(site, path, session, timeout=30, **options):
    """Unless `origin` says otherwise, it comes from the site's own page."""
    address = f"{site.replace('http', 'ws', 1)}/{path.lstrip('/')}"
    cookie = f"alpha_session={session}"
    connection = websocket.create_connection(
        address, timeout, cookie=cookie, http_no_proxy=["*"], skip_utf8_validation=True, **options
    )
    try:
        yield PageSocket(connection)
    finally:
        connection.abort()
        connection.shutdown()
