"""Duel: the fighters take turns to strike for a d6, until one has no hit points left."""

from typing import Literal

from rules.characters import Character, Item, Sheet
from rules.core.base import Level
from rules.core.commands.base import EncounterCommand, Rolls
from rules.core.figures import Gauge, Health
from rules.core.game import Game
from rules.core.mentions import CharacterId
from rules.core.parts.sheet import SheetRules
from rules.core.parts.turns import Tracker
from rules.core.text import COMMON_WORDS
from rules.tracker import order
from rules.tracker.state import Initiative

WORDS = COMMON_WORDS.extended(__name__)
FULL_HP = 6


class DuelSheet(Sheet):
    hp: Level = FULL_HP
    items: tuple[Item, ...] = ()


class Duellist(Character):
    sheet: DuelSheet


class Lunge(EncounterCommand, Rolls):
    """Takes a d6 off the target's hit points."""

    type: Literal["lunge"] = "lunge"
    character: CharacterId
    target: CharacterId

    def run(self, play):
        order.check_turn(play, self.character)
        order.combatant(play, self.target)
        (damage,) = play.dice.roll(1, 6)
        play.change_sheet(self.target, hp=max(0, play[self.target].sheet.hp - damage))
        play.emit("lunged", character=play[self.character], target=play[self.target], damage=damage)


class DuelSheetRules(SheetRules):
    def health(self, character, ruleset):
        if character.sheet.hp == 0:
            return Health(id="beaten", name=WORDS["beaten"], level="grave")
        return Health(id="standing", name=WORDS["standing"], level="well")

    def gauges(self, character, ruleset):
        return (Gauge(id="hp", name=WORDS["hp"], value=character.sheet.hp, most=FULL_HP),)


class DuelTracker(Tracker):
    def roll_initiative(self, play, character):
        (face,) = play.dice.roll(1, 20)
        play.emit("rolled_initiative", character=character)
        return Initiative(total=face)

    def is_down(self, character, ruleset):
        return character.sheet.hp == 0


class Duel(Game):
    id = "duel"
    words = WORDS
    character_type = Duellist
    sheet = DuelSheetRules()
    commands = (Lunge,)
    tracker = DuelTracker()
