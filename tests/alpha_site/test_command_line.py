"""The installed command, from a wheel, in a folder far from the checkout."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest
from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(folder)
    return folder


@pytest.fixture
def command(installed, tmp_path):
    env = os.environ | {"ALPHA_DATA_DIR": str(tmp_path / "data"), "DATABASE_URL": "", "PYTHONPATH": str(installed)}
    env.pop("DJANGO_SETTINGS_MODULE", None)
    env.pop("ALPHA_SECRET_KEY")
    started = []

    def start(*words):
        program = [sys.executable, "-c", "from alpha_site.cli import main; main()", *words]
        started.append(
            subprocess.Popen(
                program, env=env, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()


def test_a_wheel_serves_pages_static_files_and_translations_and_stops_with_a_stream_open(command):
    server = command("serve", "--port", "0")
    link = next(found[0] for line in server.stdout if (found := re.search(r"http\S+/first-start/\S+", line)))
    with httpx.Client(base_url=link.partition("/first-start")[0], trust_env=False, timeout=20) as client:
        assert "歡迎使用" in client.get(link, headers={"Accept-Language": "zh-TW"}).text
        assert "欢迎使用" in client.get(link, headers={"Accept-Language": "zh-CN"}).text
        assert client.get("/static/js/main.js").status_code == 200
        assert "Another server is already using" in command("serve", "--port", "0").communicate()[0]

        client.headers["Authorization"] = f"Bearer {command('token', 'gm', '--create').communicate()[0].split()[-1]}"
        sign_in = command("login-link", "gm", "--address", str(client.base_url)).communicate()[0].strip()
        assert "Welcome back, gm" in client.get(sign_in).text
        demo = client.post("/api/v1/campaigns/", json={"system": "alpha", "demo": True}).json()
        with client.stream("GET", f"/api/v1/campaigns/{demo['id']}/events/") as stream:
            lines = stream.iter_lines()
            assert next(lines) == f"id: {demo['revision']}"
            server.terminate()
            assert not any(line.startswith("id:") for line in lines)
        assert server.wait(timeout=20) in (0, -15)


def test_a_token_for_nobody_names_the_cause(command):
    process = command("token", "nobody")
    assert "no account called 'nobody'" in process.communicate()[0]
    assert process.returncode == 1
