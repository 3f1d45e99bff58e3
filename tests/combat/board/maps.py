"""Map files of our own making, and an encounter to put them in."""

import base64
import io
import json
from random import Random

from PIL import Image

GUN = {"name": "銃", "stat": "DEX", "damage": "1", "ranged": True, "range": 10}
ROOM = {"width": 12, "height": 8, "walls": [[5, 0, 5, 8]], "doors": [{"line": [5, 4, 5, 5]}], "fog": True}


def encoded(picture, form="PNG", **options):
    picture.save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def noise(size, seed=0):
    return Image.frombytes("RGB", size, Random(seed).randbytes(3 * size[0] * size[1]))


def points(*numbers):
    """The file's own grid begins at [2, 1]."""
    return [{"x": x + 2, "y": y + 1} for x, y in zip(numbers[::2], numbers[1::2], strict=True)]


def map_file(picture=None, **changes):
    """As `ROOM`, with a lamp behind the door."""
    content = {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 2, "y": 1}, "map_size": {"x": 12, "y": 8}, "pixels_per_grid": 50},
        "line_of_sight": [points(5, 0, 5, 4), points(5, 5, 5, 8)],
        "portals": [{"bounds": points(5, 4, 5, 5), "closed": True}],
        "lights": [{"position": points(9.5, 2.5)[0], "range": 2}],
        "image": base64.b64encode(encoded(picture or Image.new("RGB", (600, 400), "white"))).decode(),
    }
    return json.dumps(content | changes).encode()


def lay(cast, mine=(4, 4), theirs=(9, 4), file=None, foes_stance="steady", **plan):
    """Mei's character, whose turn it is, and a foe. Both have a gun."""
    hero, foe = cast.hero(cast.mei), cast.foe()
    for each in (hero, foe):
        cast.gm.do(f"characters/{each}/", "add_row", rows="weapons", values=GUN)
    cast.prepare(hero, foe)
    for each, total in ((hero, 20), (foe, 1)):
        cast.step("set_initiative", character=each, total=total)
    cast.step("start")
    for each in cast.gm.get(cast.fight)["to_declare"]:
        cast.step("declare", character=each, stance=foes_stance if each == foe else "steady")
    if file:
        assert cast.gm.upload(f"{cast.fight}board/", file, metres=1).status_code == 200
    else:
        cast.step("set_board", **ROOM | plan)
    cast.step("put", character=hero, cell=mine)
    cast.step("put", character=foe, cell=theirs)
    return hero, foe


def board(cast, by=None):
    return (by or cast.gm).get(f"{cast.fight}board/")


def picture_of(cast, by):
    return Image.open(io.BytesIO(by.request("get", f"{cast.fight}board/picture/").content))
