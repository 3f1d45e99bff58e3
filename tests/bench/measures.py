"""Each function prints its figures beside their targets."""

from statistics import median
from time import perf_counter

import httpx

from tests.bench.figures import p95, report, status
from tests.bench.tables import HUNTER, Dungeon, Expedition, Fight, Film, people, stored_bytes
from tests.bench.wire import Line, Stream, delivery
from tests.cast import STATS, Person

SAMPLES = 200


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


async def talk(server):
    """A line and an attack take turns, at a new table and at an old one."""
    tables = {"usual": Fight(), "old": Fight()}
    tables["usual"].fill_log()
    tables["old"].age(100_000, 500, in_talk=True)
    line, samples = await Line.to(server), {}
    streams = {name: [await Stream.of(server, table, each) for each in people()[:6]] for name, table in tables.items()}
    for number in range(SAMPLES // 2):
        for name, table in tables.items():
            speaker = table.players[number % len(table.players)]
            for kind, who in (("line", speaker), ("attack", None)):
                samples.setdefault((name, kind), []).append(await delivery(line, table, streams[name], who))
    ms = {key: 1000 * median(each) for key, each in samples.items()}
    report("A line of talk with its renders for six viewers, median", ms["usual", "line"], "ms")
    report("  as a share of an attack's time", ms["usual", "line"] / ms["usual", "attack"], "×", 1)
    report("  with 100,000 lines and 500 characters", ms["old", "line"] / ms["usual", "line"], "×", 1.2)
    for stream in (each for table in streams.values() for each in table):
        stream.close()


async def board(server):
    """A move on each board and an attack without one take turns. The turns between are passed through this process."""
    tables = {"attack": Fight(), "usual": Fight(), "large": Fight()}
    tables["usual"].lay_board(60, 500)
    tables["large"].lay_board(190, 5000)
    line, samples = await Line.to(server), {name: [] for name in tables}
    streams = {name: [await Stream.of(server, table, each) for each in people()[:6]] for name, table in tables.items()}
    for number in range(SAMPLES // 2):
        for name, table in tables.items():
            command = table.attack() if name == "attack" else table.move()
            # The server has not heard of those turns, and any command brings its pages up to date.
            await delivery(line, table, streams[name], command={"type": "set_scene", "scene": str(number)})
            samples[name].append(await delivery(line, table, streams[name], command=command))
    ms = {key: 1000 * median(each) for key, each in samples.items()}
    report("A move on 60 × 60 cells with 500 walls, with its renders for six viewers, median", ms["usual"], "ms")
    report("  p95", 1000 * p95(samples["usual"]), "ms")
    report("  as a share of an attack's time without a board", ms["usual"] / ms["attack"], "×", 3)
    report("  on 190 × 190 cells with 5,000 walls", ms["large"] / ms["usual"], "×", 10)
    for stream in (each for table in streams.values() for each in table):
        stream.close()


async def walk(server):
    """A walk on each map and an attack without one take turns. No cell is walked twice, so no view is in a cache."""
    tables = {"attack": Fight(), "usual": Dungeon(60, 500), "large": Dungeon(190, 5000)}
    line, samples = await Line.to(server), {name: [] for name in tables}
    streams = {name: [await Stream.of(server, table, each) for each in people()[:6]] for name, table in tables.items()}
    for number in range(len(tables["usual"].walks)):
        for name, table in tables.items():
            *preparations, command = [table.attack()] if name == "attack" else table.walk(number)
            for preparation in preparations:
                await delivery(line, table, streams[name], command=preparation)
            samples[name].append(await delivery(line, table, streams[name], command=command))
            if name != "attack":
                assert table.gm.get(f"{table.fight}board/")["tokens"][command["character"]] == command["to"]
    ms = {key: 1000 * median(each) for key, each in samples.items()}
    report("A 30-cell walk on 60 × 60 cells with 500 walls, for six viewers, median", ms["usual"], "ms")
    report("  p95", 1000 * p95(samples["usual"]), "ms")
    report("  as a share of an attack's time without a board", ms["usual"] / ms["attack"], "×", 4)
    report("  on 190 × 190 cells with 5,000 walls", ms["large"] / ms["usual"], "×", 10)
    for stream in (each for table in streams.values() for each in table):
        stream.close()


async def catalogue(server):
    """A table with 5,000 entries and one with none take turns. Each search is for other words than the last."""
    tables = {"bare": Film(), "stocked": Film(5000)}
    line, samples, stocked = await Line.to(server), {}, tables["stocked"]
    streams = {name: [await Stream.of(server, table, each) for each in people()[:6]] for name, table in tables.items()}
    first = await timed(line.page(stocked.players[0], stocked.search()))
    for _ in range(SAMPLES):
        for name, table in tables.items():
            samples.setdefault(name, []).append(await delivery(line, table, streams[name]))
        for name, path in (("sheet", stocked.sheet), ("search", stocked.search())):
            samples.setdefault(name, []).append(await timed(line.page(stocked.players[0], path)))
    ms = {key: 1000 * median(each) for key, each in samples.items()}
    report("A search of 5,000 entries, median", ms["search"], "ms")
    report("  as a share of the sheet's time", ms["search"] / ms["sheet"], "×", 2)
    report("  the first after a start", first, "s")
    report("An attack beside 5,000 entries, as a share of one beside none", ms["stocked"] / ms["bare"], "×", 1.05)
    for stream in (each for table in streams.values() for each in table):
        stream.close()


async def route(server):
    """The table page is that of a fight, as in the other figures. Each plan is to another far place."""
    fight, expedition, line, samples = Fight(), Expedition(500), await Line.to(server), {}
    for _ in range(SAMPLES):
        requests = {
            "table": line.page(fight.players[0], f"{fight.campaign}table/"),
            "plan": line.form(expedition.players[0], f"{expedition.campaign}route/plan/", {"to": expedition.far()}),
        }
        for name, request in requests.items():
            samples.setdefault(name, []).append(await timed(request))
    ms = {key: 1000 * median(each) for key, each in samples.items()}
    report("A plan across 500 places, median", ms["plan"], "ms")
    report("  as a share of the table page's time", ms["plan"] / ms["table"], "×", 2)


async def home(server):
    fight, collector, samples = Fight(), Person("collector"), {}
    for number in range(50):
        campaign = fight.gm.post("campaigns/", name=f"第{number}團", system="alpha")["id"]
        collector.post(f"invites/{fight.gm.post(f'campaigns/{campaign}/invites/')['code']}/accept/")
        for name in "甲乙丙丁":
            collector.post("characters/", campaign=campaign, name=name, sheet=HUNTER)
    assert len(collector.get("characters/")["results"]) == 200
    line = await Line.to(server)
    for _ in range(SAMPLES):
        for name, person, path in (("table", fight.gm, f"{fight.campaign}table/"), ("home", collector, "")):
            samples.setdefault(name, []).append(await timed(line.page(person, path)))
    ms = {key: 1000 * median(each) for key, each in samples.items()}
    report("Home with 50 campaigns and 200 characters, median", ms["home"], "ms")
    report("  as a share of the table page's time", ms["home"] / ms["table"], "×", 2)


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
