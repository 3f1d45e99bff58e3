"""What the Lord God has given, into and out of files."""

import json

import pytest

from tests.cast import Cast, at
from tests.entries import TIDES
from tests.sheets.import_export.test_reading import read


@pytest.mark.parametrize(
    ("lines", "held"),
    [
        ("基因鎖：一階\n品行值：6", {"gene_lock": 1, "morality": 6}),
        ("基因锁：未开启\n道德值：8", {"gene_lock": 0, "morality": 8}),
        ("支線劇情：2D 1C\n獎勵點：1,200", {"plots": {"D": 2, "C": 1}, "points": 1200}),
        ("支线：D级支线×2\n经验：5", {"plots": {"D": 2}, "xp": 5}),
        ("獎勵點數：DD+4600", {"plots": {"D": 2}, "points": 4600}),
    ],
)
def test_the_gene_lock_morality_plots_and_points_are_read(lines, held):
    [found] = read(f"姓名：小蘭\n力量：3\n{lines}", "infinity").arrivals
    assert {name: getattr(found.character.sheet, name) for name in held} == held


@pytest.mark.parametrize("form", ["ccfolia", "csv"])
def test_an_export_has_the_total_that_a_bloodline_gives_and_comes_back_the_same(db, form):
    cast = Cast("infinity")
    hero = cast.make({"attributes": {"perception": 3}})
    [tides] = cast.gm.post(f"{cast.campaign}catalogue/", text=TIDES)["entries"]
    cast.gm.do(at(hero), "buy_entry", entry=tides["id"], gift=True)
    palette = json.loads(cast.gm.request("get", f"{at(hero)}export/ccfolia/").getvalue())
    assert {"label": "Perception", "value": "5"} in palette["data"]["params"]
    [found] = read(cast.gm.request("get", f"{at(hero)}export/{form}/").getvalue(), "infinity").arrivals
    sheet = found.character.sheet
    assert (sheet.attributes.perception, sheet.holdings[0].adjust["perception"], len(sheet.powers)) == (3, 2, 4)
