"""A real nginx on loopback, which runs the example in the docs."""

import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.servers import free_port
from tests.waiting import eventually

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
EXAMPLE = Path(__file__).parents[1] / "docs/examples/nginx.conf"
CERTIFICATE = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=127.0.0.1"
# It holds replies back whatever the server asks for, as some tunnels do.
CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    proxy_buffering on;
    proxy_ignore_headers X-Accel-Buffering;
    include site.conf;
}
"""


def _is_up(process, port):
    assert process.poll() is None, "nginx has stopped"
    with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def nginx(site, folder):
    """Gives the HTTPS address at which it serves the site."""
    port, example = free_port(), EXAMPLE.read_text()
    changes = {
        "listen 80": "listen unix:http",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/letsencrypt/live/table.example.org": str(folder),
        "http://127.0.0.1:8000": site,
    }
    for old, new in changes.items():
        assert old in example
        example = example.replace(old, new)
    (folder / "site.conf").write_text(example)
    (folder / "nginx.conf").write_text(CONFIGURATION)
    files = ["-keyout", "privkey.pem", "-out", "fullchain.pem"]
    subprocess.run(["openssl", *CERTIFICATE.split(), *files], cwd=folder, check=True, capture_output=True)

    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr"], cwd=folder) as process:
        try:
            eventually(lambda: _is_up(process, port))
            yield f"https://127.0.0.1:{port}"
        finally:
            process.kill()
