"""A plan is an encounter made ready for a forecast. It is plain data, so that another process can play it."""

from collections import Counter
from random import Random
from typing import Any, Self

from rules.board import waiting
from rules.board.standing import board_state_of
from rules.characters import GM, Character
from rules.core.base import Frozen
from rules.core.game import Game
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.core.text import COMMON_WORDS, Text
from rules.errors import RuleError
from rules.registry import GAMES
from rules.tracker import order
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.forecast.skirmish import UnrecordedDice
from rules.tracker.forecast.tally import Counts, Forecast, Risk, wilson_interval
from rules.world import World

MOST_FIGHTERS = 40
MOST_FIGHTS = 10_000


def _left_out(play: Play) -> tuple[Text, ...]:
    """Returns a sentence for each thing in this encounter that makes no difference to its forecast."""
    terms = []
    if board_state_of(play):
        terms.append("leaves_out_board")
    elif play.fight.zones:
        terms.append("leaves_out_zones")
    if any(combatant.concealed for combatant in order.present(play)):
        terms.append("leaves_out_hiding")
    if any(combatant.group for combatant in order.present(play)):
        terms.append("leaves_out_groups")
    terms.append("leaves_out_choices")
    return tuple(COMMON_WORDS[term] for term in terms)


def quiet_play(game: Game, ruleset: Ruleset, characters: list[Character], sides: dict[str, str]) -> QuietPlay:
    """Returns a play whose world holds only these characters, and one encounter between them."""
    assert game.tracker
    combatants = []
    for character_id, side in sides.items():
        combatants.append(game.tracker.combatant_type(character=character_id, side=side))
    encounter = game.tracker.encounter_type(id="forecast", name="forecast", combatants=tuple(combatants))

    world = World({character.id: character for character in characters}, {encounter.id: encounter})
    play = QuietPlay(game, world, ruleset, UnrecordedDice(Random(0)), GM)
    # New ids must not draw on the dice, or a fight's result would depend on what earlier fights had cached.
    play.dice.ids = Random(0)
    play.encounter_id = encounter.id
    return play


class Plan(Frozen):
    """A plan holds all that is needed to play an encounter's fights."""

    system: str
    """This is the id of the game."""
    house_rules: dict[str, Any]
    characters: tuple[dict[str, Any], ...]
    """The characters are kept as JSON, because their class depends on the game."""
    sides: dict[str, str]
    """This is each character's side, by the character's id."""
    leaves_out: tuple[Text, ...] = ()

    @classmethod
    def of(cls, play: Play, house_rules: dict[str, Any]) -> Self:
        """Returns the plan of the encounter in play. It has everyone who can act, hidden or not, as they are now.

        Raises `one_sided` if fewer than two sides can act, and `too_many_to_forecast` if too many combatants can.
        """
        sides = {}
        for combatant in order.present(play):
            if order.can_act(play, combatant):
                sides[combatant.character] = combatant.side
        for character_id in waiting.party_to_join(play):
            if not order.tracker(play).is_down(play[character_id], play.ruleset):
                sides[character_id] = "party"
        if len(set(sides.values())) < 2:
            raise RuleError("one_sided")
        if len(sides) > MOST_FIGHTERS:
            raise RuleError("too_many_to_forecast", most=MOST_FIGHTERS)

        characters = []
        for character_id in sides:
            character = play[character_id].but(encounter=None)
            characters.append(character.model_dump(mode="json"))
        return cls(
            system=play.game.id,
            house_rules=house_rules,
            characters=tuple(characters),
            sides=sides,
            leaves_out=_left_out(play),
        )

    def _new_play(self) -> QuietPlay:
        """Returns a play of the plan's characters."""
        game = GAMES[self.system]
        characters = [game.character_type.model_validate(character) for character in self.characters]
        return quiet_play(game, game.ruleset(self.house_rules), characters, self.sides)

    def play_out(self, seed: int, first: int, count: int) -> Counts:
        """Plays `count` fights, numbered from `first`, and returns their results.

        Each fight's dice are seeded by its number, so several batches add up to the same as one long run.
        """
        play = self._new_play()
        simulator = order.tracker(play).forecast.skirmish(play)
        wins: Counter[str] = Counter()
        rounds: Counter[int] = Counter()
        down: Counter[str] = Counter()
        for number in range(first, first + count):
            result = simulator.fight(f"{seed}/{number}")
            if result.winner is not None:
                wins[result.winner] += 1
            rounds[result.rounds] += 1
            down.update(result.fallen)
        return Counts(fights=count, wins=wins, rounds=rounds, down=down)

    def forecast(self, counts: Counts, seed: int) -> Forecast:
        """Returns the counts as shares of all the fights. There must be at least one fight."""
        fights = counts.fights
        wins = {}
        for side in self.sides.values():
            # The counts may have come back from a browser, so they could claim more wins than fights.
            wins[side] = min(fights, counts.wins.get(side, 0))
        draws = fights - sum(wins.values())
        return Forecast(
            fights=fights,
            seed=seed,
            leaves_out=self.leaves_out,
            wins={side: won / fights for side, won in wins.items()},
            intervals={side: wilson_interval(won, fights) for side, won in wins.items()},
            draws=draws / fights,
            rounds={length: counts.rounds[length] / fights for length in sorted(counts.rounds)},
            characters=self._risks(counts),
        )

    def _risks(self, counts: Counts) -> tuple[Risk, ...]:
        """Returns each character's risk of going down. The characters of one side are listed together."""
        risks = []
        for character_json in self.characters:
            character_id = character_json["id"]
            share = counts.down.get(character_id, 0) / counts.fights
            risks.append(Risk(id=character_id, name=character_json["name"], side=self.sides[character_id], down=share))
        side_order = list(self.sides.values())
        risks.sort(key=lambda risk: side_order.index(risk.side))
        return tuple(risks)
