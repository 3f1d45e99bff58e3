"""The command that copies an encounter, so that the GM can prepare it once and run it again.

An opening is a copy of an encounter, its foes and its board, which is stored when its fight begins.
A character is an `extra` if it is a foe that was made from the library for a single fight.
"""

from typing import Literal

from rules.board import maps
from rules.board.reuse import copy_board_to_encounter, restock_map, tokens_at_their_starts
from rules.core.commands.base import EncounterCommand
from rules.core.play import Play
from rules.tracker import foe_names, order
from rules.tracker.opening import Opening, kept_opening, opening_now
from rules.tracker.state import Combatant


def _fresh(play: Play, combatant: Combatant) -> Combatant:
    """Returns a combatant with nothing but what the GM chose in adding it."""
    return order.tracker(play).combatant_type(
        character=combatant.character,
        side=combatant.side,
        hidden=combatant.hidden,
        zone=combatant.zone,
        group=combatant.group,
    )


def _reconstructed_opening(play: Play) -> Opening:
    """Returns the best guess at the opening of a fight that began before openings were kept."""
    fight = play.fight
    foes = []
    for combatant in fight.combatants:
        foe = play[combatant.character]
        if foe.extra:
            # The foe gets back what was looted from it, and loses its wounds.
            fields_before_looting = foe.sheet.model_dump() | combatant.unlooted
            sheet = foe.sheet.model_validate(fields_before_looting)
            foes.append(play.game.character_type(id=foe.id, name=foe.name, sheet=sheet.unhurt()))
    encounter = order.tracker(play).encounter_type(
        id=fight.id,
        name=fight.name,
        scene=fight.scene,
        zones=fight.zones,
        combatants=tuple(_fresh(play, combatant) for combatant in fight.combatants),
    )
    opening = opening_now(play)
    placement = tokens_at_their_starts(opening.placement) if opening.placement else None
    return opening.but(encounter=encounter, foes=tuple(foes), placement=placement)


def _with_new_ids(play: Play, opening: Opening) -> Opening:
    """Returns a copy in which the encounter and its library foes are new.

    The ids are replaced in the JSON, so that a game's own fields follow too, such as who springs a surprise.
    """
    text = opening.model_dump_json()
    foe_ids = [foe.id for foe in opening.foes]
    for old_id in (opening.encounter.id, *foe_ids):
        text = text.replace(f'"{old_id}"', f'"{play.dice.new_id()}"')
    return opening.model_validate_json(text)


def _line_up(play: Play, combatants: tuple[Combatant, ...]) -> tuple[Combatant, ...]:
    """Returns those who can take part again, with the NPCs who have an initiative first.

    Players roll their initiative and make their plans afresh.
    """
    rolled = []
    unrolled = []
    for combatant in combatants:
        character = play.characters.get(combatant.character)
        if character is None or character.archived:
            continue
        if not character.npc:
            unrolled.append(_fresh(play, combatant))
        elif combatant.initiative:
            rolled.append(combatant)
        else:
            unrolled.append(combatant)
    return (*rolled, *unrolled)


def _opening_to_copy(play: Play) -> Opening:
    """Returns the encounter as it was when its fight began, or as it is now if the fight has yet to begin."""
    if play.fight.phase == "preparation":
        return opening_now(play)
    return kept_opening(play) or _reconstructed_opening(play)


def _map_to_restock(play: Play, opening: Opening) -> str | None:
    """Returns the id of the lasting map on which the fight began, unless that has been archived."""
    stored = maps.find_map(play, opening.encounter.map)
    if stored is None or stored.board.archived:
        return None
    return stored.board.id


class Reuse(EncounterCommand):
    """Prepares a secret copy of any encounter, even a closed one, as it was when its fight began.

    The copy waits on the same lasting map. Any other board is copied with it.
    """

    gm_only = True
    for_closed = True
    needs_collections = ("openings",)
    type: Literal["reuse"] = "reuse"

    def run(self, play: Play) -> None:
        opening = _with_new_ids(play, _opening_to_copy(play))
        for foe in opening.foes:
            stranger = foe.with_untold({}).but(exposure="hidden", last_seen=None)
            play.put(stranger.but(npc=True, extra=True, owner=None, encounter=None))

        combatants = _line_up(play, opening.encounter.combatants)
        map_id = _map_to_restock(play, opening)
        if map_id:
            # Whoever of the party is on the map by then joins at the start.
            combatants = tuple(combatant for combatant in combatants if play[combatant.character].npc)
        encounter = opening.encounter.with_only(combatants).but(secret=True, groups=(), witnesses=None, map=map_id)
        play.encounters[encounter.id] = encounter
        # From here on, `play.fight` is the copy. The board is therefore copied to it.
        play.encounter_id = encounter.id
        # An undo must not remove a character whom the copy lists.
        play.relied_on |= {combatant.character for combatant in encounter.combatants}
        play.emit("encounter_opened", name=encounter.name)

        if map_id and opening.placement:
            foe_ids = [foe.id for foe in opening.foes]
            for foe_id in foe_ids:
                foe_names.give_letter(play, foe_id)
            restock_map(play, foe_ids, opening.placement)
        elif opening.board and opening.placement:
            # What one group had explored is not for whoever plays the copy.
            placement = opening.placement.but(explored=0) if opening.encounter.groups else opening.placement
            copy_board_to_encounter(play, opening.board, placement)
        play.result["encounter"] = encounter.id


COMMANDS = (Reuse,)
