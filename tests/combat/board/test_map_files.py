"""What real Universal VTT files hold, and what the import makes of it."""

import base64
import json

import pytest
from PIL import Image

from combat.board import mending, uvtt
from rules.board import cells, segments
from rules.board.state import Board
from rules.board.walls import Walls
from rules.errors import TooLargeError
from tests.combat.board.maps import board, encoded, lay, map_file, points

PICTURE = base64.b64encode(encoded(Image.new("RGB", (120, 80)))).decode()
STATUE = points(3, 2, 5, 2, 5, 5, 3, 5, 3, 2)


def portal(*numbers, closed=True):
    return {"bounds": points(*numbers), "closed": closed}


def plan_of(**changes):
    return uvtt.read(map_file(image="", **changes)).plan(1)


def is_sealed(plan):
    """Returns whether the shut doors and the walls hide the last column from every cell of the first three."""
    laid = plan.applied_to(Board(id="board", edition="first", width=1, height=1))
    doors = segments.from_lines(door.line for door in laid.doors)
    walls = Walls((12, 8), segments.from_lines(laid.walls), doors)
    eyes = cells.listed(cells.block(0, 0, 2, 7))
    return not any(walls.field(eye, frozenset()) & cells.column(11, 0, 7) for eye in eyes)


def seen(cast):
    runs = board(cast, cast.mei)["in_sight"]
    return {(x, y) for y, first, last in runs for x in range(first, last + 1)}


@pytest.fixture
def upload(cast):
    lay(cast)
    return lambda content, **fields: cast.gm.upload(f"{cast.fight}board/", content, **fields).json()


@pytest.mark.parametrize(
    ("portals", "doors"),
    [
        ([portal(5, 4, 5, 5), portal(5, 4, 5, 5, closed=False)], [((5, 4, 5, 5), False)]),
        ([portal(5, 4, 5, 5, closed=False), portal(5, 5, 5, 4)], [((5, 4, 5, 5), False)]),
        ([portal(5.04, 4.1, 5.04, 4.9), portal(5, 4, 5, 5, closed=False)], [((5, 4, 5, 5), False)]),
        ([portal(5, 4, 5, 4.5), portal(5, 4.5, 5, 5)], [((5, 4, 5, 5), False)]),
        ([portal(5, 4, 5, 5, closed=False)] * 2, [((5, 4, 5, 5), True)]),
        ([portal(5, 3, 5, 4), portal(5, 4, 5, 5), portal(5, 3, 5, 5, closed=False)], [((5, 3, 5, 5), False)]),
        ([portal(5, 3, 5, 4), portal(5, 4, 5, 5, closed=False)], [((5, 3, 5, 4), False), ((5, 4, 5, 5), True)]),
    ],
)
def test_portals_on_one_line_are_one_door_which_is_shut_if_any_is(portals, doors):
    assert [(door.line, door.open) for door in plan_of(portals=portals).doors] == doors


@pytest.mark.parametrize(
    ("walls", "portals"),
    [
        ([points(5, 0, 5, 4.46), points(5, 4.54, 5, 8)], []),
        ([points(5, 0, 5, 4.47), points(4, 4.51, 7, 4.57, 7, 8)], []),
        ([points(5, 0, 5, 3.5), points(5, 4.54, 5, 8)], [portal(5, 3.5, 5, 4.46)]),
        ([points(5, 0, 5, 3), points(5, 6, 5, 8)], [portal(5, 3, 5, 4.47), portal(5, 4.53, 5, 6)]),
        ([points(4, 0, 5, 4.47, 6, 0), points(4, 8, 5, 4.53, 6, 8)], []),
    ],
    ids=["two ends", "an end and a slanted side", "a door and its wall", "two leaves", "two corners"],
)
def test_a_hairline_gap_is_closed(walls, portals):
    assert is_sealed(plan_of(line_of_sight=walls, portals=portals))


def test_a_narrow_door_that_misses_every_step_is_widened_and_still_seals(cast):
    walls = [points(5, 0, 5, 4.55), points(5, 4.97, 5, 8)]
    narrow = {"line_of_sight": walls, "portals": [portal(5, 4.55, 5, 4.97)]}
    assert is_sealed(plan_of(**narrow))
    hero, _ = lay(cast, mine=(4, 4), file=map_file(image="", **narrow))
    cast.mei.do(cast.fight, "door", character=hero, door=0)
    assert cast.mei.do(cast.fight, "move", character=hero, to=[5, 4])["metres"] == 1


def test_a_narrow_door_that_can_be_passed_keeps_its_width():
    walls = [points(5, 0, 5, 4.25), points(5, 4.75, 5, 8)]
    (door,) = plan_of(line_of_sight=walls, portals=[portal(5, 4.25, 5, 4.75)]).doors
    assert door.line == (5, 4.25, 5, 4.75)


def test_an_arrow_slit_is_left_open():
    assert not is_sealed(plan_of(line_of_sight=[points(5, 0, 5, 4.44), points(5, 4.56, 5, 8)], portals=[]))


def test_a_heap_of_walls_is_refused_before_it_takes_long(monkeypatch):
    monkeypatch.setattr(mending, "MOST_COMPARISONS", 1000)
    with pytest.raises(TooLargeError, match="walls_too_dense"):
        plan_of(line_of_sight=[points(1, 1 + n / 100, 1.5, 1 + n / 100) for n in range(50)])


def test_an_object_is_seen_and_hides_what_is_behind_it_even_on_a_finer_grid(cast):
    file = map_file(line_of_sight=[], portals=[], objects_line_of_sight=[STATUE])
    hero, foe = lay(cast, mine=(0, 3), theirs=(6, 3), file=file)
    assert {(3, 2), (4, 3), (4, 4)} <= seen(cast)
    assert (5, 3) not in seen(cast)
    assert foe not in board(cast, cast.mei)["tokens"]
    assert (
        cast.mei.request(
            "post", f"{cast.fight}commands/", {"type": "move", "character": hero, "to": [3, 3]}
        ).status_code
        == 409
    )

    cast.step("align_board", across=24)
    assert (9, 7) in seen(cast)
    assert (10, 7) not in seen(cast)


def test_from_the_top_of_an_object_another_one_still_hides_what_is_behind_it(cast):
    pillar = points(7, 3, 8, 3, 8, 4, 7, 4, 7, 3)
    lay(cast, mine=(3, 3), file=map_file(line_of_sight=[], portals=[], objects_line_of_sight=[STATUE, pillar]))
    assert {(0, 3), (6, 3), (7, 3)} <= seen(cast)
    assert (9, 3) not in seen(cast)


@pytest.mark.parametrize("wall", [points(3, 0, 3, 8), points(3, 0, 3, 2, 2.9, 2, 3, 2, 3, 5, 2.9, 5, 3, 5, 3, 8)])
def test_an_object_is_not_seen_through_the_wall_that_it_stands_against(cast, wall):
    lay(cast, mine=(2, 3), file=map_file(line_of_sight=[wall], portals=[], objects_line_of_sight=[STATUE[::-1]]))
    assert max(x for x, _ in seen(cast)) == 2


def test_a_lamp_lights_its_own_side_of_a_wall_and_the_object_there(cast):
    file = map_file(
        line_of_sight=[points(6.3, 0, 6.3, 8)],
        portals=[],
        objects_line_of_sight=[STATUE],
        lights=[{"position": points(6.15, 3.5)[0], "range": 3}],
        environment={"ambient_light": "ff202030"},
    )
    lay(cast, file=file)
    lit_in_row = [(first, last) for y, first, last in board(cast)["lit"] if y == 3]
    assert lit_in_row == [(3, 5)]


@pytest.mark.parametrize(
    ("light", "fields", "dark", "warnings"),
    [
        ("ff202030", {}, True, 1),
        ("#202030", {}, True, 1),
        ("ff202030", {"dark": "false"}, False, 0),
        ("ffd3cdc6", {}, False, 0),
        ("ffffffff", {"dark": "true"}, True, 0),
        ("00000000", {}, False, 0),
        (None, {}, False, 0),
    ],
)
def test_a_dim_file_gives_a_dark_board_unless_the_gm_says_otherwise(cast, upload, light, fields, dark, warnings):
    answer = upload(map_file(image="", environment={"ambient_light": light}), **fields)
    assert (board(cast)["dark"], len(answer["warnings"])) == (dark, warnings)


@pytest.mark.parametrize("image", ["maps/cellar.jpg", "C:\\地圖\\地窖.png", "https://example.com/cellars.webp"])
def test_a_file_that_only_names_its_picture_gives_its_walls_and_a_warning(cast, upload, image):
    (warning,) = upload(map_file(image=image))["warnings"]
    assert "picture" in warning
    assert (board(cast)["picture"], len(board(cast)["walls"])) == (False, 2)


@pytest.mark.parametrize("image", [f"data:image/png;base64,{PICTURE}", f"{PICTURE[:76]}\r\n{PICTURE[76:]}"])
def test_a_picture_may_be_a_data_url_or_broken_into_lines(cast, upload, image):
    assert upload(map_file(image=image))["warnings"] == []
    assert board(cast)["picture"]


def test_open_portals_are_named_as_possible_windows_even_when_the_upload_is_sent_again(upload):
    file = map_file(image="", portals=[portal(5, 4, 5, 5, closed=False)])
    first, second = (upload(file, headers={"Idempotency-Key": "k"}) for _ in range(2))
    assert first == second
    assert "windows" in json.dumps(first["warnings"])


def test_a_replaced_map_keeps_its_pins_on_the_board_and_says_so(cast, upload):
    cast.step("set_board", width=40, height=40)
    cast.step("add_pin", cell=[39, 1], title="Well")
    assert "kept from the old map: 1" in str(upload(map_file(image=""))["warnings"])
    new_board = board(cast)
    assert [pin["cell"] for pin in new_board["pins"]] == [[new_board["width"] - 1, 1]]
