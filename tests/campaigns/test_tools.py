"""What outside tools are given: who they are, metadata, a roll's line, and bots."""

import pytest

from tests.cast import Bot, at


@pytest.fixture
def bot(cast):
    return Bot(cast, acting_for=cast.mei)


def test_a_bot_rolls_as_its_player_and_the_log_says_both(cast, bot):
    hero = cast.hero(cast.mei)
    assert (bot.get("me/")["name"], bot.get("me/")["via"]) == ("mei", "骰子")
    bot.do(at(hero), "check", stat="PHY")
    assert (cast.log()[-1]["author"], cast.log()[-1]["via"]) == ("mei", "骰子")
    assert "骰子" in cast.jun.page(f"{cast.campaign}log/")


def test_a_bot_has_its_players_secrets_and_no_others(cast, bot):
    for person in (cast.mei, cast.jun):
        cast.gm.do(cast.campaign, "say", text=f"to {person.user.name}", to=[person.user.id])
    assert cast.said(bot) == cast.said(cast.mei) != cast.said(cast.jun)
    bot.handle = None
    assert cast.said(bot) == cast.said(cast.spectator)
    assert bot.refused(f"{cast.campaign}rolls/", expression="1d6")[0] == 403


def test_a_bot_does_not_reach_its_players_seat_or_vault(cast, bot):
    assert bot.refused(f"{cast.campaign}members/{cast.mei.user.id}/", "delete") == (403, "not_for_bots")
    assert [bot.refused(path, "get")[0] for path in ("vault/", "me/data/")] == [403, 403]


@pytest.mark.parametrize("ending", ["unlinked", "promoted", "removed"])
def test_a_link_ends(cast, bot, ending):
    seat = f"{cast.campaign}members/{cast.mei.user.id}/"
    if ending == "unlinked":
        cast.mei.call("put", f"{cast.campaign}bots/{bot.id}/link/", {"handle": None})
    else:
        cast.gm.request("patch" if ending == "promoted" else "delete", seat, {"role": "gm"})
    assert bot.refused("me/", "get") == (403, "not_linked")


def test_a_roll_answers_with_its_dice_and_a_line_that_mentions_nobody(cast):
    roll = cast.mei.post(f"{cast.campaign}rolls/", expression="2d6+1 @everyone", faces=[3, 4])["roll"]
    assert (len(roll["dice"]), roll["private"]) == (2, False)
    assert "8" in roll["line"]
    assert "@everyone" not in roll["line"]
    assert cast.mei.post(f"{cast.campaign}rolls/", expression="S2d6")["roll"]["private"]


def test_metadata_is_merged_limited_and_read_with_the_sheet(cast):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.mei.patch(at(hero), metadata={"bot": {"colour": "red", "xp": 1}})
    cast.mei.patch(at(hero), metadata={"bot": {"xp": 2}})
    assert cast.mei.refused(at(hero), "patch", metadata={"x": "字" * 6000}) == (413, "too_large")
    assert cast.jun.get(at(hero))["metadata"] == {"bot": {"colour": "red", "xp": 2}}
    cast.gm.patch(at(foe), metadata={"weakness": "silver"})
    cast.gm.do(at(foe), "expose", exposure="seen")
    assert "silver" not in str(cast.mei.get(at(foe)))
    copy = cast.gm.upload("campaigns/import/", cast.gm.request("get", f"{cast.campaign}export/").getvalue()).json()
    [twin] = [each for each in cast.gm.get(f"campaigns/{copy['id']}/characters/")["results"] if not each["npc"]]
    assert cast.gm.get(at(twin["id"]))["metadata"] == {"bot": {"colour": "red", "xp": 2}}


def test_a_bot_is_never_made_a_gm(cast, bot):
    assert cast.gm.refused(f"{cast.campaign}members/{bot.id}/", "patch", role="gm") == (409, "bot_stays_a_bot")
