"""Bringing in a large folder of notes, while another table plays."""

import os
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from zipfile import ZipFile

from tests.bench.figures import p95, report, status
from tests.bench.journals import note_text
from tests.bench.neighbours import encoded, photo, rolls_during, upload
from tests.bench.tables import Fight

NOTES = 1000
PICTURES = 200


def write_vault(path):
    """Every fifth note shows a picture of two megapixels."""
    picture = encoded(photo((1600, 1200)), "JPEG", quality=85)
    with ZipFile(path, "w") as archive:
        for number in range(NOTES):
            embed = f"\n\n![[圖 {number}.jpg]]" if number < PICTURES else ""
            text = f"---\ntags: [npc]\naliases: [別名 {number}]\n---\n{note_text(number, NOTES)}{embed}"
            archive.writestr(f"團/第{number % 10}章/地區/筆記 {number}.md", text)
        for number in range(PICTURES):
            archive.writestr(f"團/附件/圖 {number}.jpg", picture)
    return path


def processor_seconds(server):
    user, system = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def adventure(server):
    server.kill()
    server.start()
    quiet, busy = Fight(), Fight()
    player = server.caller(token=quiet.players[0].token)
    roll = partial(player.post, f"{quiet.campaign}rolls/", json={"expression": "3d20m+4"})
    usual = median(rolls_during(roll, partial(sleep, 3))[0])
    with TemporaryDirectory() as folder, write_vault(Path(folder, "notes.zip")).open("rb") as vault:
        began, spent = perf_counter(), processor_seconds(server)
        took, failed = rolls_during(roll, partial(upload, server, f"{busy.campaign}adventure/", vault))
        report(f"Bringing in {NOTES:,} notes and {PICTURES} pictures", perf_counter() - began, "s", 60)
    report("  the server's processor time", processor_seconds(server) - spent, "s")
    report("  peak memory", status(server, "VmHWM") / 1024, "MB", 300)
    report("  a roll at another table meanwhile, p95", p95(took) / usual, "×", 10)
    report("  the slowest", max(took) / usual, "×")
    report("  failed", failed, "", 0)
