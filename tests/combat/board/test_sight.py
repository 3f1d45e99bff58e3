"""Large tokens and darkness that hides, through the pages, the API and undo."""

from django.db import transaction
from PIL import ImageStat

from tests.cast import Cast
from tests.combat.board.maps import board, lay, map_file, noise, picture_of
from tests.combat.board.test_unseen import CELL, received
from tests.swapping import normalised


def test_nothing_in_the_dark_changes_a_byte_though_no_wall_hides_it(db):
    def told(secret):
        cast = Cast()
        picture = noise((12 * CELL, 8 * CELL))
        picture.paste(noise((7 * CELL, 8 * CELL), secret + 1), (5 * CELL, 0))
        hero, foe = lay(cast, (1, 4), (9, 4), map_file(picture, line_of_sight=[], portals=[], lights=[]))
        cast.step("edit_board", darkness_hides=True)
        cast.step("forget")
        cast.step("set_dark_sight", character=hero, metres=3)
        cast.step("put", character=foe, cell=[5 + secret, 2])
        cast.step("set_size", character=foe, cells=1 + 2 * secret)
        cast.step("set_dark_sight", character=foe, metres=20 * secret)
        cast.step("draw_wall", line=[6 + 4 * secret, 0, 6 + 4 * secret, 2])
        cast.step("paint", layer="rough", cell=[5, 3 + secret])
        return normalised("\n".join(received(cast, cast.mei, hero, foe))).splitlines()

    both = []
    for secret in (0, 1):
        with transaction.atomic():
            both.append(told(secret))
            transaction.set_rollback(True)
    assert [(one[:300], other[:300]) for one, other in zip(*both, strict=True) if one != other] == []


def test_a_lantern_uncovers_the_picture_and_only_the_gm_can_take_that_back(cast):
    hero, _ = lay(cast, (0, 0), file=map_file())
    cast.step("edit_board", darkness_hides=True)
    cast.step("forget")

    def is_shown():
        inner = picture_of(cast, cast.mei).convert("L").crop((4 * CELL + 9, 9, 4 * CELL + 41, 41))
        return ImageStat.Stat(inner).mean[0] > 250

    dark = board(cast, cast.mei)
    assert not is_shown()
    cast.mei.do(cast.fight, "carry_light", character=hero)
    lit = board(cast, cast.mei)
    cast.mei.do(cast.fight, "carry_light", character=hero, radius=0)
    assert is_shown()

    cast.mei.post(f"{cast.campaign}undo/")
    assert board(cast, cast.mei) == lit
    cast.mei.request("post", f"{cast.campaign}undo/")
    assert board(cast, cast.mei) == lit
    cast.gm.post(f"{cast.campaign}undo/")
    assert board(cast, cast.mei) == dark


def test_a_pick_finds_the_place_at_which_a_large_token_fits_and_only_the_gm_gets_its_settings(cast):
    hero, _ = lay(cast, (0, 0))
    cast.step("set_size", character=hero, cells=2)
    beside_the_wall = cast.mei.page(f"{cast.fight}board/pick/?to=4.9,0.5")
    assert 'd="M1.0 1.0 2.0 1.0 3.0 1.0 4.0 1.0"' in beside_the_wall
    assert "set_size" in cast.gm.page(f"{cast.fight}board/pick/?to=1.5,1.5")
    assert "set_size" not in cast.mei.page(f"{cast.fight}board/pick/?to=1.5,1.5")
    for command in ({"type": "set_size", "cells": 3}, {"type": "set_dark_sight", "metres": 9}):
        assert cast.mei.request("post", f"{cast.fight}commands/", command | {"character": hero}).status_code == 403
