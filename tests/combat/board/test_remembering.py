"""Any command can change what the party sees of a map, even one that is sent to a character."""

import pytest

from tests.cast import at
from tests.combat.board.maps import ROOM


@pytest.fixture
def explored(cast):
    """Returns the path of a map that is shown, with Mei's character and a foe who stand on one side of its wall."""
    hero, foe = cast.hero(cast.mei), cast.foe("Lurker")
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="水塔")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "set_board", **ROOM)
    cast.gm.do(path, "put", character=hero, cell=[1, 1])
    cast.gm.do(path, "put", character=foe, cell=[2, 2])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    return path, hero, foe


def test_a_wound_from_the_sheet_of_a_foe_out_of_sight_is_not_told(cast, explored):
    path, _, foe = explored
    cast.gm.do(path, "put", character=foe, cell=[9, 4])
    before = cast.mei.get(at(foe)), cast.said(cast.mei)
    cast.gm.do(at(foe), "damage", amount=2)
    assert (cast.mei.get(at(foe)), cast.said(cast.mei)) == before
    cast.gm.do(path, "put", character=foe, cell=[2, 2])
    assert cast.mei.get(at(foe))["health"]["id"] == "hurt"
