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


@pytest.fixture
def story(cast):
    hero = cast.hero(cast.mei)
    scene = cast.gm.post(f"{cast.campaign}scenes/", title="Church", text="*Candles*.", backdrop="town")["id"]
    cast.gm.do(f"{cast.campaign}stage/", "show", scene=scene)
    cast.mei.do(at(hero), "set_look", colour="teal")
    cast.mei.do(cast.campaign, "say", text="**Who** is [b]there?", character=hero)
    cast.mei.do(cast.campaign, "say", text="/me kneels", character=hero)
    cast.jun.do(cast.campaign, "say", text="tea?", channel="aside")
    for command in ("strike", "retract"):
        cast.jun.do(cast.campaign, "say", text="oops")
        cast.gm.do(cast.campaign, command, revision=cast.revision)
    return lambda query="": cast.mei.page(f"{cast.campaign}replay/?{query}")


def test_the_replay_for_a_forum(story):
    assert story("form=bbcode").split("\n\n") == [
        "[size=6][b]篝火之夜[/b][/size]",
        "[size=4][b]Church[/b][/size]",
        "[i]Candles[/i].",
        "[color=#30a692][b]阿明[/b][/color]: [b]Who[/b] is ［b］there?",
        "[color=#30a692][b]阿明[/b][/color] kneels\n",
    ]


@pytest.mark.parametrize("form", ["html", "markdown", "bbcode"])
def test_asides_and_bookkeeping_are_told_only_when_asked_for_and_struck_lines_never(story, form):
    def told(query):
        return [words in story(f"form={form}&{query}") for words in ("kneels", "tea?", "is created", "oops")]

    assert told("") == [True, False, False, False]
    assert told("asides=true") == [True, True, False, False]
    assert told("bookkeeping=true") == [True, False, True, False]


def test_the_html_replay_carries_its_backdrop(story):
    # One is the backdrop, and the other is the drawn portrait of whoever speaks.
    assert story().count("data:image/svg+xml") == 2


def test_a_text_replay_sets_an_events_details_apart_from_its_sentence(cast):
    cast.gm.do(at(cast.hero(cast.mei)), "damage", amount=2)
    replay = cast.gm.page(f"{cast.campaign}replay/?form=markdown")
    assert "takes 2 damage · HP" in replay
