"""The commands that set up an encounter, start it and end it."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rules.board import aftermath, maps
from rules.board.map_commands import lasting_map
from rules.board.reuse import close_placement
from rules.characters import Character
from rules.core.base import Frozen, Key, Label, Prose
from rules.core.commands.base import Command, EncounterCommand
from rules.core.events import GM_ONLY
from rules.core.play import Play
from rules.errors import RuleError
from rules.tracker import flow, order, visibility
from rules.tracker.commands.roster import add_party_on_map, enlist
from rules.tracker.opening import keep_opening


def _split_lines(value: object) -> object:
    """Turns the text of a form's box into a list of its lines that are not blank. The API sends a list already."""
    if not isinstance(value, str):
        return value
    return [line for line in value.splitlines() if line.strip()]


Zones = Annotated[tuple[Label, ...], Field(max_length=30), BeforeValidator(_split_lines)]


def _without_repeats(zones: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(zones))


def _keep_name_from_telling(play: Play) -> None:
    """Gives an encounter its map's name if it is called after a kind of foe of which the players will see none."""
    stored = maps.find_map(play, play.fight.map)
    namesakes = [combatant for combatant in play.fight.combatants if combatant.library_name == play.fight.name]
    if stored is None or stored.board.name is None or not namesakes:
        return
    for combatant in namesakes:
        if not combatant.left and not combatant.hidden and visibility.is_in_view(play, combatant.character):
            return
    play.change_fight(name=stored.board.name)


def _present(play: Play) -> None:
    """Shows a secret encounter to the players, with those of its combatants that they can see."""
    _keep_name_from_telling(play)
    play.change_fight(secret=False)
    play.emit("encounter_opened", name=play.fight.name)
    visibility.show_those_in_view(play)


def _rely_on_map(play: Play, with_trails: bool = False) -> None:
    """Stops the encounter's lasting map, and with `with_trails` the walks on it, being undone from under this step."""
    stored = maps.find_map(play, play.fight.map)
    if stored is None:
        return
    play.relied_on.add(stored.placement.id)
    if with_trails:
        play.relied_on.update(trail.id for trail in stored.trails)


class EncounterPlan(Frozen):
    """What the GM chooses for a new encounter."""

    name: Label
    scene: Prose = Field("", description="This text tells the players what they know of the situation.")
    zones: Zones = Field((), description="Everyone starts in the first zone.")
    secret: bool | None = Field(
        None,
        description="Players get it only once it is presented or started. With a `map`, that is the default."
        " It is also while the party is split, unless the encounter has a group or the party.",
    )
    map: Key | None = Field(None, description="Those who join fight on this map, from where their tokens are.")
    with_party: bool = Field(False, description="Every player character joins, on the side `party`.")


class CreateEncounter(Command, EncounterPlan):
    """Creates an encounter, which begins in preparation."""

    gm_only = True
    needs_party = True
    type: Literal["create_encounter"] = "create_encounter"

    def needs(self) -> tuple[str | None]:
        return (self.map,)

    def run(self, play: Play) -> None:
        tracker = order.tracker(play)
        if self.map:
            lasting_map(play, self.map)
        first_zone = self.zones[0] if self.zones else None
        combatants = []
        if self.with_party:
            for character in play.party_here:
                combatants.append(tracker.combatant_type(character=character.id, side="party", zone=first_zone))
                # An undo must not remove a character whom the encounter lists.
                play.relied_on.add(character.id)

        # While the party is split, an encounter that is nobody's yet is not announced to every group.
        is_nobodys = bool(play.groups.groups) and not (play.group or self.group or combatants)
        encounter = tracker.encounter_type(
            id=play.dice.new_id(),
            name=self.name,
            scene=self.scene,
            secret=(bool(self.map) or is_nobodys) if self.secret is None else self.secret,
            map=self.map,
            zones=_without_repeats(self.zones),
            combatants=tuple(combatants),
        )
        play.encounters[encounter.id] = encounter
        play.encounter_id = encounter.id
        _rely_on_map(play)
        play.result["encounter"] = encounter.id
        play.emit("encounter_opened", name=self.name)


def _set_zones(play: Play, zones: tuple[str, ...]) -> None:
    """Replaces the encounter's zones. Whoever is not in one of the new zones moves to the first."""
    play.change_fight(zones=_without_repeats(zones))
    for combatant in play.fight.combatants:
        if combatant.zone not in zones:
            play.change_combatant(combatant.character, zone=play.fight.first_zone)


class SetScene(EncounterCommand):
    """Changes the encounter's name, what the players know of it, or its zones."""

    gm_only = True
    type: Literal["set_scene"] = "set_scene"
    name: Label | None = None
    scene: Prose | None = None
    zones: Zones | None = None

    def run(self, play: Play) -> None:
        play.change_fight(**self.model_dump(include={"name", "scene"}, exclude_none=True))
        if self.zones is not None:
            _set_zones(play, self.zones)
        play.emit("scene_set", name=play.fight.name)


class PresentingCommand(EncounterCommand):
    """The base of the commands that show a secret encounter to the players."""

    def groups_at_hand(self, play: Play) -> list[str]:
        """On a map, a GM who has chosen no group presents it to one that has met its foes, or else is there."""
        group_ids = super().groups_at_hand(play)
        stored = maps.find_map(play, play.fight.map)
        if group_ids or play.group or stored is None:
            return group_ids
        shown_ids = maps.groups_shown(play, stored)
        foe_ids = {combatant.character for combatant in play.fight.combatants}.intersection(stored.placement.tokens)
        met_ids = [key for key in shown_ids if foe_ids.difference(stored.placement.knowledge_of(key).unseen)]
        return met_ids or shown_ids


class Present(PresentingCommand):
    """Shows a secret encounter to the players."""

    gm_only = True
    type: Literal["present"] = "present"

    def run(self, play: Play) -> None:
        if not play.fight.secret:
            raise RuleError("wrong_phase")
        add_party_on_map(play)
        _present(play)


class Start(PresentingCommand):
    """Rolls initiative for whoever has not, and begins round 1. On a lasting map, the party there joins first."""

    gm_only = True
    type: Literal["start"] = "start"

    def run(self, play: Play) -> None:
        if play.fight.phase != "preparation":
            raise RuleError("wrong_phase")
        if play.fight.map:
            play.require_unless_forced(not maps.is_fought_on(play, play.fight.map), "another_fight_here")
        add_party_on_map(play)
        _rely_on_map(play, with_trails=True)
        # No effect is timed by anyone's place yet, so those who have left can be dropped altogether.
        play.encounters[play.fight.id] = play.fight.with_only(tuple(order.present(play)))
        if not play.fight.combatants:
            raise RuleError("nobody_to_fight")
        keep_opening(play)
        if play.fight.secret:
            _present(play)
        for combatant in play.fight.combatants:
            enlist(play, combatant.character)
            # An earlier member of its group may have rolled for it.
            if play.fight.place_of(combatant.character).initiative is None:
                order.roll_initiative(play, combatant.character)
        flow.begin_round(play)


class NextRound(EncounterCommand):
    """Begins the next round, once a round has ended."""

    gm_only = True
    type: Literal["next_round"] = "next_round"

    def run(self, play: Play) -> None:
        if play.fight.phase != "round_end":
            raise RuleError("wrong_phase")
        flow.begin_round(play)


class Finish(EncounterCommand):
    """Ends the fight and goes to its wrap-up, from any earlier phase."""

    gm_only = True
    type: Literal["finish"] = "finish"

    def run(self, play: Play) -> None:
        if play.fight.phase == "wrap_up":
            raise RuleError("wrong_phase")
        if play.fight.phase == "preparation":
            keep_opening(play)
        flow.wrap_up(play)
        for combatant in play.fight.combatants:
            character = play[combatant.character]
            if character.encounter == play.fight.id:
                play.put(character.but(encounter=None))


def _foes_to_archive(play: Play) -> list[Character]:
    """Returns the encounter's library foes, except any that lives on: on its map, in another fight or with a player."""
    foes = []
    for combatant in play.fight.combatants:
        character = play[combatant.character]
        if aftermath.survives_on_map(play, combatant):
            continue
        if character.extra and not (character.encounter or character.owner or character.archived):
            foes.append(character)
    return foes


class Close(EncounterCommand):
    """Closes an encounter after its wrap-up. On a lasting map, foes who are still standing stay, and so do bodies."""

    gm_only = True
    type: Literal["close"] = "close"
    keep_foes: bool = Field(False, description="Unless this is true, the foes that `add_foes` made are archived.")

    def run(self, play: Play) -> None:
        if play.fight.phase != "wrap_up":
            raise RuleError("wrong_phase")
        foes = [] if self.keep_foes else _foes_to_archive(play)
        present = order.present(play)
        for foe in foes:
            play.put(foe.but(archived=True))
        for combatant in present:
            aftermath.leave_behind(play, combatant)
        # A rewind into the fight then takes back the exploring that has followed it.
        _rely_on_map(play)
        play.change_fight(phase="closed")
        close_placement(play)
        play.emit("encounter_closed", name=play.fight.name)
        if foes:
            play.emit("foes_put_away", count=len(foes), only=GM_ONLY)


COMMANDS = (CreateEncounter, SetScene, Present, Start, NextRound, Finish, Close)
