from dataclasses import replace

import pytest

from rules.core.text import is_named
from rules.games.infinity.derived import vitals
from rules.games.infinity.economy import ledger
from rules.games.infinity.ruleset import Chapters
from tests.rules.table import Table


class Film(Table):
    def __init__(self, **house_rules):
        super().__init__("infinity", **house_rules)

    def person(self, track=None, health=20, by=None, npc=False, skills=None, sheet=None, **attributes):
        sheet = {"health_max": health, "attributes": attributes, "skills": skills or {}, **(sheet or {})}
        made = self.make(sheet, npc=npc, **({"by": by} if by else {}))
        if track:
            self.do("set_track", made, track=track)
        return made

    def stock(self, entry):
        """Pasted text, or an entry's fields."""
        catalogue = self.game.catalogue
        ware = catalogue.read(entry, self.ruleset).found[0] if isinstance(entry, str) else catalogue.entry_type(**entry)
        key = entry.get("id") if isinstance(entry, dict) and "id" in entry else f"ware{len(self.world.others)}"
        self.world = replace(self.world, others={**self.world.others, key: ware.but(id=key)})
        return key

    def row(self, character, rows, name):
        return next(row for row in getattr(self[character].sheet, rows) if is_named(row.name, name))

    def balance(self, character):
        return str(ledger.balance(self[character].sheet))

    def ailments(self, character):
        return {row.kind: row.points for row in self[character].sheet.conditions}

    def track(self, character):
        return str(vitals.track_of(self[character]))

    def status(self, character):
        return vitals.status_of(self[character])


@pytest.fixture
def film():
    return Film()


@pytest.fixture
def whole():
    """With every chapter on, as a new campaign has them."""
    return Film(chapters=dict.fromkeys(Chapters.model_fields, True))
