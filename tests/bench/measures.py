"""Each function prints its figures beside their targets."""

import asyncio
import os
import shutil
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter

import httpx
from django.db import connection
from playwright.sync_api import sync_playwright

from tests.bench.figures import report, status
from tests.bench.tables import Fight, people, stored_bytes
from tests.bench.wire import LANGUAGE, Line, Stream, cookie, delivery
from tests.cast import STATS

SAMPLES = 200
TABLES = 200
INTERVAL = 10
PATIENCE = 60
"""A delivery that takes longer than this counts as lost. One that is merely late shows in the percentiles."""


def p95(samples):
    return quantiles(samples, n=20)[-1]


def processor_seconds(server):
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def connections(server):
    if connection.vendor == "sqlite":
        return sum(each.resolve().suffix == ".sqlite3-wal" for each in Path(f"/proc/{server.process.pid}/fd").iterdir())
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()")
        return cursor.fetchone()[0]


def start(server):
    with httpx.Client(trust_env=False) as client:
        for what, most in (("First start ever, to the first page", None), ("Start to the first page", 2)):
            server.kill()
            began = perf_counter()
            client.get(f"{server.start().url}/sign-in/").raise_for_status()
            report(what, perf_counter() - began, "s", most)
    report("Idle memory", status(server, "VmRSS") / 1024, "MB", 100)


async def timed(awaitable):
    began = perf_counter()
    await awaitable
    return perf_counter() - began


async def at_the_server(server):
    """The three tables take turns, so that a slow moment of the machine falls on all alike."""
    tables, line = {"usual": Fight(), "crowded": Fight(120), "old": Fight()}, await Line.to(server)
    for table in tables.values():
        table.fill_log()
    tables["old"].age(100_000, 500)
    line, samples = await Line.to(server), {}
    streams = {name: [await Stream.of(server, table, each) for each in people()[:6]] for name, table in tables.items()}
    bare = people()[0].post("campaigns/", name="x", system="alpha")["id"]
    for _ in range(SAMPLES):
        samples.setdefault("bare", []).append(
            await timed(line.api(people()[0], "PATCH", f"campaigns/{bare}/", {"name": "x"}))
        )
        for name, table in tables.items():
            samples.setdefault((name, "command"), []).append(await delivery(line, table, streams[name]))
            samples.setdefault((name, "table"), []).append(await timed(line.page(table.gm, f"{table.campaign}table/")))
            samples.setdefault((name, "sheet"), []).append(await timed(line.page(table.players[0], table.sheet)))
    ms = {key: 1000 * median(each) for key, each in samples.items()}
    report("A bare authenticated write, median", ms["bare"], "ms")
    names = {"table": "The table page", "sheet": "The sheet", "command": "A command with its renders for six viewers"}
    for key, what in names.items():
        report(f"{what}, median", ms["usual", key], "ms", 30)
        report("  p95", 1000 * p95(samples["usual", key]), "ms")
        if key != "sheet":
            report("  with 120 combatants", ms["crowded", key] / ms["usual", key], "×", 10)
            report("  with 100,000 entries and 500 characters", ms["old", key] / ms["usual", key], "×", 1.2)
    before = stored_bytes()
    for _ in range(SAMPLES):
        await delivery(line, tables["usual"], streams["usual"])
    report("Stored for each attack", (stored_bytes() - before) / SAMPLES, "B")
    for stream in (each for table in streams.values() for each in table):
        stream.close()


def forecast(server):
    gm = server.caller(token=people()[0].token)
    for system, sheet, foe in (
        ("alpha", {"stats": STATS, "weapons": [{"name": "軍刀", "damage": "1d8+2"}]}, "bandit"),
        ("infinity", {"attributes": {"strength": 3, "stamina": 3}, "skills": {"brawl": 3}}, "shambler"),
    ):
        campaign = gm.send_json("campaigns/", name="x", system=system)["id"]
        for _ in range(4):
            gm.send_json("characters/", campaign=campaign, name="x", sheet=sheet)
        fight = f"encounters/{gm.send_json('encounters/', campaign=campaign, name='x', with_party=True)['id']}/"
        gm.send_json(f"{fight}commands/", type="add_foes", foe=foe, count=4)
        began = perf_counter()
        gm.send_json(f"{fight}forecast/", fights=1000, seed=1)
        report(f"A forecast of 1,000 fights, four against four ({system})", perf_counter() - began, "s", 3)


WATCH = """const now = () => performance.timeOrigin + performance.now();
addEventListener("click", () => (window.clicked = now()), true);
document.addEventListener("morphed", () => (window.changed = now()));"""


def open_page(chromium, server, table, person):
    width = 1440 if person is table.gm else 390
    context = chromium.new_context(locale="zh-TW", viewport={"width": width, "height": 800})
    context.add_cookies([{"name": "alpha_session", "value": person.browser.session.session_key, "url": server.url}])
    context.add_init_script(WATCH)
    page = context.new_page()
    page.goto(f"{server.url}/{table.campaign}table/")
    return page


def clicks(server, table, gm, players):
    """Milliseconds from each press of the next step's button until the last of these pages has changed."""
    api = server.caller(token=table.gm.token)
    for _ in range(SAMPLES // 2):
        if table.gm.get(table.fight)["phase"] == "stance":
            api.send_json(f"{table.fight}commands/", type="queue_stance", characters=table.order, stance="steady")
        gm.wait_for_timeout(400)
        gm.evaluate("document.querySelector('.next').click()")
        gm.wait_for_timeout(500)
        took = [page.evaluate("window.changed") - gm.evaluate("window.clicked") for page in players]
        assert min(took) > 0, "a page did not change"
        yield max(took)


def browsers(server):
    table = Fight()
    table.fill_log()
    with sync_playwright() as playwright, httpx.Client(trust_env=False) as client, ExitStack() as streams:
        quiet = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        gm, *players = (open_page(chromium, server, table, person) for person in people())
        samples = list(clicks(server, table, gm, players))
        report("The GM's click to the slowest of six browsers, median", median(samples), "ms")
        report("  p95", p95(samples), "ms", 70)
        # The server does the same work, but five of the pages no longer take the cores from it.
        for person, page in zip(table.players[1:], players[1:], strict=True):
            page.close()
            headers = dict(line.split(": ") for line in (LANGUAGE, cookie(person)))
            stream = client.stream("GET", f"{server.url}/{table.campaign}live/table_page/?as=player", headers=headers)
            streams.enter_context(stream).raise_for_status()
        samples = list(clicks(server, table, gm, players[:1]))
        report("  with one browser and five bare streams, median", median(samples), "ms")
        report("  p95", p95(samples), "ms")


async def crowd(server):
    tables = [Fight() for _ in range(TABLES)]
    for table in tables:
        table.fill_log()
    server.kill()
    server.start()
    streams, samples, lost = {}, [], []
    for table in tables:
        streams[table] = [await Stream.of(server, table, each) for each in people()[:6]]
        if len(streams) == TABLES // 10:
            few = status(server, "Threads"), connections(server)

    async def play(table):
        line, began = await Line.to(server), perf_counter() + table.random.uniform(0, INTERVAL)
        for number in range(6):
            await asyncio.sleep(began + number * INTERVAL - perf_counter())
            try:
                samples.append(await asyncio.wait_for(delivery(line, table, streams[table]), PATIENCE))
            except TimeoutError:
                lost.append(table)
                return

    before = processor_seconds(server)
    await asyncio.gather(*map(play, tables))
    report(f"{TABLES} tables of six streams: delivery, median", 1000 * median(samples), "ms")
    report("  p95", 1000 * p95(samples), "ms", 250)
    report(f"  lost, of {len(samples) + len(lost)} commands", len(lost), "", 0)
    report("  the server's processor time for each", 1000 * (processor_seconds(server) - before) / len(samples), "ms")
    report("  peak memory", status(server, "VmHWM") / 1024, "MB", 200)
    print(f"  threads and database connections: {few} with a tenth of the streams open and idle,")
    print(f"  {status(server, 'Threads'), connections(server)} with all of them in play")
