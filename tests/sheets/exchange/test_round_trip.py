import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.exchange.writing import write_out
from rules.registry import GAMES
from sheets.exchange import hktrpg, own
from sheets.exchange.detecting import Reader
from tests.sheets.exchange.sheets import files_of, made, names, sheets_of

languages = st.sampled_from(["en", "hant", "hans"])


def content(table, character):
    """The sheet without its rows' ids, and with a trait that was never typed as the 1 that it means."""
    sheet = character.sheet.model_dump()
    sheet |= {name: [row | {"id": None} for row in sheet[name]] for name in character.sheet.lists()}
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


@pytest.mark.parametrize("system", GAMES)
@settings(max_examples=30)
@given(data=st.data(), language=languages)
def test_a_forum_post_gives_back_every_number(system, data, language):
    table, character = made(system, "阿明", data.draw(sheets_of(system)))
    (back,) = Reader(table.game, table.ruleset, "en").file(files_of(table, character, language)["text"]).arrivals
    before, after = (
        write_out(table.game, table.ruleset, each, "", language).values for each in (character, back.character)
    )
    assert {k: v for k, v in after.items() if isinstance(v, int)} == {
        k: v for k, v in before.items() if isinstance(v, int)
    }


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
    line = hktrpg.write(write_out(table.game, table.ruleset, character, f"{name}\n{name}", language))
    assert re.fullmatch(r"\.char add name\[[^][~;]+\]~( (state|roll|notes)\[([^][~;:\n]+:[^][~;:\n]*;)+\]~)+", line)
