"""Changing anything that the party has not seen changes no byte that a player gets."""

import html
import re
from itertools import product
from random import Random

import pytest
from django.db import transaction
from PIL import ImageStat

from combat.board import pictures
from rules.board.board_state import BoardState
from tests.cast import Cast
from tests.combat.board.maps import board, lay, map_file, noise, picture_of
from tests.swapping import normalised

CELL = 50


def received(cast, person, hero, foe):
    pages = [person.page(path) for path in (cast.fight, f"{cast.campaign}screen/")]
    # A tile's version comes from the ids of the images, which differ between any two campaigns.
    yield from (re.sub(r"v=[0-9a-f]{16}", "", page) for page in pages)
    for source in dict.fromkeys(re.findall(r'href="([^"]+/tiles/[^"]+)"', "".join(pages))):
        yield person.browser.get(html.unescape(source)).content.hex()
    for number in range(2):
        tile = person.browser.get(f"/{cast.fight}board/tiles/{number}/")
        yield tile.content.hex() if tile.status_code == 200 else tile.content.decode()
    yield person.request("get", f"{cast.fight}board/picture/").content.hex()
    for path in (cast.fight, f"{cast.fight}board/", f"{cast.campaign}log/"):
        yield person.request("get", path).content.decode()
    tries = [{"type": "move", "to": cell} for cell in product(range(3, 12, 2), (1, 4, 6))]
    tries += [{"type": "attack", "target": foe}, *({"type": "door", "door": number} for number in range(3))]
    for command in tries:
        for route in ("odds", "commands"):
            with transaction.atomic():
                yield person.request("post", f"{cast.fight}{route}/", command | {"character": hero}).content.decode()
                transaction.set_rollback(True)
    for query in ("to=9,4", "to=6,4", "tool=circle&start=8,4&to=0,0", "tool=ruler&start=0,0&to=9,4"):
        yield person.page(f"{cast.fight}board/pick/?{query}")


def told(seed, secret, name):
    """The party is west of the wall, whose door is locked. `secret` decides all that is east of it."""
    known, unseen, cast = Random(seed), Random(2 * seed + secret + 100), Cast()

    def east():
        return [unseen.randint(6, 11), unseen.randint(0, 7)]

    picture = noise((12 * CELL, 8 * CELL), seed)
    picture.paste(noise((7 * CELL, 8 * CELL), unseen.random()), (5 * CELL, 0))
    hero, foe = lay(cast, [known.randint(3, 4), known.randint(3, 5)], east(), map_file(picture))
    cast.step("draw_door", line=[5, 4, 5, 5], locked=True)
    cast.step("edit_board", dark=known.random() < 0.5)
    cast.step("draw_wall", line=[known.uniform(0, 2), known.uniform(0, 8), known.uniform(0, 2), known.uniform(0, 8)])
    for _ in range(3):
        cast.step("draw_wall", line=[*east(), unseen.uniform(5.1, 12), unseen.uniform(0, 8)])
        cast.step("paint", layer=unseen.choice(["cover", "rough", "fog"]), cell=east(), to=east())
        cast.step("set_light", cell=east(), radius=unseen.randint(1, 20))
    x, y = east()
    cast.step("draw_door", line=[x + 0.2, y + 0.3, x + 0.9, y + 0.8], secret=bool(secret))
    cast.step("door", door=1)
    cast.step("carry_light", character=foe, radius=unseen.randint(1, 9))
    if secret:
        cast.step("draw_door", line=[5, 1, 5, 2], secret=True)
    else:
        cast.step("put", character=foe, cell=east())
    return normalised("\n".join(received(cast, getattr(cast, name), hero, foe))).splitlines()


def differences(seed, name):
    both = []
    for secret in (0, 1):
        with transaction.atomic():
            both.append(told(seed, secret, name))
            transaction.set_rollback(True)
    return [(one[:300], other[:300]) for one, other in zip(*both, strict=False) if one != other]


@pytest.mark.parametrize("seed", range(5))
def test_nothing_unseen_changes_a_byte(db, seed):
    assert differences(seed, "mei") == []


@pytest.mark.parametrize(
    ("home", "name", "leak"),
    [
        (BoardState, "known_walls", property(lambda ground: ground.walls.walls)),
        (BoardState, "shows", lambda ground, character: True),
        (pictures.Tile, "under", property(lambda tile: tile.known)),
    ],
)
def test_a_leak_of_a_wall_a_token_or_a_pixel_is_caught(db, monkeypatch, home, name, leak):
    monkeypatch.setattr(home, name, leak)
    assert differences(0, "mei")


def test_a_player_gets_the_pixels_of_the_cells_that_they_know(cast):
    lay(cast, file=map_file())

    def is_shown(x, y):
        inner = picture_of(cast, cast.mei).convert("L").crop((x * CELL + 9, y * CELL + 9, x * CELL + 41, y * CELL + 41))
        return ImageStat.Stat(inner).mean[0] > 250

    assert (is_shown(4, 4), is_shown(5, 4), is_shown(11, 4)) == (True, False, False)
    cast.step("door", door=0)
    assert (is_shown(5, 4), is_shown(11, 4), is_shown(6, 0)) == (True, True, False)


def test_the_gm_can_look_through_the_players_eyes(cast):
    _, foe = lay(cast, file=map_file())

    def layers(person, wish=""):
        role = "gm" if person is cast.gm else "player"
        reply = person.browser.get(f"/{cast.campaign}live/table_page/?poll&as={role}&{wish}")
        return re.sub(" data-mine", "", str(reply.json()["regions"]["map"]))

    assert foe in board(cast)["tokens"]
    assert layers(cast.gm, "eyes=1") == layers(cast.jun) != layers(cast.gm)


def test_an_unseen_change_sends_a_players_open_page_nothing(cast):
    _, foe = lay(cast, file=map_file())

    def regions():
        return cast.mei.browser.get(f"/{cast.campaign}live/table_page/?poll&as=player").json()["regions"]

    before = regions()
    cast.step("put", character=foe, cell=[8, 1])
    cast.step("draw_wall", line=[7, 0, 7, 3])
    assert regions() == before
