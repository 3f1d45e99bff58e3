import pytest

from rules.infinity import derived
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

    def track(self, character):
        return str(derived.track(self[character]))

    def status(self, character):
        return derived.status(self[character])


@pytest.fixture
def film():
    return Film()
