"""The commands that add combatants to an encounter, take them out of it, hide them, and mark them out."""

from typing import Annotated, Any, Literal

from pydantic import Field

from rules.board import aftermath, waiting
from rules.board.standing import is_stranger
from rules.core.base import Frozen, Key, Label, Typed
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

ZONE_HELP = "By default this is the encounter's first zone, if it has any."


def enlist(play: Play, character_id: str) -> None:
    """Marks a character as being in this running fight. Raises RuleError if they are in another."""
    character = play[character_id]
    if character.encounter:
        raise RuleError("in_another_fight", character=character.name)
    play.put(character.but(encounter=play.fight.id))
    effect_timing.end_round_flags(play, character_id)


def _add_combatant(play: Play, character_id: str, side: str, hidden: bool) -> None:
    """Adds a character at the end of the order, or brings back one who has left."""
    hidden = aftermath.take_over_hiding(play, character_id) or hidden
    fight = play.fight
    earlier = fight.find(character_id)
    if earlier is None:
        if len(fight.combatants) >= MOST_COMBATANTS:
            raise RuleError("too_many_combatants", most=MOST_COMBATANTS)
        entrant = order.tracker(play).combatant_type(character=character_id, side=side, hidden=hidden)
        play.change_fight(combatants=(*fight.combatants, entrant))
    elif earlier.left:
        play.change_combatant(character_id, left=False, side=side, hidden=hidden)
    else:
        raise RuleError("already_joined", character=play[character_id].name)


def add_party_on_map(play: Play) -> None:
    """Adds those of the party who stand on the encounter's lasting map."""
    for character_id in waiting.party_to_join(play):
        _add_combatant(play, character_id, side="party", hidden=False)
        # An undo must not remove a character whom the encounter lists.
        play.relied_on.add(character_id)


def join(play: Play, character_id: str, side: str, hidden: bool, zone: str | None, **fields: Any) -> None:
    """Adds a character to the encounter. If its fight is running, a newcomer rolls initiative at once.

    `fields` are further fields of the combatant, such as `group`.
    """
    fight = play.fight
    check_zone(play, zone)
    if fight.phase == "wrap_up":
        raise RuleError("wrong_phase")
    is_newcomer = fight.find(character_id) is None
    _add_combatant(play, character_id, side, hidden)
    play.change_combatant(character_id, zone=zone or fight.first_zone, **fields)

    # Who is seen in a secret encounter is decided when that is presented.
    if not fight.secret:
        if play.fight.place_of(character_id).hidden or not visibility.is_in_view(play, character_id):
            play.change_combatant(character_id, unseen=is_stranger(play[character_id]))
        else:
            visibility.show(play, character_id)
    # An undo must not remove a character whom the encounter lists.
    play.relied_on.add(character_id)
    play.emit("joined", character=play[character_id])

    if fight.running:
        enlist(play, character_id)
        # Someone who comes back keeps their place, and whether it has come up.
        if is_newcomer:
            order.roll_initiative(play, character_id)
            play.change_combatant(character_id, reached=order.place_has_passed(play, character_id))


class Join(EncounterCommand, Rolls):
    """Adds a character to the encounter. A latecomer rolls initiative at once."""

    gm_only = True
    type: Literal["join"] = "join"
    character: CharacterId
    side: Label
    hidden: bool = False
    zone: Label | None = Field(None, description=ZONE_HELP)

    def run(self, play: Play) -> None:
        is_latecomer = play.fight.running and play.fight.find(self.character) is None
        join(play, self.character, self.side, self.hidden, self.zone)
        # If the faces of real dice were entered, they are the initiative roll. A latecomer has used them already.
        if self.faces and not is_latecomer:
            order.roll_initiative(play, self.character)


class FoePlan(Frozen):
    """What the GM chooses for some new foes."""

    foe: Key
    count: Annotated[int, Field(ge=1, le=50), Typed] = 1
    side: Label = "foes"
    hidden: bool = False
    together: bool = Field(False, description="They share one initiative, and act one after another.")


class AddFoes(EncounterCommand, FoePlan):
    """Makes some copies of a foe from the library, and has them join."""

    gm_only = True
    type: Literal["add_foes"] = "add_foes"
    zone: Label | None = Field(None, description=ZONE_HELP)

    def run(self, play: Play) -> None:
        foe = pick(play.ruleset.foes, self.foe, "foe")
        kind = say(foe.name, play.by.language)
        if len(kind) > foe_names.LONGEST_KIND:
            raise RuleError("foe_name_too_long", field="foe", most=foe_names.LONGEST_KIND)
        # A new foe has no token yet, so nobody sees it under fog.
        is_under_fog = visibility.is_fogged(play) and not play.fight.secret
        lettered = self.hidden or is_under_fog or play.fight.map is not None
        group = play.dice.new_id() if self.together else None
        character_ids = []
        for _ in range(self.count):
            name = foe_names.free_name(play, kind, lettered)
            character = create(
                play, name, foe.sheet, copied=True, npc=True, extra=True, drawing=foe.drawing, portrait=foe.portrait
            )
            play.put(character.but(token_size=foe.token_size, dark_sight=foe.dark_sight))
            join(play, character.id, self.side, self.hidden, self.zone, library_name=kind, group=group)
            character_ids.append(character.id)
        play.result["characters"] = character_ids


class Leave(EncounterCommand):
    """Takes a character out of the encounter."""

    gm_only = True
    for_archived = True
    type: Literal["leave"] = "leave"
    character: CharacterId

    def run(self, play: Play) -> None:
        order.check_in_fight(play, self.character)
        character = play[self.character]
        play.emit("left", character=character)
        aftermath.leave_map(play, play.fight.place_of(self.character))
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
        visibility.set_hidden(play, self.character, self.hidden)


class MarkOut(EncounterCommand):
    """Has a combatant skipped, or brings them back, whatever their health says."""

    gm_only = True
    type: Literal["mark_out"] = "mark_out"
    character: CharacterId
    out: bool = True

    def run(self, play: Play) -> None:
        order.check_in_fight(play, self.character)
        character = play[self.character]
        if self.out:
            play.change_combatant(self.character, out=True)
            play.emit("marked_out", character=character)
            return

        if order.tracker(play).is_down(character, play.ruleset):
            play.change_combatant(self.character, out=False)
        else:
            # They need no mark to act. Without one, they are skipped as usual if they fall later.
            play.change_combatant(self.character, out=None)
        play.emit("marked_in", character=character)


COMMANDS = (Join, AddFoes, Leave, Hide, MarkOut)
