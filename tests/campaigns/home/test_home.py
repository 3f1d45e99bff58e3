"""The home page and the overview show each campaign as a story in progress."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts import tokens
from campaigns.home.cards import MOST_CAMPAIGN_CARDS, MOST_CHARACTER_CARDS
from core.models import Membership
from rules.registry import GAMES
from tests.cast import Cast, at
from tests.pictures import picture

pytestmark = pytest.mark.postgres


def card(person):
    return person.get("me/home/")["campaigns"][0]


def show_scene(cast, **fields):
    scene = cast.gm.post(f"{cast.campaign}scenes/", **fields)["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)


def test_the_first_start_offers_each_game_and_a_character(cast):
    page = cast.outsider.page("")
    assert page.count("Play the demo") == len(GAMES)
    assert "Make a character" in page
    assert 'value="arcana" checked' in cast.outsider.page("new-campaign/?system=arcana")
    assert 'value="alpha" checked' in cast.outsider.page("new-campaign/?system=chess")


def test_the_cover_is_the_games_picture_until_a_scene_is_shown(cast):
    cast.gm.post(f"{cast.campaign}scenes/", title="Crypt", backdrop="ward")
    assert card(cast.gm)["cover"] == {"picture": "/static/backdrops/town.svg", "title": "", "text": ""}

    image = cast.gm.upload(f"{cast.campaign}images/", picture()).json()["id"]
    show_scene(cast, title="Church", text="Bells ring. %%The priest did it.%%", image=image)
    cover = card(cast.mei)["cover"]
    assert (cover["title"], cover["text"].strip()) == ("Church", "Bells ring.")
    assert cast.mei.request("get", cover["picture"].removeprefix("/api/v1/")).status_code == 200
    for page in (cast.mei.page(""), cast.mei.page(cast.campaign)):
        assert f"/pictures/{image}/" in page
        assert "Bells ring." in page
        assert "priest" not in page

    cast.undo()
    assert card(cast.mei)["cover"]["title"] == ""
    assert card(cast.mei)["last_line"] is None


def test_the_last_line_is_the_last_that_everyone_heard_and_that_still_stands(cast):
    hero = cast.hero(cast.mei)
    cast.mei.do(cast.campaign, "say", text="Something *moved*.", character=hero)
    cast.jun.do(cast.campaign, "say", text="Oops")
    cast.jun.do(cast.campaign, "retract", revision=cast.revision)
    cast.jun.post(f"{cast.campaign}rolls/", expression="1d6")
    cast.gm.do(cast.campaign, "say", text="Psst", to=[cast.jun.user.id])
    line = card(cast.mei)["last_line"]
    assert (line["speaker"], line["text"]) == ("阿明", "Something moved.")

    cast.gm.do(cast.campaign, "narrate", text="Night falls.")
    line = card(cast.spectator)["last_line"]
    assert (line["speaker"], line["text"]) == (None, "Night falls.")


def test_a_turn_waits_for_its_player_alone(cast):
    hero = cast.hero(cast.mei)
    foe = cast.foe("Lurker")
    cast.start(foe, hero, hidden=[foe])
    assert card(cast.mei)["calls"] == []
    assert "Lurker" not in cast.mei.page("")

    cast.step("end_turn", character=foe)
    assert "Your turn · 阿明" in cast.mei.page("")
    assert card(cast.jun)["calls"] == []


def test_a_fight_waits_for_the_gm_at_a_foes_turn_and_at_the_end_of_a_round(db):
    cast = Cast("infinity")
    hero = cast.hero(cast.mei)
    foe = cast.foe()
    cast.start(foe, hero)
    assert "Waiting for you · " in cast.gm.page("")
    assert card(cast.mei)["waiting_fights"] == []

    cast.step("end_turn", character=foe)
    assert card(cast.gm)["waiting_fights"] == []

    cast.step("end_turn", character=hero)
    assert len(card(cast.gm)["waiting_fights"]) == 1


def test_a_called_check_waits_for_its_player_and_the_gm(cast):
    hero = cast.hero(cast.mei)
    cast.gm.do(cast.campaign, "call_check", stat="INS", characters=[hero], private=True)
    assert "Waiting for 阿明" in cast.mei.page("")
    assert card(cast.gm)["checks"][0]["characters"] == ["阿明"]
    assert card(cast.jun)["checks"] == []


def test_only_a_player_is_told_to_get_a_character(cast):
    cast.hero(cast.mei)
    people = (cast.gm, cast.mei, cast.jun, cast.spectator)
    assert [card(person)["needs_character"] for person in people] == [False, False, True, False]


def test_play_brings_a_campaign_to_the_front_and_a_secret_does_not(cast):
    newer = Cast()
    cast.foe("Lurker")
    cast.gm.do(cast.campaign, "say", text="Psst", to=[cast.jun.user.id])
    assert card(cast.mei)["id"] == newer.id
    cast.jun.do(cast.campaign, "say", text="Hello")
    assert card(cast.mei)["id"] == cast.id


def test_what_gets_no_card_is_still_listed(cast):
    tables = [cast, *(Cast() for _ in range(MOST_CAMPAIGN_CARDS + 1))]
    characters = [table.hero(cast.mei) for table in tables + tables]
    characters.append(cast.mei.post("vault/", system="arcana", name="旅人")["id"])
    cast.gm.patch(cast.campaign, archived=True)

    home = cast.mei.get("me/home/")
    assert len(home["campaigns"]) == MOST_CAMPAIGN_CARDS
    assert [listed["id"] for listed in home["more_campaigns"]] == [tables[1].id]
    assert [listed["id"] for listed in home["archived_campaigns"]] == [cast.id]
    assert len(home["characters"]) == MOST_CHARACTER_CARDS
    assert (home["characters"][0]["character"]["name"], home["characters"][0]["campaign_name"]) == ("旅人", None)
    page = cast.mei.page("")
    for path in [table.campaign for table in tables] + [at(character) for character in characters]:
        assert f'href="/{path}"' in page


def test_a_spectator_has_no_card_for_a_character_that_still_names_them(cast):
    cast.hero(cast.mei)
    # An undo can leave a character with an owner who no longer plays.
    Membership.objects.filter(campaign=cast.id, user=cast.mei.user).update(role="spectator")
    assert cast.mei.get("me/home/")["characters"] == []


def test_a_token_for_one_campaign_gets_only_that(cast):
    Cast().hero(cast.mei)
    cast.mei.post("vault/", system="arcana", name="旅人")
    cast.mei.token = tokens.issue(cast.mei.user, "one table", campaign=cast.id)
    home = cast.mei.get("me/home/")
    assert [listed["id"] for listed in home["campaigns"]] == [cast.id]
    assert home["characters"] == home["more_characters"] == []


def join_demo(cast, system):
    campaign = f"campaigns/{cast.gm.post('campaigns/', system=system, demo=True)['id']}/"
    cast.mei.post(f"invites/{cast.gm.post(f'{campaign}invites/')['code']}/accept/")
    cast.mei.do(at(cast.mei.get(f"{campaign}characters/")["results"][0]["id"]), "claim")


def test_more_campaigns_in_the_middle_of_fights_take_no_more_queries(cast):
    counts = []
    for systems in (["alpha"], [*GAMES, *GAMES]):
        for system in systems:
            join_demo(cast, system)
        for person in (cast.mei, cast.gm):
            person.page("")
            with CaptureQueriesContext(connection) as queries:
                person.page("")
            counts.append(len(queries))
    assert counts[:2] == counts[2:]


def test_the_overview_recalls_the_latest_game_night_without_its_secrets(cast):
    pages = f"{cast.campaign}pages/"
    cast.gm.post(pages, title="butler")
    body = "We **fled** from [[butler]].\n\n:::gm It was a trap. :::"
    cast.gm.post(pages, title="Night one", kind="night", visibility="table", body=body)
    cast.gm.post(pages, title="Night two", kind="night", body="Plans for an ambush")
    page = cast.mei.page(cast.campaign)
    assert "We fled from" in page
    for secret in ("butler", "a trap", "ambush"):
        assert secret not in page


def test_the_overview_says_that_a_fight_is_under_way(cast):
    cast.start(cast.hero(cast.mei), cast.foe())
    assert "A fight is under way: 夜襲, round 1." in cast.mei.page(cast.campaign)
