"""Private notes stay with their writer and the GM, unless the GM hands them over."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from sheets.models import Note
from tests.cast import at
from tests.routes import Atlas, fetch

DIARY = "我的日記"


@pytest.fixture
def hero(cast):
    hero = cast.hero(cast.mei)
    cast.mei.patch(at(hero), notes=DIARY)
    return hero


def remove_mei(cast):
    cast.gm.call("delete", f"{cast.campaign}members/{cast.mei.user.id}/")


def pass_to_jun(cast, hero, how):
    if how == "handed over":
        cast.gm.do(at(hero), "hand_over", user=cast.jun.user.id)
        return
    if how == "removed":
        remove_mei(cast)
    elif how == "account deleted":
        cast.mei.submit("account/erase/", {"proof": "mei"})
    elif how == "made a spectator":
        cast.gm.patch(f"{cast.campaign}members/{cast.mei.user.id}/", role="spectator")
    else:
        cast.gm.do(at(hero), "hand_over")
    cast.jun.do(at(hero), "claim")


@pytest.mark.parametrize("how", ["removed", "account deleted", "made a spectator", "freed", "handed over"])
def test_the_next_player_starts_with_none_and_the_gm_keeps_both(cast, hero, how):
    pass_to_jun(cast, hero, how)
    assert cast.jun.get(at(hero))["notes"] == ""
    cast.jun.patch(at(hero), notes="new", notes_version=0)
    seen_by_gm = cast.gm.get(at(hero))
    assert (seen_by_gm["notes"], [notes["text"] for notes in seen_by_gm["earlier_notes"]]) == ("new", [DIARY])


def test_no_route_shows_them_to_the_next_player_even_on_a_copy(cast, hero):
    pass_to_jun(cast, hero, "removed")
    copy = cast.jun.do(at(hero), "copy")["character"]
    kept = cast.jun.post(f"{at(hero)}keep/")["id"]
    for path in Atlas(cast.id, [hero, copy, kept], words=["日記"]).paths("player"):
        assert DIARY not in fetch(cast.jun, path)[1], path
    assert DIARY in cast.gm.page(at(hero))


@pytest.mark.parametrize("arrival", ["imported", "brought"])
def test_notes_that_came_with_a_character_are_its_players_too(cast, hero, arrival):
    if arrival == "imported":
        file = cast.mei.request("get", f"{at(hero)}export/json/").getvalue()
        second = cast.mei.upload(f"{cast.campaign}imports/", file).json()["characters"][0]["id"]
    else:
        kept = cast.mei.post(f"{at(hero)}keep/")["id"]
        cast.mei.do(at(hero), "archive")
        second = cast.mei.post(f"vault/{kept}/bring/", campaign=cast.id)["character"]
    assert cast.mei.get(at(second))["notes"] == DIARY
    pass_to_jun(cast, second, "removed")
    assert cast.jun.get(at(second))["notes"] == ""


def test_their_writer_still_reads_them_and_has_them_back_with_the_character(cast, hero):
    pass_to_jun(cast, hero, "handed over")
    cast.jun.patch(at(hero), notes="俊的日記")
    for page in (cast.mei.page(at(hero)), fetch(cast.mei, "/account/data/")[1]):
        assert (DIARY in page, "俊的日記" in page) == (True, False)
    cast.undo()
    assert cast.mei.get(at(hero))["notes"] == DIARY


def test_the_gm_hands_them_over_once(cast, hero):
    pass_to_jun(cast, hero, "removed")
    cast.jun.patch(at(hero), notes="new")
    [earlier] = cast.gm.get(at(hero))["earlier_notes"]
    assert cast.jun.refused(f"{at(hero)}hand-over-notes/", notes=earlier["id"]) == (403, "gm_only")
    for _ in range(2):
        cast.gm.post(f"{at(hero)}hand-over-notes/", notes=earlier["id"])
    assert cast.jun.get(at(hero))["notes"] == f"new\n\n{DIARY}"


def test_notes_that_would_not_fit_are_refused_whole(cast, hero):
    pass_to_jun(cast, hero, "removed")
    cast.jun.patch(at(hero), notes="x" * 50_000)
    [earlier] = cast.gm.get(at(hero))["earlier_notes"]
    assert cast.gm.refused(f"{at(hero)}hand-over-notes/", notes=earlier["id"]) == (409, "notes_would_be_too_long")


def test_a_page_left_open_on_the_old_notes_cannot_save_them_as_the_new_players(cast, hero):
    old_version = cast.gm.get(at(hero))["notes_version"]
    pass_to_jun(cast, hero, "handed over")
    cast.jun.patch(at(hero), notes="new")
    assert cast.gm.refused(at(hero), "patch", notes=f"{DIARY}!", notes_version=old_version) == (409, "stale_text")


@pytest.mark.parametrize("how", ["freed", "handed over"])
def test_what_the_gm_wrote_for_a_ready_made_character_goes_with_it(cast, how):
    ready_made = cast.hero()
    cast.gm.patch(at(ready_made), notes="You are the heir.")
    pass_to_jun(cast, ready_made, how)
    assert cast.jun.get(at(ready_made))["notes"] == "You are the heir."


def test_an_upgrade_gives_notes_to_the_player_and_holds_back_those_of_a_free_character(cast, hero):
    left = cast.hero(cast.jun)
    cast.jun.patch(at(left), notes="俊的日記")
    cast.gm.do(at(left), "hand_over")
    # Earlier releases did not record whose the notes were.
    Note.objects.update(player="")
    migration = import_module("sheets.migrations.0003_private_notes_by_player")
    migration.record_players(apps, SimpleNamespace(connection=connection))

    assert cast.mei.get(at(hero))["notes"] == DIARY
    cast.mei.do(at(left), "claim")
    pass_to_jun(cast, hero, "handed over")
    assert [cast.mei.get(at(left))["notes"], cast.jun.get(at(hero))["notes"]] == ["", ""]
    assert [notes["text"] for notes in cast.gm.get(at(left))["earlier_notes"]] == ["俊的日記"]
