import pytest

from rules.characters import GM
from rules.games.alpha.game import Alpha
from tests.rules.table import JUN, MEI, Table, refused


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def hero(table):
    return table.hero(MEI, AGI=14)


@pytest.fixture
def changes(monkeypatch):
    """What the game is asked to do. Each game's own tests say what it then does."""
    asked = []
    monkeypatch.setattr(type(Alpha.sheet), "change_gauge", lambda game, play, *change: asked.append(change))
    return asked


@pytest.mark.parametrize(
    "text",
    [
        ".rh 1d100 lying?",
        "。rh d20",
        "．ＲＨ　ｄ２０",
        ".rhd20",
        "!rh d20",
        ".wwh 3",
        "dr 2d6",
        "ddr 2d6 trap",
        "ddr2d6",
        "/gmroll 1d20",
        " .rh d20",
        "dr choice[a,b]",
    ],
)
def test_a_bots_secret_roll_is_for_the_roller_and_the_gm(table, text):
    table.do("say", by=MEI, text=text)
    (event,) = table.events
    assert event.code.startswith("rolled")
    assert event.readers == ("mei",)


def test_a_sheets_value_needs_no_braces(table, hero):
    assert table.do("say", hero, MEI, text="2d6+敏捷", faces=[1, 2])["total"] == 17
    assert table.do("say", hero, MEI, text="敏捷+2d6", faces=[1, 2])["total"] == 17
    with refused("label_without_sheet"):
        table.do("say", by=MEI, text="2d6+敏捷")


def test_a_roll_of_faces_only_has_no_total(table):
    assert table.do("say", text="3B6", faces=[5, 2, 4]) == {"total": None, "success": None, "faces": [5, 2, 4]}
    assert "total" not in table.events[0].values


@pytest.mark.parametrize(
    ("text", "gauge", "by"),
    [
        (":耐久-3", "hp", -3),
        ("：耐久－３", "hp", -3),
        (":hp + 2", "hp", 2),
        (":HP-3 被砍", "hp", -3),
        (":HP-(1+2)*2", "hp", -6),
        (":ST+1", "stress", 1),
        (":压力+敏捷", "stress", 14),
    ],
)
def test_a_gauge_line_changes_the_speakers_gauge(table, hero, changes, text, gauge, by):
    table.do("say", hero, MEI, text=text)
    assert changes == [(hero, gauge, by)]
    assert "said" not in table.codes


def test_a_gauge_can_be_set_and_setting_it_to_what_it_is_changes_nothing(table, hero, changes):
    full = table.game.sheet.gauges(table[hero], table.ruleset)[0].value
    table.do("say", hero, MEI, text=":HP=5")
    table.do("say", hero, MEI, text=f":HP={full}")
    assert changes == [(hero, "hp", 5 - full)]
    assert table.codes == ["gauge_unchanged"]


def test_the_dice_of_a_gauge_line_are_shown(table, hero, changes):
    table.do("say", hero, MEI, text=":HP-2d6", faces=[3, 4])
    assert changes == [(hero, "hp", -7)]
    assert (table.events[0].values["formula"], table.events[0].values["total"]) == (":HP-2d6", 7)


def test_the_dice_of_a_foes_gauge_line_stay_with_the_gm(table, changes):
    table.do("say", table.hero(npc=True), GM, text=":HP-{AGI}")
    assert [event.readers for event in table.events] == [()]


@pytest.mark.parametrize(
    ("text", "fields", "code"),
    [
        (":MP-3", {}, "unknown_gauge"),
        (":HP-", {}, "bad_gauge_line"),
        (":HP*2", {}, "bad_gauge_line"),
        (":HP-1d6>3", {}, "bad_gauge_line"),
        (":HP-1d6+2", {}, "amount_needs_brackets"),
        (":HP-3 :ST+1", {}, "one_gauge_a_line"),
        (":HP-3:ST+1", {}, "one_gauge_a_line"),
        (":HP-1.5", {}, "bad_roll"),
        (":HP-9999999", {}, "number_too_large"),
        (":HP-3", {"secret": True}, "gauge_in_secret"),
        (":HP-3", {"to": ["jun"]}, "gauge_in_secret"),
    ],
)
def test_a_doubtful_gauge_line_is_refused(table, hero, changes, text, fields, code):
    with refused(code):
        table.do("say", hero, MEI, text=text, **fields)
    assert changes == []


def test_a_gauge_line_needs_a_character_of_ones_own(table, hero, changes):
    with refused("gauge_without_character"):
        table.do("say", by=MEI, text=":HP-3")
    with refused("not_yours"):
        table.do("say", hero, JUN, text=":HP-3")
    assert changes == []


@pytest.mark.parametrize("text", [":-)", ":D +1", ":3", ":well-done:", ":+1:", "HP-3"])
def test_a_smile_is_not_a_gauge_line(table, hero, text):
    table.do("say", hero, MEI, text=text)
    assert table.codes == ["said"]
