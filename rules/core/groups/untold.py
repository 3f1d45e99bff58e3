"""Keeps what a group learned of NPCs with its own players, once they are among others who have not been told.

The rules go by what the whole party knows, so an NPC whom only one group met is hidden again when they rejoin. That
group's players keep it in their lists, as they last knew it, through the NPC's `untold`.
"""

from collections.abc import Sequence

from rules.board.out_of_sight import ids_by_sight
from rules.board.standing import is_stranger
from rules.characters import Acquaintance, Character
from rules.core.groups.state import Groups
from rules.core.play import Play
from rules.core.stage.commands import get_stage
from rules.world import World


def _npcs_known_apart(world: World) -> list[Character]:
    return [character for character in world.characters.values() if character.apart and is_stranger(character)]


def _ids_in_open_fights(play: Play, group_play: Play) -> set[str]:
    """Returns the ids of those whom a group can see in the encounters that it brings to the play's group."""
    character_ids = set()
    for fight in group_play.encounters.values():
        if fight.secret or fight.phase == "closed" or play.encounters[fight.id].secret:
            continue
        for combatant in fight.combatants:
            if not combatant.concealed:
                character_ids.add(combatant.character)
    return character_ids


def _introduce(play: Play, group_play: Play, character_ids: set[str]) -> None:
    """Makes known to the party those of these NPCs whom a group knows. A new one has the name that they know."""
    for character_id in character_ids.intersection(play.characters):
        known = group_play[character_id]
        if known.exposure == "hidden" or not is_stranger(known):
            continue
        character = play[character_id].but(last_seen=known.last_seen)
        if character.exposure == "hidden":
            character = character.but(name=known.name, exposure="seen")
        play.put(character)


def forget_what_not_all_know(play: Play, group_plays: Sequence[Play], earlier_world: World) -> None:
    """Leaves a party that has just met with what all of it knew, and with the NPCs who are before its eyes.

    `group_plays` have each group's knowledge from before. The first is that of the group which the others come to.
    """
    for npc in _npcs_known_apart(earlier_world):
        acquaintances = [npc.knowledge_of(group_play.group) for group_play in group_plays]
        common = acquaintances[0]
        if any(acquaintance != common for acquaintance in acquaintances):
            # What the whole table knew comes first, and so counts unless the GM has since hidden more from a group.
            common = min(npc.knowledge_of(None), *acquaintances, key=lambda acquaintance: acquaintance.closeness)
        play.put(common.put_in(play[npc.id]))

    host = group_plays[0]
    scene = get_stage(host).scene
    in_sight, _ = ids_by_sight(host)
    _introduce(play, host, in_sight.union(scene.cast if scene else ()))
    for group_play in group_plays:
        _introduce(play, group_play, _ids_in_open_fights(play, group_play))


def _with_untold(npc: Character, user_id: str, acquaintance: Acquaintance) -> Character:
    """Returns an NPC of which a player knows this. Nothing is stored if that is no more than their party knows."""
    by_player = npc.untold_by_player()
    by_player[user_id] = acquaintance
    if acquaintance.exposure == "hidden" or acquaintance == Acquaintance.of(npc):
        del by_player[user_id]
    return npc.with_untold(by_player)


def is_here(play: Play, user_id: str) -> bool:
    """Returns whether a member is in the play's group, or else in a party that is together."""
    return not play.groups.groups or play.group in play.groups.of_member(user_id, play.party)


def audience(play: Play) -> list[str]:
    """Returns the ids of the players and the spectators."""
    return [*play.players, *play.spectators]


def members_here(play: Play) -> list[str]:
    """Returns the ids of the players and the spectators who are in the play's group."""
    return [user_id for user_id in audience(play) if is_here(play, user_id)]


def _best_known(npc: Character, earlier: Character, user_id: str, group_ids: Sequence[str]) -> Acquaintance:
    """Returns the most that a player knows of an NPC: alone, from their earlier groups, or from their present one."""
    acquaintances = [earlier.knowledge_of(group_id) for group_id in group_ids]
    if user_id in earlier.untold:
        acquaintances.insert(0, earlier.untold_by_player()[user_id])
    own: Acquaintance = earlier.pooled([*acquaintances, Acquaintance.of(npc)])

    is_out_of_sight = npc.exposure == "hidden" or npc.last_seen is not None
    if is_out_of_sight and own.last_seen is None:
        # Whatever happens to it from now on happens behind their back.
        return own.but(last_seen=npc.but(last_seen=None).as_a_memory())
    return own


def keep_own_acquaintances(play: Play, earlier_world: World, earlier_groups: Groups) -> None:
    """Lets each member of the play's group keep what they knew of NPCs before the groups changed."""
    for user_id in members_here(play):
        group_ids = earlier_groups.of_member(user_id, play.party)
        for earlier in _npcs_known_apart(earlier_world):
            npc = play[earlier.id]
            play.put(_with_untold(npc, user_id, _best_known(npc, earlier, user_id, group_ids)))


def npcs_lost(play: Play, earlier_play: Play) -> list[Character]:
    """Returns the NPCs, as an earlier group knew them, of whom the play's group knows less."""
    lost = []
    for earlier in earlier_play.characters.values():
        npc = play[earlier.id]
        if earlier.exposure != "hidden" and (earlier.name, earlier.exposure) != (npc.name, npc.exposure):
            lost.append(earlier)
    return lost


def tell_of(play: Play, npc_id: str, told: Acquaintance) -> None:
    """Gives the play's group what some of its players have known of an NPC alone."""
    npc = play.characters.get(npc_id)
    if npc is None:
        return
    by_player = npc.untold_by_player()
    teller_ids = [user_id for user_id, own in npc.untold.items() if own == told]
    if teller_ids:
        told = by_player[teller_ids[0]]
    known = Acquaintance.of(npc)
    if told.closeness >= known.closeness:
        if known.exposure != "hidden":
            told = told.but(last_seen=known.last_seen)
        npc = told.put_in(npc)
    for user_id in teller_ids:
        if is_here(play, user_id):
            del by_player[user_id]
    play.put(npc.with_untold(by_player))


def report_new_name(play: Play, before: str, after: str, user_ids: Sequence[str]) -> None:
    """Tells some members that a foe has another number. It goes by name alone, since their party may not know it."""
    play.emit("renamed", character=after, before=before, only=tuple(user_ids))


def follow_meetings(play: Play, earlier_play: Play) -> None:
    """Brings what each player knows alone up to date with what their party has seen in a command."""
    for npc in list(play.characters.values()):
        earlier = earlier_play.characters.get(npc.id, npc)
        if not npc.untold or not is_stranger(npc) or earlier.exposure == npc.exposure == "hidden":
            continue
        renumbered: dict[str, list[str]] = {}
        for user_id, own in npc.untold_by_player().items():
            if not is_here(play, user_id):
                continue
            updated = own.after_seeing(earlier, npc)
            if earlier.exposure == "hidden":
                updated = updated.but(last_seen=npc.last_seen)
                if npc.extra and npc.name != own.name:
                    # The party may have given its old number to another foe.
                    updated = updated.but(name=npc.name)
                    renumbered.setdefault(own.name, []).append(user_id)
            if updated != own:
                play.put(_with_untold(play[npc.id], user_id, updated))
        for old_name, user_ids in renumbered.items():
            report_new_name(play, old_name, npc.name, user_ids)
