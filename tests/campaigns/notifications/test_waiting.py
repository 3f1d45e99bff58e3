"""What waits for a player, and what the GM sees and does about it."""

from datetime import datetime, timedelta

from django.utils import timezone

from accounts import tokens
from campaigns.home import cards
from core.live import looking
from core.models import Entry
from tests.campaigns.notifications.watching import subscribe
from tests.cast import Cast, at


def waiting(person):
    return [(row["campaign"], row["character"], row["what"]) for row in person.get("me/waiting/")["results"]]


def test_home_lists_what_waits_in_campaigns_that_have_no_card_and_in_every_fight(cast, monkeypatch):
    monkeypatch.setattr(cards, "MOST_CAMPAIGN_CARDS", 0)
    monkeypatch.setattr(cards, "MOST_CHARACTER_CARDS", 0)
    first, second = cast.hero(cast.mei), cast.hero(cast.mei, "Second")
    cast.start(first, cast.foe())
    cast.prepare(second)
    cast.step("start")
    other = Cast("infinity")
    third = other.hero(other.mei, "Third")
    other.start(third, other.foe())

    here = [(cast.id, first, "turn"), (cast.id, second, "declaration")]
    assert waiting(cast.mei) == [*here, (other.id, third, "turn")]
    assert "Second · 篝火之夜" in cast.mei.page("")
    assert [waiting(person) for person in (cast.gm, cast.jun, cast.spectator)] == [[], [], []]

    other.mei.token = tokens.issue(cast.mei.user, "held", campaign=cast.id)
    assert waiting(other.mei) == here
    other.gm.call("delete", other.campaign)
    assert waiting(cast.mei) == here


def test_the_gm_sees_who_has_been_awaited_since_when(cast):
    first, second = cast.hero(cast.mei), cast.hero(cast.jun, "Jin")
    cast.gm.do(cast.campaign, "call_check", stat="INS", characters=[second])
    Entry.objects.update(at=timezone.now() - timedelta(days=2, minutes=1))
    cast.start(first, second)
    Entry.objects.filter(at__gt=timezone.now() - timedelta(days=1)).update(at=timezone.now() - timedelta(hours=3))
    cast.gm.do(cast.campaign, "call_check", stat="PHY", characters=[second])
    cast.gm.do(at(first), "damage", amount=1)

    ages = []
    for player in cast.gm.get(f"{cast.campaign}awaited/")["results"]:
        for wait in player["waits"]:
            age = timezone.now() - datetime.fromisoformat(wait["since"])
            ages.append((player["name"], wait["what"], age // timedelta(hours=1)))
    assert ages == [("jun", "check", 48), ("jun", "check", 0), ("mei", "turn", 3)]
    dialog = cast.gm.page(f"{cast.campaign}awaited/")
    assert "Awaited for 2\xa0days" in dialog
    assert "Awaited for less than a minute" in dialog


def test_a_nudge_says_how_far_it_got_and_cannot_be_repeated_at_once(cast, push_service, monkeypatch):
    def path(person):
        return f"{cast.campaign}awaited/{person.user.id}/nudge/"

    cast.hero(cast.mei), cast.hero(cast.jun, "Jin")
    assert cast.gm.refused(path(cast.mei)) == (409, "not_awaited")
    cast.gm.do(cast.campaign, "call_check", stat="INS")
    assert cast.gm.post(path(cast.mei)) == {"looking": False, "push": "none", "discord": "none"}

    phone, broken = subscribe(push_service, cast.mei), subscribe(push_service, cast.jun)
    with monkeypatch.context() as patch:
        patch.setattr(looking, "users", lambda campaign_id: {cast.mei.user.id})
        assert cast.gm.post(path(cast.mei))["looking"]
    assert cast.gm.post(path(cast.mei))["push"] == "sent"
    assert cast.gm.refused(path(cast.mei)) == (429, "too_often")
    assert phone.texts == ["The GM is waiting for you.\nThe GM calls for a check: Instinct · 阿明"]
    broken.status = 500
    assert cast.gm.post(path(cast.jun))["push"] == "failed"


def test_a_player_with_a_character_in_each_group_is_awaited_at_both_groups_cards(db):
    cast = Cast("arcana")
    scout, guard = cast.hero(cast.mei), cast.hero(cast.mei, "Second")
    group = cast.gm.do(cast.campaign, "split", name="地窖", characters=[scout])["group"]
    for character, place in ((scout, group), (guard, "rest")):
        contest = {"active": {"character": character, "skill": "melee"}, "passive": {"values": [5]}}
        cast.gm.post(f"{cast.campaign}cards/commands/?group={place}", type="contest", **contest)

    assert set(waiting(cast.mei)) == {(cast.id, scout, "cards"), (cast.id, guard, "cards")}
    [player] = cast.gm.get(f"{cast.campaign}awaited/?group={group}")["results"]
    assert {wait["character"] for wait in player["waits"]} == {scout, guard}
    assert {wait["character"]: wait["group"] == group for wait in player["waits"]} == {scout: True, guard: False}
    assert f'href="/{cast.campaign}table/?group={group}"' in cast.mei.page("")
