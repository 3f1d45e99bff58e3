"""Numbers foes afresh when groups that each met a "Hound 1" come together."""

from collections.abc import Iterable

from rules.characters import Character
from rules.core.base import LONGEST_LABEL
from rules.core.groups.state import Groups, groups_in
from rules.core.groups.untold import members_here, report_new_name
from rules.core.play import Play
from rules.world import World


def _is_numbered(foe: Character, name: str) -> bool:
    return foe.extra and not foe.archived and name.rpartition(" ")[2].isdecimal()


def _free_name(name: str, taken: set[str]) -> str:
    """Returns a name with the lowest number that is not taken, or as it is if that would be too long."""
    kind = name.rpartition(" ")[0]
    number = 1
    while f"{kind} {number}" in taken:
        number += 1
    free = f"{kind} {number}"
    return free if len(free) <= LONGEST_LABEL else name


def _known_names(play: Play) -> dict[str, str]:
    """Returns the names, by id, of the numbered foes that the play's group knows."""
    known = [foe for foe in play.characters.values() if foe.exposure != "hidden"]
    return {foe.id: foe.name for foe in known if _is_numbered(foe, foe.name)}


def tell_apart(play: Play, newcomer_ids: Iterable[str]) -> dict[str, str]:
    """Gives a free number to each of these foes whose name the group knows another by, and tells the group.

    Returns the old names of those that it has changed, by id.
    """
    old_names = {}
    newcomers = set(newcomer_ids)
    names = _known_names(play)
    in_use = {name for foe_id, name in names.items() if foe_id not in newcomers}
    for foe_id, name in names.items():
        if foe_id not in newcomers:
            continue
        if name in in_use:
            renamed = play.put(play[foe_id].but(name=_free_name(name, in_use | set(names.values()))))
            play.emit("renamed", character=renamed, before=name)
            old_names[foe_id] = name
        in_use.add(play[foe_id].name)
    return old_names


def _tell_untold_apart(play: Play, user_id: str) -> None:
    """Gives a free number to each foe that a player alone knows, if their party knows another by its name."""
    party_names = _known_names(play)
    own_names = {}
    for foe in play.characters.values():
        if user_id in foe.untold and _is_numbered(foe, foe.untold[user_id].name):
            own_names[foe.id] = foe.untold[user_id].name

    for foe_id, name in own_names.items():
        if foe_id in party_names:
            name = party_names[foe_id]
        elif name in party_names.values():
            name = _free_name(name, {*party_names.values(), *own_names.values()})
        own_names[foe_id] = name
        foe = play[foe_id]
        play.put(foe.but(untold=foe.untold | {user_id: foe.untold[user_id].but(name=name)}))


def _name_for(foe: Character, user_id: str, group_id: str | None) -> str | None:
    """Returns the name that a member of a group knows a foe by, or None if they do not know it."""
    known = foe.untold.get(user_id) or foe.knowledge_of(group_id)
    return None if known.exposure == "hidden" else known.name


def _report_new_numbers(play: Play, earlier: Character, earlier_groups: Groups, announced: str | None) -> None:
    """Tells those who knew a foe by another number, unless that is the one whose change has been `announced`."""
    foe = play[earlier.id].with_knowledge_by_group({})
    changes: dict[tuple[str, str], list[str]] = {}
    for user_id in members_here(play):
        before = _name_for(earlier, user_id, earlier_groups.of_member(user_id, play.party)[0])
        after = _name_for(foe, user_id, None)
        if before and after and before not in (after, announced):
            changes.setdefault((before, after), []).append(user_id)
    for (before, after), user_ids in changes.items():
        report_new_name(play, before, after, user_ids)


def tell_apart_after_regrouping(play: Play, earlier_world: World) -> None:
    """Leaves no group with two foes of one name that were met apart. Those that it knew already keep their numbers."""
    met_apart = [foe for foe in earlier_world.characters.values() if foe.extra and foe.apart]
    if not met_apart:
        return
    earlier_groups = groups_in(earlier_world.others)
    for group_id in play.groups.ids or (None,):
        with play.in_group(group_id):
            own_id = group_id or earlier_groups.rest_id
            newcomer_ids = [foe.id for foe in met_apart if foe.knowledge_of(own_id).exposure == "hidden"]
            old_names = tell_apart(play, newcomer_ids)
            for user_id in members_here(play):
                _tell_untold_apart(play, user_id)
            for foe in met_apart:
                _report_new_numbers(play, foe, earlier_groups, old_names.get(foe.id))
