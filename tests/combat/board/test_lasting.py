from rules.board import lasting
from tests.combat.board.maps import lay


def test_one_undo_takes_back_one_move_whoever_has_moved_since(cast):
    mine, theirs = cast.hero(cast.mei), cast.hero(cast.jun)
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="水塔")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "put", character=mine, cell=[0, 0])
    cast.gm.do(path, "put", character=theirs, cell=[0, 1])
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.mei.do(path, "move", character=mine, to=[5, 0])
    cast.jun.do(path, "move", character=theirs, to=[5, 1])
    cast.mei.post(f"{cast.campaign}undo/")
    assert cast.gm.get(f"{path}board/")["tokens"] == {mine: [0, 0], theirs: [5, 1]}


def test_an_encounters_own_board_is_a_map_that_can_be_explored_after_its_fight(cast):
    hero, foe = lay(cast, (4, 4), (3, 4))
    before = cast.mei.get(f"{cast.fight}board/")
    for step in ("finish", "close"):
        cast.gm.do(cast.fight, step)
    (listed,) = cast.gm.get(f"{cast.campaign}maps/")["results"]
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=listed["id"])
    path = f"maps/{listed['id']}/"
    assert cast.mei.get(f"{path}board/") == before | {"reach": []}
    assert cast.mei.do(path, "move", character=hero, to=[4, 3])["metres"] == 1
    assert foe in cast.gm.get(f"{cast.fight}board/")["tokens"]


def test_an_encounters_own_board_does_not_become_one_map_too_many(cast, monkeypatch):
    monkeypatch.setattr(lasting, "MOST_MAPS", 1)
    lay(cast)
    (quick,) = cast.gm.get(f"{cast.campaign}maps/")["results"]
    cast.gm.post(f"{cast.campaign}maps/", name="水塔")
    showing = {"type": "show_map", "map": quick["id"]}
    assert cast.gm.refused(f"{cast.campaign}stage/commands/", **showing) == (409, "too_many_maps")
    assert cast.gm.refused(f"maps/{quick['id']}/commands/", type="hold") == (409, "too_many_maps")
