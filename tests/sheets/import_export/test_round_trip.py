import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.core.import_export.writing import export_character
from rules.registry import GAMES
from sheets.import_export import hktrpg, own
from sheets.import_export.detecting import Reader
from tests.cast import STATS
from tests.rules.table import Table
from tests.sheets.import_export.sheets import files_of, made, names, sheets_of

languages = st.sampled_from(["en", "hant", "hans"])


def content(table, character):
    """The sheet without its rows' ids, and with a trait that was never typed as the 1 that it means."""
    sheet = character.sheet.model_dump()
    sheet |= {name: [row | {"id": None} for row in sheet[name]] for name in character.sheet.lists()}
    if "plots" in sheet:
        # Having none of a rank is the same as never having had any.
        sheet["plots"] = {rank: count for rank, count in sheet["plots"].items() if count}
    return sheet | ({"traits": table.game.derive(character, table.ruleset).traits} if "traits" in sheet else {})


@pytest.mark.parametrize("system", GAMES)
@settings(max_examples=40)
@given(data=st.data(), name=names, language=languages, background=st.sampled_from(["", '=1+1\n第二行, "x"']))
def test_every_file_gives_back_the_sheet_that_it_was_made_from(system, data, name, language, background):
    table, character = made(system, name, data.draw(sheets_of(system)))
    reader, files = Reader(table.game, table.ruleset, "en"), files_of(table, character, language, background)
    for form in files.keys() - {"text"}:
        (back,) = reader.file(files[form]).arrivals
        assert (form, back.character.name, content(table, back.character)) == (
            form,
            character.name,
            content(table, character),
        )
        assert (form, back.texts, back.warnings) == (form, {"background": background, "notes": ""}, [])


@pytest.mark.parametrize("read_by", [{"HP": "10+VIT", "ST": "2*MND"}, {}, {"HP": "ST+8"}])
def test_a_file_keeps_its_gauges_under_any_formulas(read_by):
    table = Table(formulas={"HP": "10+VIT", "ST": "2*MND"})
    hero = table.hero()
    table.do("damage", hero, amount=4)
    other = Table(formulas=read_by)
    reader, files = Reader(other.game, other.ruleset, "en"), files_of(table, table[hero], "hant")
    for form in files.keys() - {"text"}:
        (back,) = reader.file(files[form]).arrivals
        numbers = other.game.derive(back.character, other.ruleset)
        assert (form, numbers.hp.current, numbers.hp.max, numbers.stress.max) == (form, 19, 23, 20)
        assert bool(back.character.sheet.overrides) == (other.ruleset.formulas != table.ruleset.formulas)


def test_a_file_whose_only_accent_could_be_a_chinese_character_comes_back():
    table, character = made("arcana", "é", {})
    reader, files = Reader(table.game, table.ruleset, "en"), files_of(table, character, "en")
    assert {reader.file(files[form]).arrivals[0].character.name for form in files.keys() - {"text"}} == {"é"}


@pytest.mark.parametrize("system", GAMES)
@settings(max_examples=30)
@given(data=st.data(), language=languages)
def test_a_forum_post_gives_back_every_number(system, data, language):
    table, character = made(system, "阿明", data.draw(sheets_of(system)))
    (back,) = Reader(table.game, table.ruleset, "en").file(files_of(table, character, language)["text"]).arrivals
    before, after = (
        export_character(table.game, table.ruleset, each, "", language).values for each in (character, back.character)
    )
    # A beast comes back with a gauge more, since a post with no archetype is taken for an Old Human's.
    numbers = {key: value for key, value in before.items() if isinstance(value, int)}
    assert {key: after[key] for key in numbers} == numbers


@pytest.mark.parametrize("system", GAMES)
@settings(max_examples=30)
@given(data=st.data(), name=names)
def test_our_own_file_holds_everything(system, data, name):
    table, character = made(system, name, data.draw(sheets_of(system)))
    table.do("apply_effect", character.id, template=data.draw(st.sampled_from(list(table.ruleset.effects))))
    character, texts = table[character.id], {"background": " a\n", "gm_notes": name}
    (back,) = Reader(table.game, table.ruleset, "en").text(own.write(table.game, character, texts, b"\0\xff")).arrivals
    assert (back.character.but(id=character.id), back.texts, back.portrait) == (character, texts, b"\0\xff")


@pytest.mark.parametrize("system", GAMES)
@settings(max_examples=20)
@given(data=st.data(), name=names, language=languages)
def test_a_palette_names_only_labels_that_are_exported_and_no_text_breaks_an_hktrpg_line(system, data, name, language):
    table, character = made(system, name, data.draw(sheets_of(system)))
    piece = json.loads(files_of(table, character, language)["ccfolia"])["data"]
    assert set(re.findall(r"{(.*?)}", piece["commands"])) <= {row["label"] for row in piece["params"]}
    line = hktrpg.write(export_character(table.game, table.ruleset, character, f"{name}\n{name}", language))
    assert re.fullmatch(r"\.char add name\[[^][~;]+\]~( (state|roll|notes)\[([^][~;:\n]+:[^][~;:\n]*;)+\]~)+", line)


HOUSE_RULES = {
    "alpha": {
        "weapons": {"axe": {"damage": "2d10"}, "whip": {"name": "長鞭", "damage": "1d4"}},
        "archetypes": {
            "clerk": GAMES["alpha"].starter_ruleset.model_dump()["archetypes"].popitem()[1] | {"name": "書記"}
        },
    },
    "infinity": {
        "weapons": {"whip": {"name": "長鞭", "damage": 4}},
        "armour": {"coat": {"name": "大衣", "defence": 3}},
    },
    "arcana": {
        "skills": {"sailing": {"name": "航海", "trait": next(iter(GAMES["arcana"].starter_ruleset.traits))}},
        "items": {"map": {"name": "海圖", "note": "缺了一角"}},
    },
}
USING_THEM = {"alpha": {"stats": STATS, "archetype": "clerk"}, "infinity": {}, "arcana": {"skills": {"sailing": 2}}}


@pytest.mark.parametrize("system", GAMES)
def test_a_sheet_is_the_same_in_a_campaign_with_other_house_rules(system):
    table = Table(system)
    table.ruleset = table.game.ruleset(HOUSE_RULES[system])
    key = table.make(USING_THEM[system], name="阿明")
    for rows in HOUSE_RULES[system].keys() & table[key].sheet.lists():
        for template in HOUSE_RULES[system][rows]:
            table.do("add_row", key, rows=rows, template=template)
    files, elsewhere = files_of(table, table[key], "hant"), Reader(table.game, table.game.starter_ruleset, "en")
    for form in files.keys() - {"text"}:
        (back,) = elsewhere.file(files[form]).arrivals
        assert (form, content(table, back.character)) == (form, content(table, table[key]))


@pytest.mark.parametrize(("edited", "damages"), [("斧；斧；杖中劍", ["1", "2", "1d6+2"]), ("斧", ["1"]), ("", [])])
def test_a_list_edited_in_a_spreadsheet_keeps_the_numbers_of_the_rows_that_stay(edited, damages):
    weapons = [{"name": "斧", "damage": "1"}, {"name": "斧", "damage": "2"}]
    table, character = made("alpha", "阿明", {"stats": STATS, "weapons": weapons})
    file = files_of(table, character, "hant")["csv"].replace("斧；斧".encode(), edited.encode())
    (back,) = Reader(table.game, table.ruleset, "en").file(file).arrivals
    assert [weapon.damage for weapon in back.character.sheet.weapons] == damages
