"""A stand-in for a browser's push service on loopback, after RFC 8030, and the browsers that subscribe to it."""

import json
import os
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import http_ece
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def base64url(content):
    return urlsafe_b64encode(content).decode().rstrip("=")


def from_base64url(text):
    return urlsafe_b64decode(text + "==")


class Subscriber:
    """One browser's subscription. It decrypts with another library than the one that the server encrypts with."""

    def __init__(self, endpoint):
        self.private_key = ec.generate_private_key(ec.SECP256R1())
        self.secret = os.urandom(16)
        public_key = self.private_key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": base64url(public_key), "auth": base64url(self.secret)}
        self.subscription = {"endpoint": endpoint, "expirationTime": None, "keys": keys}
        self.requests = []
        self.status = 201
        """With None, the service hangs up without an answer."""
        self.answering = Event()
        """The service holds its answers while this is clear."""
        self.answering.set()

    @property
    def notifications(self):
        keys = {"private_key": self.private_key, "auth_secret": self.secret}
        return [json.loads(http_ece.decrypt(content, **keys)) for _headers, content in self.requests]

    @property
    def texts(self):
        return [notification["body"] for notification in self.notifications]


class PushService(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.subscribers = {}
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def subscriber(self):
        path = f"/push/{len(self.subscribers)}"
        self.subscribers[path] = Subscriber(self.origin + path)
        return self.subscribers[path]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        subscriber = self.server.subscribers[self.path]
        subscriber.requests.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        subscriber.answering.wait()
        if subscriber.status is None:
            return
        is_well_formed = self.headers["TTL"] and len(self.headers.get("Topic", "")) <= 32
        self.send_response(subscriber.status if is_well_formed else 400)
        # Only a redirect gives this a meaning.
        self.send_header("Location", self.path)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *args):
        pass
