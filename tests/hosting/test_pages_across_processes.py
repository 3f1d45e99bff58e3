"""Pages that follow one process, while play goes through two, equal those drawn afresh by a third."""

import json
from contextlib import ExitStack
from pathlib import Path
from threading import Thread

import httpx
import pytest

from tests.improvised import ROLES, Evening, patched
from tests.waiting import eventually

UNCACHED = {"DJANGO_SETTINGS_MODULE": "tests.uncached_settings", "PYTHONPATH": str(Path(__file__).parents[2])}
TYPE = """
from core.live import relay
from core.live.messages import Signal
relay.pass_on("{}", Signal(name="typing", sender="x", readers=["{}"]))
"""


class Page(Thread):
    def __init__(self, browser, address):
        super().__init__(daemon=True)
        self.browser, self.address, self.regions, self.signals = browser, address, {}, []
        self.here = {}
        self.start()

    def run(self):
        try:
            with self.browser.stream("GET", self.address) as reply:
                for data in (json.loads(line[5:]) for line in reply.iter_lines() if line.startswith("data: {")):
                    if "regions" in data:
                        self.regions = patched(self.regions, data["regions"])
                    elif data["name"] == "here":
                        self.here[data["sender"]] = data["values"]["people"].values()
                    else:
                        self.signals.append(data["name"])
        except httpx.TransportError:
            pass  # the test is over


@pytest.mark.parametrize("system", ["alpha", "infinity", "arcana"])
def test_pages_follow_an_evening_that_is_played_through_two_processes(install, system):
    first = install("postgres").start()
    second, judge = (install(DATABASE_URL=first.env["DATABASE_URL"], **env).start() for env in ({}, UNCACHED))
    tokens = {name: first.caller(name).token for name in ROLES}
    callers = [{name: server.caller(token=token) for name, token in tokens.items()} for server in (first, second)]

    def send(name, method, path, body):
        return callers[0][name].request(method, path, json=body)

    evening = Evening(system, send, seed=1)
    sessions = first.sessions()
    with ExitStack() as browsers:
        pages = {}
        for number, (name, role) in enumerate(ROLES.items()):
            browser = httpx.Client(cookies={"alpha_session": sessions[name]}, trust_env=False, timeout=60)
            path = f"/{evening.campaign}live/table_page/?as={role}"
            pages[name] = Page(browsers.enter_context(browser), (first, second)[number % 2].url + path), path
        for _ in range(40):
            evening.random.shuffle(callers)
            evening.step()
            for page, path in pages.values():
                fresh = patched({}, page.browser.get(f"{judge.url}{path}&poll").json()["regions"])
                eventually(lambda page=page, fresh=fresh: page.regions == fresh)

        first.run("shell", "-c", TYPE.format(evening.id, evening.users["mei"]))
        eventually(lambda: pages["mei"][0].signals and pages["gm"][0].signals)
        assert [page.signals for page, _ in pages.values()] == [["typing"], ["typing"], [], []]
        assert all(set().union(*page.here.values()) == set(ROLES) for page, _ in pages.values())
