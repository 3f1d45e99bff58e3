"""Drawn portraits: that each one exists, and who wears which."""

from xml.etree import ElementTree

import pytest
from django.test import Client

from campaigns import drawings
from core.templatetags.formatting import pack_mark
from rules.core.looks import STRANGERS
from rules.registry import GAMES
from tests.cast import STATS, Cast, at


def drawing_of(cast, character, person=None):
    rows = (person or cast.gm).get(f"{cast.campaign}characters/")["results"]
    return next(row["drawing"] for row in rows if row["id"] == character)


def test_the_drawings_are_just_those_that_the_games_offer():
    offered = set()
    for game in GAMES.values():
        offered.update(game.drawings(with_foes=True))
        assert all(foe.drawing for foe in game.starter_ruleset.foes.values())
    assert offered == drawings.shipped()


def test_every_drawing_is_sound_and_takes_its_wearers_colour():
    for key in drawings.shipped():
        svg = drawings.paint(key, "teal")
        for element in ElementTree.fromstring(svg).iter():
            assert "" not in element.attrib.values(), key
        assert drawings.paint(key, "rose", cut_out=True) != drawings.paint(key, "teal", cut_out=True)


@pytest.mark.parametrize(("path", "status"), [("teal/rat", 200), ("pink/rat", 404), ("teal/unicorn", 404)])
def test_anyone_gets_a_drawing_that_exists(db, path, status):
    assert Client().get(f"/drawings/{path}.svg").status_code == status


def test_an_archetype_that_the_gm_added_is_drawn_as_a_stranger():
    assert drawings.address("sage", "teal") in [drawings.address(key, "teal") for key in STRANGERS]


@pytest.mark.parametrize(
    ("system", "sheet", "drawing"),
    [
        ("alpha", {"archetype": "hunter", "stats": STATS}, "hunter"),
        ("infinity", {"skills": {"medicine": 1, "crafts:joinery": 3}}, "hacker"),
        ("infinity", {"object": True}, "crate"),
        ("arcana", {"race": "human", "category": "medium"}, "medium"),
        ("arcana", {"race": "beastkin", "category": "medium"}, "beastkin"),
    ],
)
def test_a_character_wears_what_suits_its_sheet_in_lists_and_in_talk(db, system, sheet, drawing):
    cast = Cast(system)
    hero = cast.make(sheet, cast.mei)
    cast.mei.do(at(hero), "set_look", colour="teal")
    cast.mei.do(cast.campaign, "say", text="hello", character=hero)
    for page in ("characters/", "log/"):
        html = cast.jun.page(cast.campaign + page)
        assert f"/drawings/teal/{drawing}.svg" in html
        assert f'data-game="{system}"' in html
    replay = cast.jun.page(f"{cast.campaign}replay/?form=html")
    assert f'id="picture-{drawing}-teal"' in replay
    assert f'href="#picture-{drawing}-teal"' in replay


def test_an_npc_is_a_stranger_until_its_sheet_is_open(cast):
    npc = cast.make({"archetype": "heretic", "stats": STATS}, npc=True)
    cast.gm.do(at(npc), "expose", exposure="seen")
    assert drawing_of(cast, npc, cast.mei) in STRANGERS
    cast.gm.do(at(npc), "expose", exposure="open")
    assert drawing_of(cast, npc, cast.mei) == "heretic"


def test_a_foe_keeps_its_kind_under_another_name_or_colour_and_in_a_copy(cast):
    cast.prepare()
    [foe] = cast.step("add_foes", foe="hound")["characters"]
    cast.gm.patch(at(foe), name="Rex")
    cast.gm.do(at(foe), "set_look", colour="teal")
    copy = cast.gm.do(at(foe), "copy")["character"]
    assert [cast.gm.get(at(character))["drawing"] for character in (foe, copy)] == ["hound", "hound"]


def test_a_player_chooses_a_drawing_and_gives_the_choice_back(cast):
    hero = cast.make({"archetype": "hunter", "stats": STATS}, cast.mei)
    dialog = cast.mei.page(f"{at(hero)}dialogs/look/")
    assert 'value="scholar"' in dialog
    assert 'value="hound"' not in dialog
    for chosen, shown in (("scholar", "scholar"), ("unicorn", "scholar"), ("", "hunter")):
        cast.mei.submit(f"{at(hero)}do/", {"type": "set_look", "drawing?": chosen})
        assert drawing_of(cast, hero) == shown


def test_a_speakers_drawing_stands_in_the_scene(cast):
    hero = cast.make({"archetype": "hunter", "stats": STATS}, cast.mei)
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Church")["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    cast.mei.do(cast.campaign, "say", text="hello", character=hero)
    assert "hunter.svg?cut-out" in cast.jun.page(f"{cast.campaign}table/")


@pytest.mark.parametrize(("name", "mark"), [("Rat 12", "12"), ("管線鼠 B", "B"), ("Old Tom", ""), ("7", "")])
def test_a_token_bears_the_mark_that_tells_it_from_its_pack(name, mark):
    assert pack_mark(name) == mark


def test_a_hidden_foe_that_speaks_does_not_show_its_kind(cast):
    cast.prepare(cast.hero(cast.mei))
    cast.gm.do(cast.fight, "add_foes", foe="widow", hidden=True)
    widow = next(row["id"] for row in cast.gm.get(f"{cast.campaign}characters/")["results"] if row["npc"])
    cast.gm.patch(at(widow), name="A voice")
    cast.gm.do(cast.campaign, "say", character=widow, text="Come closer.", aloud=True)
    for seen in (str(cast.mei.get(f"{cast.campaign}log/")), cast.mei.page(f"{cast.campaign}table/")):
        assert "Come closer." in seen
        assert "widow" not in seen
