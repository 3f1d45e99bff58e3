"""The GM's commands for splitting the party, moving characters between its groups, and bringing them together."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from rules.core.base import Key, Label
from rules.core.commands.base import Command
from rules.core.goods import stash_goods
from rules.core.goods.stash import GroupStash
from rules.core.groups.state import MOST_GROUPS, Group, Groups
from rules.core.mentions import CharacterId
from rules.core.play import Play
from rules.core.stage.commands import get_stage, put_stage
from rules.core.stage.state import GroupStage, Stage
from rules.errors import InvalidError, RuleError

SHARED = "group_shared"
"""The storage looks for an event with this code, and opens the log's earlier lines to those who have met."""

Movers = Annotated[tuple[CharacterId, ...], Field(min_length=1, max_length=200)]


def _save_groups(play: Play, groups: Sequence[Group]) -> None:
    play.others["groups"] = Groups(groups=tuple(groups))


def _stage_of(play: Play, group_id: str | None) -> Stage:
    with play.in_group(group_id):
        return get_stage(play)


def _add_group(play: Play, name: str | None, stage: Stage) -> Group:
    """Adds a group with nobody in it, whose stage begins as a copy of this one. A named one gets an empty stash."""
    group = Group(id=play.dice.new_id(), name=name)
    if name:
        stash = GroupStash(id=play.dice.new_id())
        play.others[stash.id] = stash
        group = group.but(stash=stash.id)
    play.others[group.id] = GroupStage(id=group.id, **stage.contents)
    _save_groups(play, [*play.groups.groups, group])
    return group


def _end_group(play: Play, group_id: str) -> None:
    play.others[group_id] = GroupStage(id=group_id, ended=True)
    _save_groups(play, [group for group in play.groups.groups if group.id != group_id])


def _move(play: Play, character_ids: Sequence[str], destination_id: str) -> None:
    """Puts some characters in a group, and writes down where everyone else in the party is too."""
    before = play.groups
    places = {character_id: group.id for group in before.groups for character_id in group.characters}
    for character in play.party:
        places[character.id] = before.of_character(character) or before.rest.id
    places |= dict.fromkeys(map(str, character_ids), destination_id)

    owners = {character.id: character.owner for character in play.party if character.owner}
    groups = []
    for group in before.groups:
        members = tuple(character_id for character_id, group_id in places.items() if group_id == group.id)
        players = [owners[character_id] for character_id in members if character_id in owners]
        players += [user_id for user_id in group.players if user_id not in owners.values()]
        groups.append(group.but(characters=members, players=tuple(dict.fromkeys(players))))
    _save_groups(play, groups)


def _forget_last_sound(play: Play) -> None:
    """Keeps those who come to a group from hearing what was played to it before."""
    put_stage(play, get_stage(play).but(played_once=None))


def _hand_in_stash(play: Play, group: Group) -> None:
    """Empties a group's stash into the party's. Raises `RuleError` if that has no room."""
    with play.in_group(group.id):
        gathered = play.stash
        play.stash = gathered.but(money=0, goods=())
    with play.in_group(play.groups.rest.id):
        play.stash = play.stash.but(money=stash_goods.checked_amount(play.stash.money + gathered.money))
        for stowed in gathered.goods:
            stash_goods.stow(play, stowed.rows, stowed.values)


def _has_party(play: Play, group_id: str) -> bool:
    return any(play.groups.of_character(character) == group_id for character in play.party)


class GroupCommand(Command):
    gm_only = True
    needs_party = True

    def named_group(self, play: Play) -> Group:
        """Returns the group that the command names. Raises an error unless that is one which went apart."""
        group = play.groups.find(self.group)
        if group is None or group == play.groups.rest:
            raise InvalidError("not_a_named_group", field="group")
        return group


class Split(GroupCommand):
    """Makes a group of some characters. What they say, roll and are shown then reaches only them and the GM."""

    type: Literal["split"] = "split"
    name: Label = Field(description="No other group is told this name.")
    characters: Movers

    def run(self, play: Play) -> None:
        if len(play.groups.groups) >= MOST_GROUPS:
            raise RuleError("too_many_groups", most=MOST_GROUPS)
        # A group that nobody is leaving does not learn of this.
        origin_ids: list[str | None] = list(play.groups_of(play[key] for key in self.characters))
        if not play.groups.groups:
            origin_ids = [None]
            _add_group(play, None, get_stage(play))

        # The new group goes on looking at what its members were, or at the table's own stage if that differed.
        stage = _stage_of(play, origin_ids[0] if len(origin_ids) == 1 else None)
        group = _add_group(play, self.name, stage)
        _move(play, self.characters, group.id)
        for origin_id in origin_ids:
            with play.in_group(origin_id):
                play.emit("party_split")
        with play.in_group(group.id):
            play.emit("group_formed", name=self.name)
        play.result["group"] = group.id


class Regroup(GroupCommand):
    """Moves characters to another group. Their players keep what they knew, and learn nothing of its past."""

    type: Literal["regroup"] = "regroup"
    group: Key = Field(description="This is the id of the group that they go to, or `rest`.")
    characters: Movers

    def run(self, play: Play) -> None:
        destination = play.groups.find(self.group)
        if destination is None:
            raise InvalidError("not_a_named_group", field="group")
        origins = {key: play.groups.of_character(play[key]) for key in self.characters}
        _move(play, self.characters, destination.id)

        for character_id, origin_id in origins.items():
            if origin_id == destination.id:
                continue
            with play.in_group(destination.id):
                _forget_last_sound(play)
                play.emit("joined_group", character=play[character_id])
            if origin_id:
                with play.in_group(origin_id):
                    play.emit("left_group", character=play[character_id])


class RenameGroup(GroupCommand):
    """Gives a group another name."""

    type: Literal["rename_group"] = "rename_group"
    group: Key
    name: Label

    def run(self, play: Play) -> None:
        renamed = self.named_group(play).but(name=self.name)
        _save_groups(play, [renamed if group.id == renamed.id else group for group in play.groups.groups])
        play.emit("group_renamed", name=self.name)


class Rejoin(GroupCommand):
    """Brings a group back to the rest, with its stash. Once the last one is back, the party is whole again."""

    type: Literal["rejoin"] = "rejoin"
    group: Key
    share: bool = Field(
        False,
        description=(
            "The group and the rest may then read what the other said and rolled while they were apart, and know whom "
            "it met and what it explored. Whispers and secret rolls stay secret."
        ),
    )

    def run(self, play: Play) -> None:
        group = self.named_group(play)
        rest = play.groups.rest
        # They come to where the rest are. If nobody had stayed behind, the rest are now wherever this group is.
        stage = _stage_of(play, rest.id if _has_party(play, rest.id) else group.id)
        _hand_in_stash(play, group)
        self._merge(play, group)

        meeting_id: str | None = rest.id
        if len(play.groups.groups) == 1:
            _end_group(play, rest.id)
            meeting_id = None
        play.group = meeting_id
        with play.in_group(meeting_id):
            put_stage(play, stage)
            _forget_last_sound(play)
            play.emit("group_rejoined" if meeting_id else "party_rejoined")
            if self.share:
                play.emit(SHARED, group=group.id, rest=rest.id)

    def _merge(self, play: Play, group: Group) -> None:
        rest, *others = play.groups.groups
        rest = rest.but(characters=rest.characters + group.characters, players=rest.players + group.players)
        _save_groups(play, [rest, *others])
        _end_group(play, group.id)


COMMANDS = (Split, Regroup, RenameGroup, Rejoin)
