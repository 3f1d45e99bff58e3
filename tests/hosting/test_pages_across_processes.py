"""Pages that follow one process, while play goes through two, equal those drawn afresh by a third."""

from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread

import httpx
import pytest

from tests.hosting.conftest import Game
from tests.improvised import ROLES, Evening, patched
from tests.sockets import page_socket
from tests.waiting import eventually

UNCACHED = {"DJANGO_SETTINGS_MODULE": "tests.uncached_settings", "PYTHONPATH": str(Path(__file__).parents[2])}
TYPE = """
from core.live import relay
from core.live.messages import Signal
relay.pass_on("{}", Signal(name="typing", sender="x", readers=["{}"]))
"""
WATCH = """
import threading, time
from core.live import looking, relay
threading.Thread(target=relay.listen, args=[threading.Event()]).start()
last = None
while True:
    count = len(looking.users("{}"))
    if count != last:
        with open("{}", "a") as seen:
            print(count, file=seen)
    last = count
    time.sleep(0.02)
"""


class Page(Thread):
    def __init__(self, socket):
        super().__init__(daemon=True)
        self.socket, self.regions, self.signals, self.here = socket, {}, [], {}
        self.start()

    def run(self):
        # The error comes when the test is over, and closes the socket.
        with suppress(OSError):
            for message in self.socket:
                signal = message.get("signal")
                if "regions" in message:
                    self.regions = patched(self.regions, message["regions"])
                elif signal and signal["name"] == "here":
                    self.here[signal["sender"]] = signal["values"]["people"].values()
                elif signal:
                    self.signals.append(signal["name"])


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
        pages, browser = {}, browsers.enter_context(httpx.Client(trust_env=False, timeout=60))
        for number, (name, role) in enumerate(ROLES.items()):
            path = f"/{evening.campaign}live/table_page/?as={role}"
            socket = page_socket((first, second)[number % 2].url, path, sessions[name], timeout=60)
            pages[name] = Page(browsers.enter_context(socket)), path
        for _ in range(40):
            evening.random.shuffle(callers)
            evening.step()
            for name, (page, path) in pages.items():
                browser.cookies = {"alpha_session": sessions[name]}
                fresh = patched({}, browser.get(f"{judge.url}{path}&poll").json()["regions"])
                eventually(lambda page=page, fresh=fresh: page.regions == fresh)

        first.run("shell", "-c", TYPE.format(evening.id, evening.users["mei"]))
        eventually(lambda: pages["mei"][0].signals and pages["gm"][0].signals)
        assert [page.signals for page, _ in pages.values()] == [["typing"], ["typing"], [], []]
        assert all(set().union(*page.here.values()) == set(ROLES) for page, _ in pages.values())


def test_a_process_knows_who_is_looking_through_another(install, tmp_path):
    first = install("postgres").start()
    game, session = Game.on(first), first.sessions()["gm"]
    campaign, seen = game.campaign.split("/")[1], tmp_path / "seen"
    seen.touch()
    second = install(DATABASE_URL=first.env["DATABASE_URL"])
    second.process = second.launch(["shell", "-c", WATCH.format(campaign, seen)])

    def counts():
        return seen.read_text().split()

    eventually(lambda: counts() == ["0"])
    with page_socket(first.url, f"{game.campaign}live/table_page/?as=gm", session) as socket:
        Page(socket)
        eventually(lambda: counts() == ["0", "1"])
        socket.wish("hidden=1")
        eventually(lambda: counts() == ["0", "1", "0"])
        socket.wish("hidden=")
        eventually(lambda: counts() == ["0", "1", "0", "1"])
    eventually(lambda: counts() == ["0", "1", "0", "1", "0"])
