"""From the GM's click to six players' browsers, in this checkout and in a released commit, taking turns."""

import io
import os
import shutil
import subprocess
import tarfile
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.bench.figures import p95, report
from tests.bench.tables import HUNTER
from tests.servers import Installation

RELEASE = "25b7175"
SAMPLES = 100
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
WATCH = """const now = () => performance.timeOrigin + performance.now();
addEventListener("click", () => (window.clicked = now()), true);
document.addEventListener("morphed", () => (window.changed = now()));"""


class Table:
    """A fight of twelve with a full log, laid through the API, since the two servers are different programs."""

    def __init__(self, server, chromium):
        names = ["gm", *(f"player{number}" for number in range(6))]
        self.api, *players = map(server.caller, names)
        campaign = self.api.send_json("campaigns/", name="篝火之夜", system="alpha")["id"]
        code = self.api.send_json(f"campaigns/{campaign}/invites/")["code"]
        for number, player in enumerate(players):
            player.send_json(f"invites/{code}/accept/")
            player.send_json("characters/", campaign=campaign, name=f"獵人{number}", sheet=HUNTER)
        fight = self.api.send_json("encounters/", campaign=campaign, name="夜襲", with_party=True)["id"]
        self.fight = f"encounters/{fight}/"
        self.send("add_foes", foe="hound", count=6)
        self.send("start")
        self.order = self.api.read(self.fight)["order"]
        self.send("queue_stance", characters=self.order, stance="steady")
        for _ in range(30):
            self.send("attack", character=self.order[0], target=self.order[1], faces=[1, 1, 1], force=True)
        sessions, address = server.sessions(), f"{server.url}/campaigns/{campaign}/table/"
        self.gm, *self.players = (self._open(chromium, address, name, sessions[name]) for name in names)
        self.samples = []

    def send(self, type, **fields):
        self.api.send_json(f"{self.fight}commands/", type=type, **fields)

    @staticmethod
    def _open(chromium, address, name, session):
        viewport = {"width": 1440 if name == "gm" else 390, "height": 800}
        context = chromium.new_context(locale="zh-TW", viewport=viewport)
        context.add_cookies([{"name": "alpha_session", "value": session, "url": address.partition("/campaigns")[0]}])
        context.add_init_script(WATCH)
        page = context.new_page()
        page.goto(address)
        return page

    def click(self):
        """Notes the milliseconds from a press of the next step's button until the last player's page has changed."""
        if self.api.read(self.fight)["phase"] == "stance":
            self.send("queue_stance", characters=self.order, stance="steady")
        self.gm.wait_for_timeout(400)
        self.gm.evaluate("document.querySelector('.next').click()")
        self.gm.wait_for_timeout(600)
        took = [page.evaluate("window.changed") - self.gm.evaluate("window.clicked") for page in self.players]
        assert min(took) > 0, "a page did not change"
        self.samples.append(max(took))


def browsers(_):
    commit = os.environ.get("RELEASE", RELEASE)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        source = subprocess.run(["git", "archive", commit], check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(source)) as archive:
            archive.extractall(Path(folder, "source"), filter="data")
        servers = Installation(f"{folder}/now"), Installation(f"{folder}/then", PYTHONPATH=f"{folder}/source")
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        try:
            now, then = (Table(server.start(), chromium) for server in servers)
            for _ in range(SAMPLES):
                now.click()
                then.click()
        finally:
            for server in servers:
                server.kill()
    for what, table in (("The GM's click to the slowest of six browsers", now), (f"The same in {commit}", then)):
        report(f"{what}, median", median(table.samples), "ms")
        report("  p95", p95(table.samples), "ms")
    report("  this median as a share of that", median(now.samples) / median(then.samples), "×", 0.7)
