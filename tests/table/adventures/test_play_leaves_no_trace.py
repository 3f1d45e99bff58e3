"""Export, play a random evening, and export again: the two adventures are equal."""

from types import SimpleNamespace

import pytest

from tests.cast import Person
from tests.combat.board.maps import ROOM
from tests.improvised import FOES, ROLES, Evening, EveningApart, Exploration, ExplorationApart
from tests.table.adventures.exported import files_in, moved, zip_of

PREPARING = {
    *("create_scene", "edit_scene", "create_encounter", "add_place", "add_supply", "set_vehicle", "add_mission"),
    *("draw_wall", "draw_door", "draw_window", "erase", "paint", "add_pin", "set_size"),
}
"""With these a GM prepares, at any time. An evening of play does without them."""
PREPARING_UNTIL_MET = {"edit", "add_effect", "set_look", "buy_entry", "put", "hide_token", "carry_light"}
PREPARING_UNTIL_STARTED = {"set_scene", "add_foes", "leave", "hide", "put", "carry_light"}
REFUSED = SimpleNamespace(status_code=400)


class Table:
    """Sends an evening's requests. Once `play` has begun, it holds back those that prepare."""

    def __init__(self):
        self.people = {name: Person(name) for name in ROLES}
        self.gm, self.began_at = self.people["gm"], None

    def send(self, name, method, path, body):
        if self.began_at and method != "get" and self._prepares(method, path, body):
            return REFUSED
        return self.people[name].request(method, path, body)

    def _prepares(self, method, path, body):
        command, (sort, subject, *_) = body.get("type"), path.split("/")
        if "/undo/" in path:
            return body.get("revision", 0) <= self.began_at
        if method == "patch":
            return sort != "pages"
        if command in PREPARING or (command == "edit_place" and body["secret"]):
            return True
        if sort == "encounters":
            is_unstarted = self.gm.get(f"encounters/{subject}/")["phase"] == "preparation"
            return is_unstarted and command in PREPARING_UNTIL_STARTED | {"edit_board"}
        character = subject if sort == "characters" else body.get("character")
        return command in PREPARING_UNTIL_MET and character not in self.evening.heroes[:2]

    def prepare(self, evening):
        """Adds to the demo some of all that play can touch."""
        self.evening, gm, campaign = evening, self.gm, evening.campaign
        gm.post(f"{campaign}pages/", title="Tasks", body="- [ ] Find the key", visibility="table")
        route = f"{campaign}route/"
        gm.do(route, "add_place", name="鎮", x=1, y=1)
        town = gm.get(route)["places"][0]["id"]
        gm.do(route, "add_place", name="洞", x=9, y=9, near=town, minutes=3, secret=True)
        gm.do(route, "add_place", name="井", x=90, y=9, near=town, minutes=3)
        gm.do(route, "add_supply", name="煤", amount=1, every=2, per="party")
        gm.do(f"{campaign}stage/", "show_route")
        if evening.system == "infinity":
            if not gm.get(f"{campaign}film/")["running"]:
                gm.do(f"{campaign}film/", "begin_film", title="霧港")
            gm.do(f"{campaign}film/", "add_mission", name="活下去", reward="D+100", secret=True)
        if isinstance(evening, Exploration):
            gm.do(f"{campaign}stage/", "show", scene=None)
            here = f"maps/{evening.map}/"
            gm.do(here, "add_pin", cell=[3, 3], title="坑", trap=True)
            gm.do(here, "place_foes", foe=FOES[evening.system], count=2, cell=[9, 4])
            gm.do(f"{campaign}stage/", "show_map", map=evening.map)
        elif evening.system in FOES:
            fight = f"encounters/{gm.post('encounters/', campaign=evening.id, name='伏擊', secret=True)['id']}/"
            gm.do(fight, "set_board", **ROOM)
            gm.do(fight, "add_foes", foe=FOES[evening.system], count=2, hidden=True)
            gm.do(fight, "put_side", side="foes", cell=[9, 4])
            for other in evening.listed("encounters"):
                if other["phase"] != "preparation":
                    gm.do(f"encounters/{other['id']}/", "finish")
                    gm.do(f"encounters/{other['id']}/", "close")
            self.fight = fight

    def play(self, steps):
        self.began_at = self.gm.get(self.evening.campaign)["revision"]
        if hasattr(self, "fight"):
            for hero in self.evening.heroes[:2]:
                self.gm.do(self.fight, "join", character=hero, side="party")
                self.gm.do(self.fight, "put", character=hero, cell=[8, 2 + self.evening.heroes.index(hero)])
            self.gm.do(self.fight, "start")
            self.began_at = self.gm.get(self.evening.campaign)["revision"]
        for _ in range(steps):
            self.evening.step()

    def adventure(self):
        return files_in(zip_of(self.gm, self.evening.campaign))


@pytest.mark.parametrize(
    ("sort", "system", "seed"),
    [
        (Evening, "alpha", 1),
        (Evening, "infinity", 2),
        (Evening, "arcana", 3),
        (EveningApart, "alpha", 4),
        (Exploration, "alpha", 5),
        (ExplorationApart, "alpha", 6),
    ],
)
def test_a_random_evening_changes_nothing_in_the_adventure(db, sort, system, seed):
    table = Table()
    table.prepare(sort(system, table.send, seed))
    before = table.adventure()
    assert before["adventure.json"]["characters"]
    table.play(steps=40)
    assert table.adventure() == before
    assert files_in(zip_of(table.gm, moved(table.gm, table.evening.campaign))) == before
