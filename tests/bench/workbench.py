"""Trying out a change of the house rules."""

from statistics import median

from tests.bench.figures import report
from tests.bench.measures import timed
from tests.bench.tables import HUNTER, Fight
from tests.bench.wire import Line

CHARACTERS = 200
PREVIEWS = 20


async def preview(server):
    """Each preview is of another formula, as when a GM types, and changes every character."""
    fight = Fight()
    for number in range(len(fight.order), CHARACTERS):
        sheet = HUNTER | {"hp_bonus": number}
        fight.gm.post("characters/", campaign=fight.id, name=f"路人{number}", npc=True, sheet=sheet)
    line, tables, previews = await Line.to(server), [], []
    path = f"{fight.campaign}ruleset/preview/"
    answer = await line.api(fight.gm, "POST", path, {"formulas": {"HP": "77+{VIT}"}})
    assert len(answer["characters"]) == CHARACTERS
    for number in range(PREVIEWS):
        tables.append(await timed(line.page(fight.gm, f"{fight.campaign}table/")))
        previews.append(await timed(line.api(fight.gm, "POST", path, {"formulas": {"HP": f"{50 + number}+{{VIT}}"}})))
    report(f"A preview of the rules for {CHARACTERS} characters, median", 1000 * median(previews), "ms")
    report("  as a share of the table page's time", median(previews) / median(tables), "×", 3)


async def workbench(server):
    await preview(server)
