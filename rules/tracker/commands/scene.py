"""Setting up an encounter, starting it and ending it."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from rules.board.reuse import close_placement
from rules.core.base import Frozen, Label, Prose
from rules.core.commands.base import Command, EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker import flow, order, visibility
from rules.tracker.commands.roster import enlist
from rules.tracker.opening import keep_opening


def _lines(value: object) -> object:
    return [line for line in value.splitlines() if line.strip()] if isinstance(value, str) else value


Zones = Annotated[tuple[Label, ...], Field(max_length=30), BeforeValidator(_lines)]


def _present(play: Play) -> None:
    play.change_fight(secret=False)
    play.emit("encounter_opened", name=play.fight.name)
    visibility.show_those_in_view(play)


class EncounterPlan(Frozen):
    name: Label
    scene: Prose = Field("", description="What the players know of it.")
    zones: Zones = Field((), description="Everyone starts in the first.")
    secret: bool = Field(False, description="It does not exist for players until it is presented or started.")
    with_party: bool = Field(False, description="Every player character joins, on the side `party`.")


class CreateEncounter(Command, EncounterPlan):
    """Makes an encounter, in preparation."""

    gm_only = True
    needs_party = True
    type: Literal["create_encounter"] = "create_encounter"

    def run(self, play: Play) -> None:
        tracker = order.tracker(play)
        party = play.party if self.with_party else []
        made = tracker.encounter_type(
            id=play.dice.new_id(),
            name=self.name,
            scene=self.scene,
            secret=self.secret,
            zones=tuple(dict.fromkeys(self.zones)),
            combatants=tuple(
                tracker.combatant_type(character=each.id, side="party", zone=next(iter(self.zones), None))
                for each in party
            ),
        )
        play.encounters[made.id] = made
        play.encounter_id = play.result["encounter"] = made.id
        play.relied_on |= {each.id for each in party}
        play.emit("encounter_opened", name=self.name)


class SetScene(EncounterCommand):
    """Changes the encounter's name, what the players know of it, or its zones."""

    gm_only = True
    type: Literal["set_scene"] = "set_scene"
    name: Label | None = None
    scene: Prose | None = None
    zones: Zones | None = None

    def run(self, play: Play) -> None:
        zones = None if self.zones is None else tuple(dict.fromkeys(self.zones))
        changes: dict[str, Any] = {"name": self.name, "scene": self.scene, "zones": zones}
        play.change_fight(**{field: value for field, value in changes.items() if value is not None})
        for each in play.fight.combatants:
            if zones is not None and each.zone not in zones:
                play.change_combatant(each.character, zone=next(iter(zones), None))
        play.emit("scene_set", name=play.fight.name)


class Present(EncounterCommand):
    """Shows a secret encounter to the players."""

    gm_only = True
    type: Literal["present"] = "present"

    def run(self, play: Play) -> None:
        if not play.fight.secret:
            raise RuleError("wrong_phase")
        _present(play)


class Start(EncounterCommand):
    """Rolls initiative for whoever has not, and begins round 1."""

    gm_only = True
    type: Literal["start"] = "start"

    def run(self, play: Play) -> None:
        if play.fight.phase != "preparation":
            raise RuleError("wrong_phase")
        play.encounters[play.fight.id] = play.fight.with_only(tuple(order.present(play)))
        if not play.fight.combatants:
            raise RuleError("nobody_to_fight")
        keep_opening(play)
        if play.fight.secret:
            _present(play)
        for each in play.fight.combatants:
            enlist(play, each.character)
            if each.initiative is None:
                order.roll_initiative(play, each.character)
        flow.begin_round(play)


class NextRound(EncounterCommand):
    """Goes on from the end of a round."""

    gm_only = True
    type: Literal["next_round"] = "next_round"

    def run(self, play: Play) -> None:
        if play.fight.phase != "round_end":
            raise RuleError("wrong_phase")
        flow.begin_round(play)


class Finish(EncounterCommand):
    """Goes to wrap-up from any step."""

    gm_only = True
    type: Literal["finish"] = "finish"

    def run(self, play: Play) -> None:
        if play.fight.phase == "wrap_up":
            raise RuleError("wrong_phase")
        if play.fight.phase == "preparation":
            keep_opening(play)
        flow.wrap_up(play)
        for each in play.fight.combatants:
            if play[each.character].encounter == play.fight.id:
                play.put(play[each.character].but(encounter=None))


class Close(EncounterCommand):
    """Closes an encounter after its wrap-up."""

    gm_only = True
    type: Literal["close"] = "close"
    keep_foes: bool = Field(False, description="Otherwise the foes that `add_foes` made are archived.")

    def run(self, play: Play) -> None:
        if play.fight.phase != "wrap_up":
            raise RuleError("wrong_phase")
        extras = [play[each.character] for each in play.fight.combatants if play[each.character].extra]
        extras = [each for each in extras if not (self.keep_foes or each.encounter or each.owner or each.archived)]
        for each in extras:
            play.put(each.but(archived=True))
        play.change_fight(phase="closed")
        close_placement(play)
        play.emit("encounter_closed", name=play.fight.name)
        if extras:
            play.emit("foes_put_away", count=len(extras), only=GM_ONLY)


COMMANDS = (CreateEncounter, SetScene, Present, Start, NextRound, Finish, Close)
