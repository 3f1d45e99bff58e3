"""A game played on the rules alone, with no database."""

from contextlib import contextmanager
from random import Random

import pytest

from rules import engine, registry
from rules.characters import GM, Viewer
from rules.core.play import Play
from rules.core.text import fill
from rules.dice.source import Dice
from rules.errors import RuleError
from rules.views.visible_encounter import show_encounter
from rules.world import World
from tests.cast import STATS

MEI, JUN = Viewer("mei", plays=True), Viewer("jun", plays=True)


@contextmanager
def refused(code):
    with pytest.raises(RuleError) as caught:
        yield
    assert caught.value.code == code


class Table:
    def __init__(self, system="alpha", seed=1, **house_rules):
        self.game = registry.GAMES[system]
        self.ruleset = self.game.ruleset(house_rules)
        self.world = World(players={"mei": "Mei", "jun": "Jun"})
        self.random = Random(seed)
        self.encounter = None
        self.map = None
        self.events = []

    def command(self, type, character, fields):
        """A command that a map and an encounter both take goes to the map, unless an encounter is being played."""
        places = ("board", "encounter") if self.map and not self.encounter else ("encounter", "board")
        for address in (*places, "character", "campaign", "cards", "clock", "stash", "film", "route", "stage"):
            known = registry.commands(self.game, address)
            if type in known:
                subject = {"encounter": {"encounter": self.encounter}, "board": {"board": self.map}}.get(address, {})
                return known[type].model_validate(subject | ({"character": character} if character else {}) | fields)
        raise KeyError(type)

    def do(self, type, character=None, by=GM, **fields):
        command = self.command(type, character, fields)
        outcome = engine.apply(self.game, self.world, [command], self.ruleset, Dice(self.random), by)
        self.world, self.events = outcome.world, outcome.events
        return outcome.result

    def preview(self, type, character=None, by=GM, **fields):
        return engine.preview(self.game, self.world, self.command(type, character, fields), self.ruleset, by)

    def make(self, sheet, by=GM, name="x", npc=False):
        return self.do("create_character", by=by, name=name, npc=npc, sheet=sheet)["character"]

    def hero(self, by=GM, npc=False, archetype="scholar", **stats):
        return self.make({"archetype": archetype, "stats": STATS | stats}, by, npc=npc)

    def __getitem__(self, character):
        return self.world.characters[character]

    def derived(self, character):
        return self.game.derive(self[character], self.ruleset)

    def effects(self, character):
        return [getattr(effect.name, "en", effect.name) for effect in self[character].effects]

    @property
    def codes(self):
        return [event.code for event in self.events]

    def sentences(self, by=GM, language="en"):
        """What the last command wrote in this viewer's log."""
        readable = [event for event in self.events if by.among(event.readers)]
        return [fill(self.game.words.events[event.code], event.values, language) for event in readable]

    def play(self, by=GM):
        play = Play(self.game, self.world, self.ruleset, Dice(self.random), by)
        play.encounter_id = self.encounter
        play.map_id = self.map
        return play

    def view(self, by=GM):
        return show_encounter(self.play(by))

    def panel(self, by=GM):
        return self.game.tracker.display.panel(self.play(by))

    def prepare(self, *characters, hidden=(), sides=None):
        self.encounter = self.do("create_encounter", name="夜襲")["encounter"]
        for place, character in enumerate(characters):
            self.do("join", character, side=sides[place] if sides else character, hidden=character in hidden)

    def start(self, *characters, totals=(18, 12, 5, 3), **options):
        self.prepare(*characters, **options)
        for character, total in zip(characters, totals, strict=False):
            self.do("set_initiative", character, total=total)
        self.do("start")

    def declare(self, stances=None):
        for character in self.view().to_declare:
            self.do("declare", character, stance=(stances or {}).get(character, "steady"))

    def end_turns(self, *characters):
        for character in characters:
            self.do("end_turn", character)

    def next_round(self):
        self.do("next_round")
        self.declare()
