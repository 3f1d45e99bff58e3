"""Trying out a change of the house rules."""

from statistics import median
from time import perf_counter

from tests.bench.figures import report
from tests.bench.measures import timed
from tests.bench.tables import HUNTER, Fight, people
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


def comparison(server):
    """This is all that the Compare page shows, under two sets of rules."""
    gm = server.caller(token=people()[0].token)
    path = f"campaigns/{gm.send_json('campaigns/', name='x', system='alpha')['id']}/ruleset/comparison/"
    changes = {"formulas": {"HP": "10+{VIT}+{PHY}/3", "MOV": "({PHY}+{AGI}+{DEX})/3"}}
    began = perf_counter()
    charts = gm.send_json(path, changes=changes)["charts"]
    charted = perf_counter()
    duels = gm.send_json(f"{path}fights/", changes=changes, foe="hound", seed=1)
    report("The comparison of 16 archetypes, with 200 fights each", perf_counter() - began, "s", 10)
    report("  its charts", charted - began, "s")
    assert {len(each["rows"]) for each in (*charts, duels)} == {16}


async def workbench(server):
    await preview(server)
    comparison(server)
