"""Numbers foes afresh when groups that each met a "Hound 1" come together."""

from collections.abc import Iterable
from itertools import count

from rules.characters import Character
from rules.core.base import LONGEST_LABEL
from rules.core.groups.state import groups_in
from rules.core.groups.untold import is_here
from rules.core.play import Play
from rules.world import World


def _is_numbered(foe: Character, name: str) -> bool:
    return foe.extra and not foe.archived and name.rpartition(" ")[2].isdecimal()


def _free_name(name: str, taken: set[str]) -> str:
    kind = name.rpartition(" ")[0]
    numbered = (f"{kind} {number}" for number in count(1))
    free = next(each for each in numbered if each not in taken)
    return free if len(free) <= LONGEST_LABEL else name


def _known_names(play: Play) -> dict[str, str]:
    """Returns the names, by id, of the numbered foes that the play's group knows."""
    known = [foe for foe in play.characters.values() if foe.exposure != "hidden"]
    return {foe.id: foe.name for foe in known if _is_numbered(foe, foe.name)}


def tell_apart(play: Play, newcomer_ids: Iterable[str]) -> None:
    """Gives a free number to each of these foes whose name the group knows another by, and tells the group."""
    newcomers = set(newcomer_ids)
    names = _known_names(play)
    in_use = {name for foe_id, name in names.items() if foe_id not in newcomers}
    for foe_id, name in names.items():
        if foe_id not in newcomers:
            continue
        if name in in_use:
            renamed = play.put(play[foe_id].but(name=_free_name(name, in_use | set(names.values()))))
            play.emit("renamed", character=renamed, before=name)
        in_use.add(play[foe_id].name)


def _tell_untold_apart(play: Play, user_id: str) -> None:
    """Does the same for the foes that a player knows and their party does not."""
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


def tell_apart_after_regrouping(play: Play, earlier_world: World) -> None:
    """Leaves no group with two foes of one name that were met apart. Those that it knew already keep their numbers."""
    met_apart = [foe for foe in earlier_world.characters.values() if foe.extra and foe.apart]
    if not met_apart:
        return
    earlier_rest_id = groups_in(earlier_world.others).rest_id
    for group_id in play.groups.ids or (None,):
        with play.in_group(group_id):
            own_id = group_id or earlier_rest_id
            tell_apart(play, [foe.id for foe in met_apart if foe.knowledge_of(own_id).exposure == "hidden"])
            for user_id in play.players:
                if is_here(play, user_id):
                    _tell_untold_apart(play, user_id)
