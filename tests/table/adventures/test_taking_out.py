"""Taking an adventure out leaves whole whatever the GM and the players have come to use."""

import json

import pytest

from campaigns.models import Sound
from sheets.models import SavedDraft
from tests.cast import at
from tests.table.adventures.test_bringing import HEAD, SHEET, adventure, bring, by_name, take_out


def write_page(cast, body):
    return cast.gm.post(f"{cast.campaign}pages/", title="Mine", body=body)["id"]


@pytest.mark.parametrize(("body", "sounds"), [("![[audio/rain.mp3]]", 1), ("![[Train.wav]]", 0)])
def test_a_sound_stays_exactly_if_a_page_has_a_button_for_it(cast, body, sounds):
    brought = bring(cast)
    write_page(cast, body)
    take_out(cast, brought)
    assert Sound.objects.count() == sounds


def test_a_page_stays_if_the_gm_links_to_it_and_so_does_the_text_that_it_embeds(cast):
    brought = bring(cast, adventure({"pages/Clue.md": "# End\n![[Riddle]]\n\n[[Chapter]]", "pages/Riddle.md": "Why?"}))
    write_page(cast, "See [[clue#End]].")
    assert take_out(cast, brought) == {"Clue": "in_use", "Riddle": "in_use"}


def test_a_scene_stays_once_it_has_been_shown_unless_that_was_undone(cast):
    scenes = [{"id": "inn", "title": "Inn"}, {"id": "mill", "title": "Mill"}, *HEAD["scenes"]]
    brought = bring(cast, adventure(scenes=scenes))
    cast.gm.post(f"{cast.campaign}scenes/", title="Mine")
    for title in ("Inn", "Mine", "Mill"):
        cast.gm.do(f"{cast.campaign}stage/", "show", scene=by_name(cast, "scenes")[title]["id"])
    cast.undo()
    assert take_out(cast, brought) == {"Inn": "shown"}


def test_a_map_stays_once_it_has_been_shown(cast):
    brought = bring(cast, adventure(maps=[{"id": "yard", "name": "Yard", "width": 8, "height": 8}, *HEAD["maps"]]))
    cast.gm.do(f"{cast.campaign}stage/", "show_map", map=by_name(cast, "maps")["Yard"]["id"])
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=cast.gm.post(f"{cast.campaign}scenes/", title="Mine")["id"])
    assert take_out(cast, brought) == {"Yard": "shown"}


@pytest.fixture
def with_monk(cast):
    monk = cast.gm.get(f"{cast.campaign}ruleset/")["archetypes"]["scholar"] | {"name": "Monk"}
    widow = {"id": "widow", "name": "Widow", "sheet": SHEET | {"archetype": "monk"}}
    rules = HEAD["house_rules"] | {"archetypes": {"monk": monk}}
    return bring(cast, adventure(house_rules=rules, characters=[widow, *HEAD["characters"][1:]]))


def test_what_goes_to_the_bin_can_be_restored_whole(cast, with_monk):
    cast.gm.do(at(by_name(cast, "characters")["Widow"]["id"]), "edit", name="Mother")
    cast.gm.patch(f"pages/{by_name(cast, 'pages')['Chapter']['id']}/", body="Mine now. ![[Rain.wav]]")
    assert take_out(cast, with_monk, force=True) == {}
    assert len(cast.gm.get(f"{cast.campaign}bin/")["results"]) == 2
    [monk] = cast.gm.get(f"{cast.campaign}ruleset/")["withheld"]["archetypes"].values()
    assert (monk["name"], Sound.objects.count()) == ("Monk", 1)


def test_an_entry_stays_while_a_player_is_making_a_character_with_it(cast, with_monk):
    cast.gm.post(f"{cast.campaign}adventures/{with_monk['id']}/share/", part="library")
    *_, monk = cast.gm.get(f"{cast.campaign}ruleset/")["archetypes"]
    state = json.dumps({"sheet": {"archetype": monk}})
    SavedDraft.objects.create(campaign_id=cast.id, user_id=cast.mei.user.id, state=state, format=3)
    take_out(cast, with_monk)
    assert cast.gm.get(f"{cast.campaign}ruleset/")["archetypes"][monk]["name"] == "Monk"
