"""Real servers in processes of their own, for the fault tests and the benchmark."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.waiting import eventually

INITDB = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
PROGRAM = str(Path(sys.executable).with_name("alpha-table"))
# These clients never speak TLS, and loading the certificates is slow.
PLAIN_HTTP = {"trust_env": False, "verify": False}
SIGN_IN = """
from accounts.models import User
from django.test import Client
for user in User.objects.all():
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    print(user.username, client.session.session_key)
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Installation:
    def __init__(self, folder, **env):
        self.folder, self.port, self.process = Path(folder), free_port(), None
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder.mkdir(exist_ok=True)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO_", "ALPHA_"))}
        usual = {"DATABASE_URL": "", "ALPHA_API_RATE": "off", "ALPHA_DISCORD_ORIGIN": "http://"}
        self.env = inherited | usual | {"ALPHA_DATA_DIR": str(self.folder / "data")} | env

    def run(self, *words):
        return subprocess.run(
            [PROGRAM, *map(str, words)], env=self.env, cwd=self.folder, capture_output=True, text=True
        )

    def launch(self, words):
        with (self.folder / "log").open("ab") as log:
            return subprocess.Popen([PROGRAM, *words], env=self.env, stdout=log, stderr=log, start_new_session=True)

    def start(self, *flags):
        self.process = self.launch(["serve", "--port", str(self.port), *flags])
        with httpx.Client(**PLAIN_HTTP) as client:
            eventually(lambda: self._is_up(client), 60)
        return self

    def _is_up(self, client):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return client.get(f"{self.url}/healthz").status_code == 200

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None

    def sessions(self):
        """Signs everyone in, and gives their session keys by user name."""
        return dict(line.split() for line in self.run("shell", "-v", "0", "-c", SIGN_IN).stdout.splitlines())

    def caller(self, name="gm", token=None):
        return Caller(self.url, token or self.run("token", name, "--create").stdout.split()[-1])


class Caller(httpx.Client):
    def __init__(self, url, token):
        self.token = token
        headers = {"Authorization": f"Bearer {token}"}
        super().__init__(base_url=f"{url}/api/v1/", headers=headers, timeout=60, **PLAIN_HTTP)

    def read(self, path):
        return self.get(path).raise_for_status().json()

    def send_json(self, path, **body):
        return self.post(path, json=body).raise_for_status().json()

    @contextmanager
    def revisions(self, campaign):
        with self.stream("GET", f"{campaign}events/") as reply:
            lines = reply.raise_for_status().iter_lines()
            yield (json.loads(line[5:])["revision"] for line in lines if line.startswith("data: {"))


class Postgres:
    """A cluster that can be restarted without disturbing any other test."""

    def __init__(self, fsync=True):
        self.fsync = fsync
        self.folder, self.port, self.databases = Path(tempfile.mkdtemp(dir="/tmp")), free_port(), 0
        if os.geteuid() == 0:
            shutil.chown(self.folder, "postgres")
        self._run(
            "initdb", "--username", "alpha", "--auth", "trust", "--encoding", "UTF8", "--locale", "C", "--no-sync"
        )
        self.control("start")

    def _run(self, program, *words):
        # PostgreSQL refuses to run as root.
        user = "postgres" if os.geteuid() == 0 else None
        env = os.environ | {"PGDATA": str(self.folder / "data")}
        command = [Path(INITDB).with_name(program), *words]
        subprocess.run(command, env=env, cwd="/", user=user, check=True, stdout=subprocess.DEVNULL)

    def control(self, action):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1 -c fsync={self.fsync}"
        self._run("pg_ctl", action, "--wait", "--mode", "immediate", "--log", self.folder / "log", "--options", options)

    def new_database(self, template="template1"):
        self.databases += 1
        address = ["-h", "127.0.0.1", "-p", str(self.port), "-U", "alpha"]
        self._run("createdb", *address, "--template", template, f"table{self.databases}")
        return f"postgres://alpha@127.0.0.1:{self.port}/table{self.databases}"

    def remove(self):
        self.control("stop")
        shutil.rmtree(self.folder)
