"""The stored state that says who is with whom while the party is split.

Those who stay behind are a group too, called the rest. Every group gets a new id, so an id stands for one spell apart.
Wherever a group's id is expected, None stands for the whole table.
"""

from collections.abc import Iterable, Mapping

from rules.board.stored import StoredCells
from rules.characters import Acquaintance, Character
from rules.core.base import Frozen, Key, Label

MOST_GROUPS = 9
"""This counts the rest. Each group has a digit's key on the GM's page."""

THE_REST = "rest"
"""A request may use this word in place of the id of the rest."""
EVERYONE = "all"
"""A GM's request may use this word in place of a group's id."""


class Backlog(Frozen):
    """What a group had learned before others came to it. Its earlier players keep that alone, until it is shared."""

    cells: dict[Key, StoredCells] = {}
    """The keys are the ids of maps."""
    npcs: dict[Key, Acquaintance] = {}
    fights: tuple[Key, ...] = ()

    @property
    def state_ids(self) -> list[str]:
        return [*self.cells, *self.npcs, *self.fights]


class Departure(Frozen):
    """A member has left a group, and has taken along what it knew then."""

    id: Key
    user: str
    group: Key


class Group(Frozen):
    """Some characters who are together. Its id is also that of its `GroupStage`."""

    id: Key
    name: Label | None = None
    """The rest have no name."""
    stash: Key | None = None
    """This is the id of its `GroupStash`. The rest have none, since they keep the party's."""
    characters: tuple[Key, ...] = ()
    players: tuple[str, ...] = ()
    """These users went with the group. A character that one of them makes later is in it, and they stay in it if they
    lose their last. So nobody can listen to another group by making or archiving a character."""
    backlog: Backlog = Backlog()
    departures: tuple[Departure, ...] = ()
    """The rest keep these for all the groups, oldest first."""


class Groups(Frozen):
    """The groups of a campaign, with the rest first. There are none while the party is together."""

    groups: tuple[Group, ...] = ()

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(group.id for group in self.groups)

    @property
    def rest(self) -> Group:
        """Those who are in no named group. Only a party that is split has them."""
        return self.groups[0]

    @property
    def rest_id(self) -> str | None:
        """The id of the rest or, while the party is together, None."""
        return self.rest.id if self.groups else None

    @property
    def stash_ids(self) -> dict[str | None, str]:
        """The id of the stash of each group that has its own, by the group's id."""
        return {group.id: group.stash for group in self.groups if group.stash}

    def find(self, key: str | None) -> Group | None:
        """Returns the group that an id or the word `rest` stands for, or None if there is none."""
        if key == THE_REST and self.groups:
            return self.rest
        for group in self.groups:
            if group.id == key:
                return group
        return None

    def of_character(self, character: Character) -> str | None:
        """Returns the id of a character's group. An NPC has none, unless the GM has put it in one."""
        for group in self.groups:
            if character.id in group.characters:
                return group.id
        if character.npc and not character.owner:
            return None
        return self._home_of(character.owner)

    def is_with_the_rest(self, character: Character) -> bool:
        """Returns whether a character is in no group that has gone apart."""
        return self.of_character(character) in (None, self.rest_id)

    def of_member(self, user_id: str | None, party: Iterable[Character]) -> tuple[str, ...]:
        """Returns the ids of the groups that a member is in. A player may have characters in several.

        A spectator, or anyone else who has had no character since the party split, is with the rest.
        """
        group_ids = [self.of_character(character) for character in party if user_id in character.keepers]
        if not group_ids:
            group_ids = [self._home_of(user_id)]
        return tuple(group_id for group_id in dict.fromkeys(group_ids) if group_id)

    def _home_of(self, user_id: str | None) -> str | None:
        """Returns the id of the first group that a user went with, or else that of the rest."""
        for group in self.groups:
            if user_id in group.players:
                return group.id
        return self.rest_id


TOGETHER = Groups()


def groups_in(states: Mapping[str, object]) -> Groups:
    """Returns the groups among a world's other states, or among a snapshot's singles."""
    groups = states.get("groups")
    return groups if isinstance(groups, Groups) else TOGETHER
