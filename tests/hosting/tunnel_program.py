"""A stand-in for both `cloudflared` and `tailscale`, written from their source. It opens no tunnel.

It is given a folder and the name to go by. The test steers it with files in that folder:
`offline` cuts its connection, `no-consent` keeps Tailscale waiting, and `stubborn` makes it ignore SIGTERM.
Each run writes `run-N`, which holds its process ids and is locked for as long as it lives.
"""

import argparse
import fcntl
import json
import os
import signal
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FOLDER = Path(sys.argv[1])
TAILSCALE_HOST = "laptop.tail1234.ts.example"


def begin_run(port):
    """Returns the run's number and its file, which must be kept open."""
    if (FOLDER / "stubborn").exists():
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    number = len(list(FOLDER.glob("run-*"))) + 1
    file = (FOLDER / "starting").open("w")
    fcntl.flock(file, fcntl.LOCK_EX)
    json.dump({"pid": os.getpid(), "guard": os.getppid(), "port": port, "environment": list(os.environ)}, file)
    file.flush()
    (FOLDER / "starting").rename(FOLDER / f"run-{number}")
    return number, file


def cloudflared(words):
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--no-autoupdate", action="store_true", required=True)
    parser.add_argument("--config", choices=[""], required=True)
    parser.add_argument("--protocol", choices=["auto", "quic", "http2"])
    for option in ("--grace-period", "--loglevel", "--metrics", "--url"):
        parser.add_argument(option, required=True)
    options = parser.parse_args(words)
    number, _file = begin_run(int(options.url.removeprefix("http://127.0.0.1:")))
    print('ERR Request failed error="context canceled" dest=https://old.example/join/a-secret/', file=sys.stderr)

    class Metrics(BaseHTTPRequestHandler):
        def do_GET(self):
            is_cut_off = self.path == "/ready" and (FOLDER / "offline").exists()
            self.send_response(503 if is_cut_off else 200)
            self.end_headers()
            if self.path == "/quicktunnel":
                self.wfile.write(json.dumps({"hostname": f"words-{number}.quick.example"}).encode())

        def log_message(self, *ignored):
            pass

    port = int(options.metrics.removeprefix("127.0.0.1:"))
    HTTPServer(("127.0.0.1", port), Metrics).serve_forever()


def tailscale(words):
    if words == ["status", "--json"]:
        state = "Stopped" if (FOLDER / "offline").exists() else "Running"
        print(json.dumps({"BackendState": state, "Self": {"DNSName": f"{TAILSCALE_HOST}.", "Online": True}}))
        return
    command, port = words
    assert command == "funnel"
    _number, _file = begin_run(int(port))
    if (FOLDER / "no-consent").exists():
        print("\nFunnel is not enabled on your tailnet.\n\n         https://login.example/f/funnel?node=1\n")
    while (FOLDER / "no-consent").exists():
        time.sleep(0.05)
    print(f"Available on the internet:\n\nhttps://{TAILSCALE_HOST}/\n|-- proxy http://127.0.0.1:{port}\n")
    print("Press Ctrl+C to exit.")
    signal.pause()


{"cloudflared": cloudflared, "tailscale": tailscale}[sys.argv[2]](sys.argv[3:])
