"""This module sets up Alpha's demo, which is an expedition to a shelter and the fight there."""

from typing import Any

from rules.core.parts.demo import Demo
from rules.games.alpha.commands.stances import Declare, QueueStance
from rules.games.alpha.state import AlphaPlay
from rules.tracker import demo, flow


class AlphaDemo(Demo):
    """Everyone's first stance is chosen for them, so that a newcomer gets to an attack at once."""

    package = "rules.games.alpha"

    def set_up(self, play: AlphaPlay) -> None:
        combatants = demo.stage(play, self.content("demo"))
        for character_id, combatant in combatants.items():
            Declare(encounter=play.fight.id, character=character_id, stance=combatant["stance"]).perform(play)
        flow.settle(play)

    def set_up_opening(self, play: AlphaPlay) -> None:
        fight = self.content("demo")
        fight["foes"] += fight["expedition_foes"]
        combatants = demo.prepare(play, fight, secret=True)
        for character_id, combatant in combatants.items():
            QueueStance(encounter=play.fight.id, character=character_id, stance=combatant["stance"]).perform(play)
        play.events.clear()

    def ready_fight(self, play: AlphaPlay) -> None:
        everyone = tuple(combatant.character for combatant in play.fight.combatants)
        QueueStance(encounter=play.fight.id, characters=everyone, stance="steady").run(play)

    def route(self) -> dict[str, Any]:
        return self.content("route")
