"""The largest 無限恐怖 sheet that can be saved stops no page from opening."""

import pytest

from rules.registry import GAMES
from tests.cast import Cast, at
from tests.rules.games.infinity.test_largest_values import LARGEST, SMALLEST


@pytest.mark.parametrize("sheet", [LARGEST, SMALLEST], ids=["largest", "smallest"])
def test_every_page_opens_on_the_turn_of_an_extreme_sheet(db, sheet):
    film = Cast("infinity")
    hero = film.make(sheet, film.mei)
    foe = film.make(sheet, npc=True)
    film.start(hero, foe)
    film.gm.do(film.campaign, "call_check", characters=[hero], attribute="strength", modifier=999)
    film.gm.do(at(hero), "stir_gene_lock")
    film.mei.do(at(hero), "open_gene_lock")
    film.mei.do(at(hero), "check", attribute="strength")

    paths = [f"{film.campaign}table/", at(hero), f"{film.campaign}explain/?term=defence&character={hero}"]
    paths += [f"{at(hero)}dialogs/{name}/" for name in GAMES["infinity"].sheet.dialogs]
    for person in (film.gm, film.mei):
        statuses = {path: person.browser.get(f"/{path}").status_code for path in paths}
        assert statuses == dict.fromkeys(paths, 200)
        assert person.get(film.fight)["round"] == 1
    assert film.spectator.page(f"{film.campaign}table/")
