"""Lets someone who changes groups go on remembering the other groups' characters as they themselves last saw them.

Their new group may know only an older state of a character, or none. Their own is in the character's `untold`.
"""

from collections.abc import Sequence

from rules.board.standing import is_stranger
from rules.characters import Acquaintance, Character
from rules.core.groups.state import Departure, Groups, groups_in
from rules.core.groups.untold import audience, is_here, members_here
from rules.core.play import Play
from rules.world import World


def _last_seen_by(character: Character, user_id: str, group_ids: Sequence[str]) -> Character:
    """Returns a character as a member of these groups knew it."""
    copies: list[Character | None] = [character.knowledge_of(group_id).last_seen for group_id in group_ids]
    outdated = [copy for copy in copies if copy]
    if len(outdated) < len(copies):
        return character.but(last_seen=None).as_a_memory()
    return character.last_seen_untold.get(user_id) or outdated[0]


def forget_what_the_host_did_not_know(play: Play, host: Play) -> None:
    """Leaves those who have met without sharing with the `host` group's memory of the characters who are elsewhere."""
    for character in list(play.characters.values()):
        if not is_stranger(character) and play.groups.of_character(character) != play.group:
            play.put(character.but(last_seen=host[character.id].last_seen))


def note_departures(play: Play, before: Groups) -> None:
    """Notes who has just left which group, so that they can keep the texts of sheets, which no state holds."""
    if not play.groups.groups:
        return
    rest, *others = play.groups.groups
    departures = list(rest.departures)
    for user_id in audience(play):
        for group_id in before.of_member(user_id, play.party):
            if group_id not in play.groups.of_member(user_id, play.party):
                departures.append(Departure(id=play.dice.new_id(), user=user_id, group=group_id))
    play.others["groups"] = Groups(groups=(rest.but(departures=tuple(departures)), *others))


def keep_own_companions(play: Play, earlier_world: World) -> None:
    """Lets each member of the play's group keep what they knew of the characters who are not with them now."""
    earlier_groups = groups_in(earlier_world.others)
    for earlier in earlier_world.characters.values():
        character = play[earlier.id]
        if is_stranger(character) or character.last_seen is None:
            continue
        by_member = character.untold_by_player()
        for user_id in members_here(play):
            own = _last_seen_by(earlier, user_id, earlier_groups.of_member(user_id, play.party))
            if own.exposure != "hidden" and own.differs_from(character.last_seen):
                by_member[user_id] = Acquaintance(name=own.name, exposure=own.exposure, last_seen=own)
        play.put(character.with_untold(by_member))


def follow_companions(play: Play, earlier_play: Play) -> None:
    """Drops a member's own memory of a character once their group has met it, or the GM has changed its exposure."""
    for character in list(play.characters.values()):
        if not character.untold or is_stranger(character):
            continue
        copy = character.last_seen
        earlier_copy = earlier_play.characters.get(character.id, character).last_seen
        if copy is None or (earlier_copy and earlier_copy.exposure != copy.exposure):
            elsewhere = {key: own for key, own in character.untold_by_player().items() if not is_here(play, key)}
            if len(elsewhere) < len(character.untold):
                play.put(character.with_untold(elsewhere))
