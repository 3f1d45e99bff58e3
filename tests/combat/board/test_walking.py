"""Exploring through the API and the picks: following, its undo, and walking after a fight."""

from rules import engine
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


def test_a_map_that_a_hidden_character_has_gone_on_to_reaches_only_its_player(cast):
    map_id, path, hero, _ = lay_map(cast)
    crypt = cast.gm.post(f"{cast.campaign}maps/", name="Crypt")["id"]
    pin = cast.gm.do(path, "add_pin", cell=[1, 4], title="Stairs", leads_to={"map": crypt, "cell": [2, 2]})["pin"]
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    cast.gm.do(path, "hide_token", character=hero)
    cast.mei.do(path, "take_way_out", character=hero, pin=pin)
    cast.mei.do(f"maps/{crypt}/", "move", character=hero, to=[4, 2])

    for person, knows in ((cast.mei, True), (cast.gm, True), (cast.jun, False)):
        assert ("Crypt" in person.page(f"{cast.campaign}table/")) == knows
        assert ("Crypt" in str(person.get(f"{cast.campaign}maps/"))) == knows
        assert ("Crypt" in str(cast.log(person))) == knows
        assert person.request("get", f"maps/{crypt}/board/").status_code == (200 if knows else 404)


def test_talk_and_a_heros_own_sheet_load_no_map(cast, monkeypatch):
    map_id, _, hero, _ = lay_map(cast)
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=map_id)
    loaded_maps = []
    remember_changes = engine.remember_changes

    def note_maps(play, earlier_play):
        loaded_maps.append(map_id in play.others)
        remember_changes(play, earlier_play)

    monkeypatch.setattr(engine, "remember_changes", note_maps)
    cast.mei.do(cast.campaign, "say", character=hero, text="Hello")
    cast.mei.do(f"characters/{hero}/", "damage", amount=1)
    cast.gm.do(f"characters/{hero}/", "expose", exposure="hidden")
    assert loaded_maps == [False, False, True]
