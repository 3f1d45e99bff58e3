"""Exploring through the API and the picks: following, its undo, and walking after a fight."""

from tests.combat.board.maps import ROOM


def lay_map(cast):
    """Returns the id and the path of a map with Mei's and Jun's characters, and those two. It is not shown yet."""
    hero, ally = cast.hero(cast.mei), cast.hero(cast.jun, name="Lin")
    map_id = cast.gm.post(f"{cast.campaign}maps/", name="Cellar")["id"]
    path = f"maps/{map_id}/"
    cast.gm.do(path, "set_board", **ROOM)
    cast.gm.do(path, "put", character=hero, cell=[1, 4])
    cast.gm.do(path, "put", character=ally, cell=[0, 4])
    return map_id, path, hero, ally


def test_a_leader_takes_back_the_whole_partys_walk_with_one_undo(cast):
    map_id, path, hero, ally = lay_map(cast)
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.jun.do(path, "follow", character=ally)
    cast.mei.do(path, "move", character=hero, to=[4, 4], lead=True)
    assert cast.jun.get(f"{path}board/")["tokens"] == {hero: [4, 4], ally: [3, 4]}
    cast.mei.post(f"{cast.campaign}undo/")
    assert cast.jun.get(f"{path}board/")["tokens"] == {hero: [1, 4], ally: [0, 4]}


def test_the_party_walks_about_during_the_wrap_up_of_a_fight_on_a_lasting_map(cast):
    map_id, path, hero, _ = lay_map(cast)
    encounter_id = cast.gm.post("encounters/", campaign=cast.campaign.split("/")[1], name="Rats", map=map_id)["id"]
    cast.fight = f"encounters/{encounter_id}/"
    cast.step("join", character=hero, side="party")
    cast.step("start")
    cast.step("finish")
    assert cast.mei.do(path, "move", character=hero, to=[4, 1])["stopped"] is None

    assert "Pick a cell or a door" in cast.mei.page(f"{cast.campaign}table/")
    offer = cast.mei.page(f"{cast.fight}board/pick/?to=2.5,2.5")
    assert "Move here" in offer
    assert f"/{path}" in offer
