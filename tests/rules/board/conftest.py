from collections import Counter

import pytest

from rules.board.standing import require_board_state
from rules.characters import GM
from rules.views.board import show_board
from rules.views.visible_encounter import VisibleEncounter
from rules.views.visible_map import VisibleMap, map_of_encounter
from tests.rules.table import JUN, MEI, Table

GUN = {"name": "gun", "stat": "DEX", "damage": "1", "ranged": True, "range": 10}
ROOM = {"walls": [[5, 0, 5, 10]], "doors": [{"line": [5, 4, 5, 5]}], "fog": True}
"""A wall across the whole board, with a shut door between [4, 4] and [5, 4]."""


class Field(Table):
    """Mei's character and a foe, in that order. In Alpha they have MOV 15 and cMOV 3, and shoot at +0."""

    def armed(self, **who):
        character = self.hero(**who)
        self.do("add_row", character, rows="weapons", values=GUN)
        return character

    def lay(self, mine, theirs, stances=None, hidden=False, **board):
        self.me, self.foe = self.armed(by=MEI), self.armed(npc=True)
        self.prepare(self.me, self.foe, hidden=[self.foe] * hidden, sides=["party", "foes"])
        self.do("set_board", **{"width": 30, "height": 10, **board})
        for character, cell, total in ((self.me, mine, 18), (self.foe, theirs, 2)):
            self.do("put", character, cell=cell)
            self.do("set_initiative", character, total=total)
        self.do("start")
        self.declare(dict(zip((self.me, self.foe), stances or (), strict=False)))

    def gun(self, character):
        return self[character].sheet.weapons[0].id

    def move(self, *cell, **more):
        return self.do("move", self.me, by=MEI, to=cell, **more)["metres"]

    def terms(self, type="attack", **more):
        odds = self.preview(type, self.me, target=self.foe, weapon=self.gun(self.me), **more)
        found = Counter()
        for term in odds.terms:
            found[getattr(term.label, "en", term.label)] += term.value
        return {label: value for label, value in found.items() if value}

    def board(self, by=GM):
        return show_board(map_of_encounter(VisibleEncounter(self.play(by))))

    @property
    def offers(self):
        return [(offer.kind, offer.cell) for offer in self.world.encounters[self.encounter].offers]


class Dungeon(Table):
    """A lasting map with the two rooms of `ROOM`, which is shown. Mei's and Jun's characters are in the left one."""

    def __init__(self, system="alpha", **board):
        super().__init__(system)
        self.me, self.ally = self.someone(by=MEI), self.someone(by=JUN)
        self.map = self.do("create_map", name="水塔")["map"]
        self.do("set_board", **{"width": 30, "height": 10, **ROOM, **board})
        self.do("put", self.me, cell=[0, 4])
        self.do("put", self.ally, cell=[0, 5])
        self.do("show_map", map=self.map)

    def someone(self, **who):
        return self.hero(**who) if self.game.id == "alpha" else self.make({}, **who)

    def npc_at(self, *cell):
        npc = self.someone(npc=True)
        self.do("put", npc, cell=cell)
        return npc

    def walk(self, *cell):
        return self.do("move", self.me, by=MEI, to=cell)

    def open_the_door(self):
        self.walk(4, 4)
        self.do("door", self.me, by=MEI, door=0)

    def board(self, by=GM):
        play = self.play(by)
        return show_board(VisibleMap(play, require_board_state(play)))


@pytest.fixture
def dungeon():
    return Dungeon()


@pytest.fixture
def field():
    return Field()
