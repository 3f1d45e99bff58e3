import pytest

from tests.rules.table import JUN, MEI, Table


class CardTable(Table):
    """Mei's `a` has Body 2 and Melee 1; Jun's `b` has Body 3."""

    def __init__(self, seed=1, **house_rules):
        super().__init__("arcana", seed, **house_rules)
        self.a = self.make({"traits": {"body": 2}, "skills": {"melee": 1}}, MEI, "A")
        self.b = self.make({"traits": {"body": 3}}, JUN, "B")

    def deal(self, character, main="", reserve=""):
        self.do("deal", character, main=main.split(), reserve=reserve.split())

    def duel(self, *suits, passive=None):
        passive = passive or {"character": self.b, "skill": "defence"}
        self.do("contest", active={"character": self.a, "skill": "melee"}, passive=passive, suits=suits)

    def lay(self, character, main="", reserve="", **fields):
        self.do("play", character, main=main.split(), reserve=reserve.split(), **fields)

    def stack(self, card):
        """Makes this the next card drawn."""
        self.random.sample = lambda cards, count: [card]

    def hand(self, character):
        return self.world.others["cards"].hand(character)

    def seen_by(self, viewer):
        return self.game.card_table.show(self.play(viewer))


@pytest.fixture
def cards():
    return CardTable()
