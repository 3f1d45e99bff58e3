"""A hidden foe, and markup that a user has typed, are in no page that a player receives."""

from tests.cast import at
from tests.swapping import everything_for


def test_a_hidden_foe_that_rolls_and_acts_is_in_nothing_a_player_receives(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Lurker")
    cast.prepare(hero, foe, hidden=[foe])
    cast.step("initiative", character=foe, faces=[20] * 3)
    cast.step("initiative", character=hero, faces=[1] * 3)
    cast.step("start")
    cast.declare_all()
    cast.step("attack", character=foe, target=hero, damage="3", faces=[12] * 3)
    seen = "".join(everything_for("mei", cast, [hero])).replace("q=Lurker", "").replace('value="Lurker"', "")
    assert "Lurker" not in seen
    assert foe not in seen
    assert "阿明 takes 3 damage" in cast.said(cast.mei)
    assert not any(row["active"] or row["done"] for row in cast.mei.get(cast.fight)["combatants"])


def test_naming_a_hidden_foe_is_answered_as_naming_nobody(cast):
    hero, foe = cast.hero(cast.mei), cast.foe()
    cast.start(hero, foe, hidden=[foe])
    answers = [
        cast.mei.request("post", f"{cast.fight}commands/", {"type": "attack", "character": hero, "target": target})
        for target in (foe, "nobody")
    ]
    assert answers[0].status_code == 404
    assert answers[0].content == answers[1].content


def test_the_shared_screen_shows_no_secret_even_to_the_gm(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Lurker")
    cast.start(hero, foe, hidden=[foe])
    assert "Lurker" in cast.gm.page(f"{cast.campaign}table/")
    assert "Lurker" not in cast.gm.page(f"{cast.campaign}screen/")


def test_a_known_villain_can_lie_in_ambush(cast):
    hero, foe = cast.hero(cast.mei), cast.foe("Villain")
    cast.gm.do(at(foe), "expose", exposure="seen")
    before = cast.mei.get(at(foe))
    cast.start(hero, foe, hidden=[foe])
    assert cast.mei.get(at(foe)) == before
    assert cast.mei.post(f"{at(hero)}odds/", type="check", stat="PHY", opponent=foe)["chance"] is None
    assert not any("Villain" in line for line in cast.said(cast.mei))


def test_a_foe_that_is_hidden_again_is_gone_for_players(cast):
    foe = cast.foe()
    cast.start(foe)
    cast.step("hide", character=foe)
    assert cast.mei.refused(at(foe), "get") == (404, "not_found")


def test_what_users_type_stays_text_on_every_page(cast):
    trap = '<img src=x onerror="alert(1)">{character}'
    hero = cast.hero(cast.mei, name=trap)
    cast.mei.do(at(hero), "add_effect", name=trap)
    cast.mei.do(at(hero), "add_row", rows="items", values={"name": trap, "note": trap})
    cast.mei.do(cast.campaign, "say", text=trap, character=hero)
    cast.mei.do(cast.campaign, "say", text=f"1d6 for {trap}")
    cast.mei.patch(at(hero), notes=f"</textarea>{trap}")
    cast.gm.patch(cast.campaign, name=trap)
    cast.start(hero, cast.foe(trap))
    for path in (
        cast.campaign,
        f"{cast.campaign}table/",
        f"{cast.campaign}members/",
        at(hero),
        f"{at(hero)}dialogs/check/",
    ):
        html = cast.mei.page(path)
        assert "&lt;img src=x" in html
        assert "<img src=x" not in html
