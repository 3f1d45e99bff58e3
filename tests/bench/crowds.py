"""Many busy tables at once."""

import asyncio
import os
from pathlib import Path
from statistics import median
from time import perf_counter

from django.db import connection

from tests.bench.figures import p95, report, status
from tests.bench.tables import Fight, people
from tests.bench.wire import Line, Stream, delivery

TABLES = int(os.environ.get("TABLES", 400))
INTERVAL = 10
PATIENCE = 60
"""A delivery that takes longer than this counts as lost. One that is merely late shows in the percentiles."""
MOST_MS = 250


def processor_seconds(server):
    pid = server.process.pid
    pids = [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    ticks = sum(int(part) for each in pids for part in Path(f"/proc/{each}/stat").read_text().split()[13:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def connections(server):
    if connection.vendor == "sqlite":
        return sum(each.resolve().suffix == ".sqlite3-wal" for each in Path(f"/proc/{server.process.pid}/fd").iterdir())
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) - 1 FROM pg_stat_activity WHERE datname = current_database()")
        return cursor.fetchone()[0]


def model_table():
    table = Fight()
    table.fill_log()
    return table


async def opened(server, tables):
    return {table: [await Stream.of(server, table, person) for person in people()[:6]] for table in tables}


async def minute_of_play(server, streams):
    """Whether it kept up."""
    samples, lost = [], []

    async def play(table):
        line, began = await Line.to(server), perf_counter() + table.random.uniform(0, INTERVAL)
        for number in range(6):
            await asyncio.sleep(began + number * INTERVAL - perf_counter())
            try:
                samples.append(1000 * await asyncio.wait_for(delivery(line, table, streams[table]), PATIENCE))
            except TimeoutError:
                lost.append(table)
                break
        line.writer.close()

    before = processor_seconds(server)
    await asyncio.gather(*map(play, streams))
    report(f"{len(streams)} tables of six sockets: delivery, median", median(samples), "ms")
    report("  p95", p95(samples), "ms", MOST_MS)
    report(f"  lost, of {len(samples) + len(lost)} commands", len(lost), "", 0)
    report("  the server's processor time for each", 1000 * (processor_seconds(server) - before) / len(samples), "ms")
    return not lost and p95(samples) <= MOST_MS


async def crowd(server):
    model = model_table()
    tables = [model.clone() for _ in range(TABLES)]
    server.kill()
    server.start()
    streams = await opened(server, tables[: TABLES // 10])
    few = status(server, "Threads"), connections(server)
    await minute_of_play(server, streams | await opened(server, tables[TABLES // 10 :]))
    report("  peak memory", status(server, "VmHWM") / 1024, "MB", 300)
    print(f"  threads and database connections: {few} with a tenth of the sockets open and idle,")
    print(f"  {status(server, 'Threads'), connections(server)} with all of them in play")


async def two_workers(server):
    """From 100 tables, adds fifty at a time until they no longer keep up."""
    if connection.vendor != "postgresql":
        print("Two workers need PostgreSQL: set DATABASE_URL.")
        return
    model, streams, most = model_table(), {}, 0
    server.kill()
    server.start("--workers", "2")
    while True:
        streams |= await opened(server, [model.clone() for _ in range(50 if streams else 100)])
        if not await minute_of_play(server, streams):
            break
        most = len(streams)
    report(f"The most tables that two workers keep within {MOST_MS} ms", most, "")
