"""What one table's heavy work does to another's rolls, and what the largest inputs do to a server's memory."""

import io
import json
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from zipfile import ZIP_DEFLATED, ZipFile

from PIL import Image

from campaigns import images, models
from campaigns.pillow import MOST_MAP_PIXELS
from rules.board.state import MOST_WALLS
from tests.bench.figures import p95, report, status
from tests.bench.tables import Fight, people
from tests.combat.board.maps import map_file, noise, points
from tests.sheets.import_export.books import book, edited
from tests.sheets.import_export.test_reading import HEAD, ROW

PAUSE = 0.05
GIGABYTE = 2**30


def encoded(picture, form, **options):
    picture.save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def photo(size):
    """Blurred noise, which compresses about as a photograph does."""
    coarse = (size[0] // 4, size[1] // 4)
    return Image.frombytes("RGB", coarse, Random(0).randbytes(3 * coarse[0] * coarse[1])).resize(size)


def years_of_play(server, file):
    """Exports a campaign of 100,000 entries and 300 images."""
    table, webp = Fight(), encoded(photo((2000, 1500)), "WEBP", quality=85)
    table.age(100_000, 12)
    made = [models.Image.objects.create(campaign_id=table.id, webp=webp).id for _ in range(300)]
    table.gm.post(f"{table.campaign}pages/", title="x", body="\n".join(f"![](image:{key})" for key in made))
    gm = server.caller(token=table.gm.token)
    with gm.stream("GET", f"{table.campaign}export/", timeout=None) as reply, file.open("wb") as saved:
        saved.writelines(reply.raise_for_status().iter_bytes())
    return file


def upload(server, path, content):
    with server.caller(token=people()[0].token) as gm:
        return gm.post(path, files={"file": content}, timeout=None)


def stall(server, path):
    with ExitStack() as phones:
        for _ in range(12):
            phone = phones.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            head = f"POST /api/v1/{path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {people()[0].token}\r\n"
            phone.sendall(
                f"{head}Content-Type: multipart/form-data; boundary=x\r\nContent-Length: 900000\r\n\r\n--x".encode()
            )
        sleep(10)


def rolls_during(roll, *jobs):
    """The seconds that each roll took, and how many failed."""
    took, failed = [], 0
    with ThreadPoolExecutor(len(jobs)) as pool:
        running = [pool.submit(job) for job in jobs]
        while not all(job.done() for job in running):
            began = perf_counter()
            failed += not roll().is_success
            took.append(perf_counter() - began)
            sleep(PAUSE)
    for job in running:
        if reply := job.result():
            reply.raise_for_status()
    return took, failed


def neighbours(server):
    quiet, busy, picture = Fight(), Fight(), encoded(photo((4000, 3000)), "JPEG", quality=90)
    player = server.caller(token=quiet.players[0].token)
    roll = partial(player.post, f"{quiet.campaign}rolls/", json={"expression": "3d20m+4"})
    with TemporaryDirectory() as folder, years_of_play(server, Path(folder, "campaign.zip")).open("rb") as campaign:
        usual = median(rolls_during(roll, partial(sleep, 10))[0])
        report("A roll on a quiet server, median", 1000 * usual, "ms")
        loads = {
            "nothing": [partial(sleep, 10)],
            "twelve stalled uploads": [partial(stall, server, f"{busy.campaign}imports/")],
            "four 12-megapixel conversions": [partial(upload, server, f"{busy.campaign}images/", picture)] * 4,
            "an import of 100,000 entries and 300 images": [partial(upload, server, "campaigns/import/", campaign)],
        }
        for what, jobs in loads.items():
            began = perf_counter()
            took, failed = rolls_during(roll, *jobs)
            report(f"A roll beside {what}, p95", p95(took) / usual, "×", 10)
            report("  the slowest", max(took) / usual, "×")
            report(f"  failed, of {len(took)} in {perf_counter() - began:.0f} s", failed, "", 0)


def with_parts(exported, **parts):
    with ZipFile(io.BytesIO(exported)) as old, ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, parts.get(name.partition(".")[0]) or old.read(name))
    return file.getvalue()


def old_campaign(campaign, versions, letter):
    """Format 1 keeps every version of every page in the one part that is read whole."""
    head, at = json.loads(ZipFile(io.BytesIO(campaign)).read("campaign.json")), "2030-01-01T00:00:00Z"
    version = {"title": "x", "body": "🎲" + letter * 49_000, "author_name": "x", "at": at, "public": True}
    page = {
        "id": "a" * 16,
        "kind": "note",
        "title": "x",
        "tags": [],
        "visibility": "table",
        "body": "",
        "archived": False,
    }
    page |= {"changed": at, "public_changed": at, "versions": [version] * versions}
    return with_parts(campaign, campaign=json.dumps(head | {"format": 1, "pages": [page]}, ensure_ascii=False))


def workbook(rows, **replacing):
    """A character behind a worksheet of other things. Each of `replacing` puts XML before a tag in a part."""
    other = [[f"item {row}", *Random(row).sample(range(10**6), 9)] for row in range(rows)]
    content = book(other=other, card=[HEAD, ROW])
    for part, (tag, filling) in replacing.items():
        content = edited(
            content, {"styles": "xl/styles.xml", "card": "xl/worksheets/sheet2.xml"}[part], tag, filling + tag
        )
    return content


def maps(server, table):
    def uploaded(picture, **changes):
        content = map_file(picture, resolution={"map_size": {"x": 250, "y": 250}}, **changes)
        return [partial(upload, server, f"{table.fight}board/", content)]

    side, random = int(MOST_MAP_PIXELS**0.5), Random(0)
    # The short walls that close the hairline gaps between these take up most of the room that is left.
    corners = [(random.randrange(245), random.randrange(245)) for _ in range(MOST_WALLS * 7 // 10)]
    walls = [points(x, y, x + 2.8, y + 2.7) for x, y in corners]
    largest = Image.new("RGBA", (side, side))
    largest.paste(noise((4400, 4400)))
    yield "A map file of 90 MB, 130 megapixels and 7,000 walls", None, uploaded(largest, line_of_sight=walls)
    yield "One with more pixels", "too_many_pixels", uploaded(Image.new("1", (side + 1, side + 1)))
    yield "One with more points", "map_too_detailed", uploaded(None, line_of_sight=[points(*range(500_000))])
    yield "One of 101 MB", "too_large", [partial(upload, server, f"{table.fight}board/", bytes(101 * 2**20))]


def extremes(server, table):
    """Each is a name, the code that must refuse it or None, and the requests that are sent at once."""
    gm, side = server.caller(token=table.gm.token), int(images.MOST_PIXELS**0.5)
    campaign = gm.get(f"{table.campaign}export/").content

    def image(mode, size, form, times=1, **options):
        content = encoded(Image.new(mode, size), form, **options)
        return [partial(upload, server, f"{table.campaign}images/", content)] * times

    def page(body):
        return [partial(gm.post, f"{table.campaign}pages/", json={"title": "x", "body": body})]

    def imported(content):
        return [partial(upload, server, "campaigns/import/", content)]

    def characters(content):
        return [partial(upload, server, f"{table.campaign}imports/", content)]

    yield "A workbook with a million cells of other things", None, characters(workbook(100_000))
    yield "One with a million styles", None, characters(workbook(0, styles=("</cellXfs>", "<xf/>" * 990_000)))
    wide = ("</sheetData>", f"<row>{'<c/>' * 990_000}</row>")
    yield "One with a million cells in a row", None, characters(workbook(0, card=wide))
    yield "Four 65-megapixel PNGs at once", None, image("RGBA", (side, side), "PNG", 4)
    yield "A 65-megapixel PNG of 16-bit grey", None, image("I;16", (side, side), "PNG")
    yield "A 65-megapixel GIF", None, image("P", (side, side), "GIF")
    yield "A 65-megapixel progressive CMYK JPEG", None, image("CMYK", (side, side), "JPEG", progressive=True)
    yield "A 25-megapixel WebP", None, image("RGBA", (5000, 5000), "WEBP", lossless=True, method=0)
    yield "A larger PNG", "too_many_pixels", image("1", (side + 1, side + 1), "PNG")
    yield "A larger WebP", "too_many_pixels", image("RGB", (5001, 5000), "WEBP", lossless=True, method=0)
    yield "A 41 MB image", "too_large", [partial(upload, server, f"{table.campaign}images/", bytes(41 * 2**20))]
    yield from maps(server, table)
    yield "A page of 7,000 cells", None, page("|a" * 100 + "\n" + "|-" * 100 + "\n" + ("|a" * 100 + "\n") * 69)
    yield (
        "A page of two million cells",
        "page_too_intricate",
        page(("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 260 + "\n") * 32),
    )
    yield "A format 1 campaign with 710 long versions", None, imported(old_campaign(campaign, 710, "長"))
    yield "One whose campaign.json is 127 MB", None, imported(old_campaign(campaign, 2700, "a"))
    yield "A larger one", "unpacks_too_large", imported(old_campaign(campaign, 2800, "a"))
    nested = b'{"format":2,"house_rules":{"x":[' + b"{}," * 425_000 + b"{}]}}"
    yield (
        "A campaign.json of nothing but empty objects",
        "damaged_campaign",
        imported(with_parts(campaign, campaign=nested)),
    )
    yield "One with more", "too_many_values", imported(with_parts(campaign, campaign=nested * 2))
    line = b'{"events":[' + b"{}," * 425_000 + b"{}]}"
    yield "An entry of nothing but empty objects", "damaged_campaign", imported(with_parts(campaign, log=line))
    yield "One with more", "too_many_values", imported(with_parts(campaign, log=line * 2))
    lists = b'{"events":[' + b"[]," * 425_000 + b"[]]}"
    yield "One of nothing but empty lists", "damaged_campaign", imported(with_parts(campaign, log=lists))
    yield "A longer one", "line_too_long", imported(with_parts(campaign, log=line * 7))


def capped(server):
    server.kill()
    server.start()
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (GIGABYTE, GIGABYTE))
    wrong = 0
    for what, refusal, requests in extremes(server, Fight()):
        began = perf_counter()
        with ThreadPoolExecutor(len(requests)) as pool:
            codes = {reply.json().get("code") for reply in pool.map(lambda send: send(), requests)}
        wrong += codes != {refusal}
        report(f"{what}: {', '.join(code or 'taken' for code in codes)}", perf_counter() - began, "s")
    report("Under a cap of 1 GB, answered wrongly", wrong, "", 0)
    report("  peak memory", status(server, "VmHWM") / 1024, "MB", 1024)
    report("  memory afterwards", status(server, "VmRSS") / 1024, "MB")
