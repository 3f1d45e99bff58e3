"""Who hears what."""

import pytest

from tests.sounds import add_sound


class Jukebox:
    def __init__(self, cast):
        self.cast = cast
        self.stage = f"{cast.campaign}stage/"
        self.ids = {name: add_sound(cast, name) for name in ("rain", "drums", "bell")}

    def do(self, type, **fields):
        return self.cast.gm.do(self.stage, type, **fields)

    def play(self, name, **fields):
        self.do("play_sound", sound=self.ids.get(name), **fields)

    def scene(self, music=None):
        return self.do("create_scene", title="Inn", music=self.ids.get(music))["scene"]

    def map(self, music):
        map_id = self.cast.gm.post(f"{self.cast.campaign}maps/", name="Tower")["id"]
        self.cast.gm.do(f"maps/{map_id}/", "edit_map", music=self.ids[music])
        return map_id

    def heard(self, person):
        """The names of the sounds on a person's stage, which must be just those that they can fetch."""
        stage = person.get(self.stage)
        on_stage = [name for name, key in self.ids.items() if key in str(stage)]
        for name, key in self.ids.items():
            reply = person.request("get", f"{self.cast.campaign}sounds/{key}/file/")
            assert reply.status_code == (200 if name in on_stage else 404)
        return on_stage


@pytest.fixture
def box(cast):
    return Jukebox(cast)


def test_a_sound_is_secret_until_it_is_played_and_again_after_an_undo(cast, box):
    assert cast.gm.refused(f"{box.stage}commands/", type="play_sound", sound="nothing") == (404, "not_found")
    box.play("rain")
    box.play("bell", once=True)
    assert box.heard(cast.mei) == box.heard(cast.spectator) == ["rain", "bell"]
    assert cast.said(cast.mei) == []
    assert sorted(cast.said()) == ["Music: rain", "Sound: bell"]
    cast.undo()
    assert box.heard(cast.mei) == ["rain"]
    cast.undo()
    assert box.heard(cast.mei) == []
    assert 'id="sound"' not in cast.mei.page(f"{cast.campaign}table/")


def test_a_scenes_music_plays_while_it_is_shown_and_gives_way_to_the_gm(cast, box):
    inn, silent = box.scene("rain"), box.scene()
    assert box.heard(cast.mei) == []
    box.do("show", scene=inn)
    cast.start(cast.hero(cast.mei))
    assert box.heard(cast.mei) == ["rain"]
    box.do("show", scene=silent)
    assert box.heard(cast.mei) == []

    box.play("drums")
    box.do("show", scene=silent)
    assert box.heard(cast.mei) == ["drums"]
    box.do("show", scene=inn)
    assert box.heard(cast.mei) == ["rain"]
    box.play(None)
    box.do("edit_scene", scene=inn, title="The inn")
    assert box.heard(cast.mei) == []
    box.do("edit_scene", scene=inn, music=box.ids["bell"])
    assert box.heard(cast.mei) == ["bell"]
    cast.gm.call("delete", f"{cast.campaign}sounds/{box.ids['bell']}/")
    assert box.heard(cast.mei) == []


def test_a_maps_music_follows_each_player_through_a_way_out(cast, box):
    hall, cellar = box.map("rain"), box.map("drums")
    hero, other = cast.hero(cast.mei), cast.hero(cast.jun)
    path = f"maps/{hall}/"
    stairs = cast.gm.do(path, "add_pin", cell=[1, 1], title="Stairs", leads_to={"map": cellar, "cell": [3, 3]})["pin"]
    cast.gm.do(path, "put", character=hero, cell=[1, 2])
    cast.gm.do(path, "put", character=other, cell=[2, 1])
    cast.gm.do(path, "edit_map", name="Hall")
    box.do("show_map", map=hall)
    cast.mei.do(path, "take_way_out", character=hero, pin=stairs)
    assert "rain" in box.heard(cast.jun)
    assert box.ids["drums"] in cast.mei.get(box.stage)["sound"]["url"]
    assert cast.mei.request("get", f"{cast.campaign}sounds/{box.ids['drums']}/file/").status_code == 200

    box.play(None)
    cast.jun.do(path, "take_way_out", character=other, pin=stairs)
    assert box.heard(cast.jun) == box.heard(cast.mei) == ["drums"]
    cast.gm.do(f"maps/{cellar}/", "edit_map", music=None)
    assert box.heard(cast.mei) == []


def test_a_fight_on_a_map_has_its_music_once_it_is_no_secret(cast, box):
    box.do("show", scene=box.scene("rain"))
    path = f"maps/{box.map('drums')}/"
    cast.hero(cast.mei)
    cast.gm.do(path, "put_party", cell=[1, 1])
    fight = cast.gm.do(path, "place_foes", foe="rat", cell=[3, 1])["encounter"]
    assert box.heard(cast.mei) == ["rain"]
    cast.gm.do(f"encounters/{fight}/", "start")
    assert box.heard(cast.mei) == ["drums"]


def test_each_group_hears_its_own_and_a_newcomer_nothing_from_before(cast, box):
    hero, other = cast.hero(cast.mei), cast.hero(cast.jun)
    group = cast.gm.do(cast.campaign, "split", name="Scouts", characters=[hero])["group"]
    box.play("rain", group=group)
    box.play("bell", group=group, once=True)
    box.play("drums", group="rest")
    assert (box.heard(cast.mei), box.heard(cast.jun)) == (["rain", "bell"], ["drums"])
    assert 'id="sound"' not in cast.gm.page(f"{cast.campaign}screen/")
    cast.gm.do(cast.campaign, "regroup", group=group, characters=[other])
    assert box.heard(cast.jun) == ["rain"]
    box.play("drums")
    assert box.heard(cast.mei) == box.heard(cast.spectator) == ["drums"]


def test_a_page_has_a_button_for_the_gm_which_follows_a_rename_and_tells_players_nothing(cast, box):
    body = "It tolls. ![[audio/Bell.mp3]]\n\n![[scream.ogg]]"
    page = cast.gm.post(f"{cast.campaign}pages/", title="Tower", body=body, visibility="table")["id"]
    table = f"{cast.campaign}live/table_page/?poll&notes={page}"
    notes = str(cast.gm.browser.get(f"/{table}&as=gm").json()["regions"]["notes"])
    assert "Play once: audio/Bell.mp3" in notes
    assert box.ids["bell"] in notes
    assert "Add the missing sound: scream.ogg" in notes
    assert "&quot;It tolls.&quot;" in notes

    seen = cast.mei.get(f"pages/{page}/")
    assert seen["body"] == "It tolls. ![[♪]]\n\n![[♪]]"
    assert "Bell" not in str(seen) + cast.mei.page(f"{table}&as=player")
    cast.gm.patch(f"{cast.campaign}sounds/{box.ids['bell']}/", name="Gong [2]")
    assert cast.gm.get(f"pages/{page}/")["body"] == "It tolls. ![[Gong ［2］.wav]]\n\n![[scream.ogg]]"
    assert cast.mei.get(f"pages/{page}/") == seen


@pytest.mark.parametrize("name", ["B: Gong", "Gong \U0001f9df\u200d\u2640"])
def test_a_pages_button_works_whatever_the_sound_is_renamed_to(cast, box, name):
    page = cast.gm.post(f"{cast.campaign}pages/", title="Tower", body="![[Bell.wav]]")["id"]
    cast.gm.patch(f"{cast.campaign}sounds/{box.ids['bell']}/", name=name)
    notes = cast.gm.browser.get(f"/{cast.campaign}live/table_page/?poll&notes={page}&as=gm").json()["regions"]["notes"]
    assert f"Play once: {name[:4]}" in str(notes)
