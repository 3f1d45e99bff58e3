"""Stories of what the GM tries, edits and withholds in the library."""

import json

from tests.cast import STATS, at
from tests.table.adventures.test_bringing import bring, zipped


def cloister(word):
    """Returns an adventure whose NPC needs an archetype and a skill, both of which have the word in their names."""
    rules = {
        "archetypes": {"monk": {"name": f"{word} monk"}},
        "skills": {"hex": {"name": f"{word} hex", "stat": "MND"}},
    }
    abbot = {"id": "abbot", "name": "Abbot", "sheet": {"stats": STATS, "archetype": "monk", "skills": {"hex": 2}}}
    head = {"format": 1, "system": "alpha", "title": "Cloister", "house_rules": rules, "characters": [abbot]}
    return zipped({"adventure.json": json.dumps(head)})


def files_that_guess_the_keys_of_withheld_entries(cast, hero, other, secret):
    """The entries were also shared by mistake, which has been undone."""
    brought = bring(cast, cloister(["butler", "cook"][secret]))
    shared = cast.gm.post(f"{cast.campaign}adventures/{brought['id']}/share/", part="library")
    cast.undo(revision=shared["revision"])
    file = json.loads(cast.mei.request("get", f"{at(hero)}export/json/").getvalue())
    sheet = file["character"]["sheet"]
    for guess in ({"archetype": "monk"}, {"skills": {"hex": 1}}):
        file["character"]["sheet"] = sheet | guess
        cast.mei.upload(f"{cast.campaign}imports/", json.dumps(file).encode())
    return [
        row["id"] for row in cast.gm.get(f"{cast.campaign}characters/")["results"] if row["id"] not in (hero, other)
    ]


def what_foes_hold_and_rules_that_were_only_tried(cast, hero, other, secret):
    """A hidden foe and one in the library have other gear and ranks in each telling, and the first takes an edit."""
    rules, word = f"{cast.campaign}ruleset/", ["butler", "cook"][secret]
    cast.gm.patch(rules, skills={"locks": {"name": "Locks", "stat": "DEX"}}, formulas={"HP": "10+VIT"})
    cast.gm.patch(rules, foes={"rat": {"sheet": {"skills": {"locks": 1 + secret}}}})
    foe = cast.make({"stats": STATS, "skills": {"locks": 1 + secret}}, name="Lurker", npc=True)
    cast.gm.do(at(foe), "add_row", rows="weapons", template="revolver", values={"name": word})
    cast.mei.do(at(hero), "add_row", rows="weapons", template="revolver")
    cast.gm.post(f"{rules}preview/", formulas={"HP": str(30 + secret)}, weapons={"revolver": {"name": word}})

    cast.gm.patch(rules, weapons={"revolver": {"damage": "1d2"}})
    cast.gm.do(cast.campaign, "update_holders", library="weapons", entry="revolver", npcs_only=True)
    cast.gm.do(at(foe), "check", skill="locks", faces=[3, 9, 20])
    return [foe]
