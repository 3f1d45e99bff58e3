"""Joining, leaving, hiding and marking out."""

from typing import Annotated, Literal

from pydantic import Field

from rules.board.memory import remember_before_leaving
from rules.core.base import Key, Label, Typed
from rules.core.commands.base import EncounterCommand, Rolls
from rules.core.commands.characters import create
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.core.ruleset import pick
from rules.core.text import say
from rules.core.time import effect_timing
from rules.errors import RuleError
from rules.tracker import foe_names, order, visibility
from rules.tracker.commands.places import check_zone
from rules.tracker.state import MOST_COMBATANTS


def enlist(play: Play, character: str) -> None:
    if play[character].encounter:
        raise RuleError("in_another_fight", character=play[character].name)
    play.put(play[character].but(encounter=play.fight.id))
    effect_timing.end_round_flags(play, character)


def join(play: Play, character: str, side: str, hidden: bool, zone: str | None) -> None:
    fight = play.fight
    check_zone(play, zone)
    if fight.phase == "wrap_up":
        raise RuleError("wrong_phase")
    earlier = fight.find(character)
    if earlier and not earlier.left:
        raise RuleError("already_joined", character=play[character].name)
    if earlier:
        play.change_combatant(character, left=False, side=side, hidden=hidden)
    elif len(fight.combatants) >= MOST_COMBATANTS:
        raise RuleError("too_many_combatants", most=MOST_COMBATANTS)
    else:
        entrant = order.tracker(play).combatant_type(character=character, side=side, hidden=hidden)
        play.change_fight(combatants=(*fight.combatants, entrant))
    play.change_combatant(character, zone=zone or next(iter(fight.zones), None))
    # Who is seen in a secret encounter is decided when that is presented.
    if not fight.secret:
        if hidden or not visibility.is_in_view(play, character):
            play.change_combatant(character, unseen=visibility.is_stranger(play[character]))
        else:
            visibility.show(play, character)
    play.relied_on.add(character)
    play.emit("joined", character=play[character])
    if fight.running:
        enlist(play, character)
        # Someone who comes back keeps their place, and whether it has come up.
        if not earlier:
            order.roll_initiative(play, character)
            play.change_combatant(character, reached=order.place_has_passed(play, character))


class Join(EncounterCommand, Rolls):
    """Adds a character. A latecomer rolls initiative at once."""

    gm_only = True
    type: Literal["join"] = "join"
    character: CharacterId
    side: Label
    hidden: bool = False
    zone: Label | None = Field(None, description="By default the first, if there are any.")

    def run(self, play: Play) -> None:
        rolls_anyway = play.fight.running and not play.fight.find(self.character)
        join(play, self.character, self.side, self.hidden, self.zone)
        if self.faces and not rolls_anyway:
            order.roll_initiative(play, self.character)


class AddFoes(EncounterCommand):
    """Makes some copies of a foe from the library, and has them join."""

    gm_only = True
    type: Literal["add_foes"] = "add_foes"
    foe: Key
    count: Annotated[int, Field(ge=1, le=50), Typed] = 1
    side: Label = "foes"
    hidden: bool = False
    zone: Label | None = Field(None, description="By default the first, if there are any.")

    def run(self, play: Play) -> None:
        foe = pick(play.ruleset.foes, self.foe, "foe")
        kind = say(foe.name, play.by.language)
        if len(kind) > foe_names.LONGEST_KIND:
            raise RuleError("foe_name_too_long", field="foe", most=foe_names.LONGEST_KIND)
        # A new foe has no token yet, so nobody sees it under fog.
        lettered = self.hidden or (visibility.is_fogged(play) and not play.fight.secret)
        play.result["characters"] = made = []
        for _ in range(self.count):
            name = foe_names.free_name(play, kind, lettered)
            made.append(create(play, name, foe.sheet, copied=True, npc=True, extra=True).id)
            join(play, made[-1], self.side, self.hidden, self.zone)
            play.change_combatant(made[-1], library_name=kind)


class Leave(EncounterCommand):
    """Takes a character out of the encounter."""

    gm_only = True
    for_archived = True
    type: Literal["leave"] = "leave"
    character: CharacterId

    def run(self, play: Play) -> None:
        order.combatant(play, self.character)
        character = play[self.character]
        play.emit("left", character=character)
        remember_before_leaving(play, self.character)
        play.change_combatant(self.character, left=True)
        if character.encounter == play.fight.id:
            play.put(character.but(encounter=None))
            effect_timing.end_round_flags(play, self.character)


class Hide(EncounterCommand):
    """Hides a combatant from the players, or reveals it. What it did while hidden stays hidden.

    A hidden foe under fog first only stops hiding, and appears when it is seen. Sent again, this reveals it at once.
    """

    gm_only = True
    type: Literal["hide"] = "hide"
    character: CharacterId
    hidden: bool = True

    def run(self, play: Play) -> None:
        before = order.combatant(play, self.character)
        play.change_combatant(self.character, hidden=self.hidden)
        character = play[self.character]
        waits_to_be_seen = before.hidden and before.unseen and not visibility.is_in_view(play, self.character)
        if self.hidden:
            # A known NPC whom the players never saw here stays in their list, or its going would give it away.
            if character.npc and not (play.fight.secret or before.concealed):
                play.put(character.but(exposure="hidden"))
            play.emit("hid", character=character)
        elif play.fight.secret or waits_to_be_seen:
            play.emit("stopped_hiding", character=character)
        else:
            visibility.reveal(play, self.character)


class MarkOut(EncounterCommand):
    """Has a combatant skipped, or brings them back, whatever their health says."""

    gm_only = True
    type: Literal["mark_out"] = "mark_out"
    character: CharacterId
    out: bool = True

    def run(self, play: Play) -> None:
        order.combatant(play, self.character)
        down = order.tracker(play).is_down(play[self.character], play.ruleset)
        play.change_combatant(self.character, out=self.out if self.out or down else None)
        play.emit("marked_out" if self.out else "marked_in", character=play[self.character])


COMMANDS = (Join, AddFoes, Leave, Hide, MarkOut)
