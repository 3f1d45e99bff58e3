import json
from codecs import BOM_UTF8
from math import cos, sin, tau

import pytest
from PIL import Image

from campaigns import models
from campaigns.pillow import MOST_MAP_PIXELS
from combat.board import uvtt
from tests.combat.board.maps import board, encoded, lay, map_file, picture_of, points


@pytest.fixture
def upload(cast):
    lay(cast)
    return lambda content, **fields: cast.gm.upload(f"{cast.fight}board/", content, **fields)


@pytest.mark.parametrize(
    "saved",
    [lambda file: file, lambda file: BOM_UTF8 + file, lambda file: json.dumps(json.loads(file), indent=4).encode()],
)
def test_a_map_file_brings_its_walls_doors_and_lights_from_its_own_origin(cast, upload, saved):
    upload(saved(map_file()))
    found = board(cast)
    assert (found["width"], found["height"], found["metres"], found["fog"]) == (12, 8, 1.5, True)
    assert found["walls"] == [[5, 0, 5, 4], [5, 5, 5, 8]]
    assert [(door["line"], door["open"]) for door in found["doors"]] == [([5, 4, 5, 5], False)]
    assert (found["lights"], found["tokens"]) == ([{"cell": [9, 2], "radius": 3, "point": [9.5, 2.5]}], {})
    assert picture_of(cast, cast.gm).size == (600, 400)


def test_what_is_off_the_map_is_cut_away_and_a_round_tower_needs_few_walls(cast, upload):
    ring = [number for n in range(2001) for number in (6 + 3 * cos(tau * n / 2000), 4.5 + 3 * sin(tau * n / 2000))]
    upload(
        map_file(line_of_sight=[points(-5, 1, 99, 1), points(-5, -5, -1, -1)], objects_line_of_sight=[points(*ring)])
    )
    across, *tower = board(cast)["walls"]
    assert across == [0, 1, 12, 1]
    assert 12 < len(tower) < 80
    assert tower[0][:2] == tower[-1][2:]


def test_a_map_file_needs_no_picture_or_lists(cast, upload):
    upload(map_file(image="", line_of_sight=None, portals=None, lights=None))
    assert (board(cast)["picture"], board(cast)["walls"]) == (False, [])


def test_a_photo_is_turned_upright_and_gets_a_grid_that_can_be_lined_up(cast, upload):
    exif = Image.Exif()
    exif[0x0112] = 6
    upload(encoded(Image.new("RGB", (600, 900)), "JPEG", exif=exif))
    assert (board(cast)["width"], board(cast)["height"]) == (30, 20)
    cast.step("draw_wall", line=[10, 0, 10, 20])
    cast.step("put", character=cast.gm.get(cast.fight)["order"][0], cell=[11, 5])
    cast.step("align_board", across=15, x=0.5)
    found = board(cast)
    assert (found["width"], found["height"], found["walls"]) == (15, 10, [[4.5, 0, 4.5, 10]])
    assert list(found["tokens"].values()) == [[5, 2]]


def sized(width, height):
    return map_file(resolution={"map_size": {"x": width, "y": height}})


@pytest.mark.parametrize(
    ("content", "status", "code"),
    [
        (b"", 400, "not_a_map"),
        (b"PK\x03\x04", 400, "not_a_map"),
        (encoded(Image.new("RGB", (600, 400)))[:200], 400, "not_a_map"),
        (map_file()[:-40], 400, "bad_map"),
        (b'{"name": "a character"}', 400, "bad_map"),
        (map_file(portals=[{"bounds": points(1, 1)}]), 400, "bad_map"),
        (map_file(line_of_sight=[[{"x": float("nan"), "y": 0}]]), 400, "bad_map"),
        (map_file(image="bm90IGEgcGljdHVyZQ=="), 400, "bad_image"),
        (sized(0, 8), 400, "bad_map"),
        (sized(251, 8), 413, "board_too_large"),
        (map_file(line_of_sight=[points(0, 0, 1, 1)] * 10_001), 413, "too_many_walls"),
        (b'{"x": [' + b"0," * (uvtt.MOST_NUMBERS + 1), 413, "map_too_detailed"),
        (encoded(Image.new("1", (12_000, MOST_MAP_PIXELS // 12_000 + 1))), 413, "too_many_pixels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name_and_leaves_the_board_as_it_was(cast, upload, content, status, code):
    before = cast.state()
    reply = upload(content)
    assert (reply.status_code, reply.json()["code"]) == (status, code)
    assert (cast.state(), models.Image.objects.count()) == (before, 0)


def test_an_upload_whose_reply_was_lost_is_stored_once_and_one_undo_brings_the_old_board_back(cast, upload):
    before = board(cast)
    first, second = (upload(map_file(), headers={"Idempotency-Key": "k"}).json() for _ in range(2))
    assert (first, models.Image.objects.count()) == (second, 2)
    cast.undo()
    assert board(cast) == before
