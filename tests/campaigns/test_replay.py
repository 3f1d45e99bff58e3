import pytest

from tests.cast import at


def test_a_replay_holds_one_night_in_one_edition_without_what_was_undone(cast):
    hero = cast.hero(cast.mei)
    cast.gm.do(cast.campaign, "begin_night", name="One")
    cast.gm.do(cast.campaign, "say", text="Halt!", alias="Guard")
    cast.mei.do(cast.campaign, "say", text="psst", character=hero, to=[cast.jun.user.id])
    cast.mei.post(f"{cast.campaign}rolls/", expression="2d6 jump", faces=[3, 4])
    cast.gm.do(at(hero), "damage", amount=13)
    cast.undo()
    cast.gm.do(cast.campaign, "begin_night", name="Two")
    cast.gm.do(cast.campaign, "say", text="later")
    night = cast.mei.get(f"{cast.campaign}nights/")["results"][0]["id"]
    replay = f"{cast.campaign}replay/?form=markdown&night={night}"
    assert cast.gm.page(replay) == "# 篝火之夜 · One\n\n## One\n\nGuard: Halt!\n\n> mei: 2d6 jump \\[3 4\\] = 7\n"
    assert "🔒 阿明: (whispers to jun) psst" in cast.gm.page(f"{replay}&edition=gm")
    assert "Halt" not in cast.gm.page(f"{replay}&show=rolls")


@pytest.mark.parametrize("text", ["psst", "1d6"])
def test_a_whisper_reaches_its_listener_and_the_gm_alone(cast, text):
    cast.mei.do(cast.campaign, "say", text=text, to=[cast.jun.user.id])
    assert [bool(cast.said(each)) for each in (cast.mei, cast.jun, cast.gm, cast.spectator)] == [
        True,
        True,
        True,
        False,
    ]
    assert cast.mei.refused(f"{cast.campaign}commands/", type="say", text="x", alias="King") == (403, "gm_only")
