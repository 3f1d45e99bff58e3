"""An encounter made ready for a forecast. It is plain data, so that another process can play it."""

from collections import Counter
from random import Random
from typing import Any, Self

from rules.board.board_state import board_state_of
from rules.characters import GM
from rules.core.base import Frozen
from rules.core.play import Play
from rules.core.text import COMMON_WORDS, Text
from rules.errors import RuleError
from rules.registry import GAMES
from rules.tracker import order
from rules.tracker.forecast.quiet import QuietPlay
from rules.tracker.forecast.skirmish import LightDice
from rules.tracker.forecast.tally import Counts, Forecast, Risk, wilson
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
    terms.append("leaves_out_choices")
    return tuple(COMMON_WORDS[term] for term in terms)


class Plan(Frozen):
    system: str
    house_rules: dict[str, Any]
    characters: tuple[dict[str, Any], ...]
    sides: dict[str, str]
    leaves_out: tuple[Text, ...] = ()

    @classmethod
    def of(cls, play: Play, house_rules: dict[str, Any]) -> Self:
        """Everyone who can act, hidden or not, as they are now."""
        sides = {each.character: each.side for each in order.present(play) if order.can_act(play, each)}
        if len(set(sides.values())) < 2:
            raise RuleError("one_sided")
        if len(sides) > MOST_FIGHTERS:
            raise RuleError("too_many_to_forecast", most=MOST_FIGHTERS)
        characters = tuple(play[each].but(encounter=None).model_dump(mode="json") for each in sides)
        return cls(
            system=play.game.id, house_rules=house_rules, characters=characters, sides=sides, leaves_out=_left_out(play)
        )

    def _stage(self) -> QuietPlay:
        game = GAMES[self.system]
        assert game.tracker
        combatants = tuple(game.tracker.combatant_type(character=key, side=side) for key, side in self.sides.items())
        fight = game.tracker.encounter_type(id="forecast", name="forecast", combatants=combatants)
        world = World(
            {each["id"]: game.character_type.model_validate(each) for each in self.characters}, {fight.id: fight}
        )
        play = QuietPlay(game, world, game.ruleset(self.house_rules), LightDice(Random(0)), GM)
        # New ids must not draw on the dice, or a result would depend on what had been remembered before it.
        play.dice.ids = Random(0)
        play.encounter_id = fight.id
        return play

    def play_out(self, seed: int, first: int, count: int) -> Counts:
        """Each fight has a seed of its own, so batches add up to the same as one run."""
        play = self._stage()
        skirmish = order.tracker(play).skirmish(play)
        results = [skirmish.fight(f"{seed}/{number}") for number in range(first, first + count)]
        return Counts(
            fights=count,
            wins=Counter(winner for winner, _, _ in results if winner is not None),
            rounds=Counter(rounds for _, rounds, _ in results),
            down=Counter(each for _, _, fallen in results for each in fallen),
        )

    def forecast(self, counts: Counts, seed: int) -> Forecast:
        fights, wins = (
            counts.fights,
            {side: min(counts.fights, counts.wins.get(side, 0)) for side in self.sides.values()},
        )
        return Forecast(
            fights=fights,
            seed=seed,
            leaves_out=self.leaves_out,
            wins={side: won / fights for side, won in wins.items()},
            intervals={side: wilson(won, fights) for side, won in wins.items()},
            draws=(fights - sum(wins.values())) / fights,
            rounds={length: counts.rounds[length] / fights for length in sorted(counts.rounds)},
            characters=tuple(
                Risk(id=c["id"], name=c["name"], side=self.sides[c["id"]], down=counts.down.get(c["id"], 0) / fights)
                for c in sorted(self.characters, key=lambda c: list(wins).index(self.sides[c["id"]]))
            ),
        )
