"""Hands on what the groups know when the party splits, when someone moves, and when groups meet again."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from rules.board import gathering, meeting
from rules.board.memory import remember_view
from rules.board.stored import MapState
from rules.core.groups import backlog, companions, untold
from rules.core.groups.commands import GroupCommand, Regroup, Rejoin, Split
from rules.core.groups.knowledge import COMMON, KnownInParts, Meeting
from rules.core.groups.namesakes import tell_apart_after_regrouping
from rules.core.groups.state import Groups, groups_in
from rules.core.groups.witnesses import witness_of
from rules.core.parts.cards import CARDS
from rules.core.play import Play
from rules.core.stage.commands import get_stage
from rules.tracker.state import Encounter
from rules.world import World

Origins = Mapping[str, list[str]]
"""For each group after a change, by its key, these are the earlier groups whose knowledge it has."""


def _origins(play: Play, before: Groups) -> Origins:
    """Returns whose knowledge each group has now.

    A new group has that of the groups which its characters come from. The rest get that of any group which ends.
    """
    after = play.groups
    if not after.groups:
        return {COMMON: list(before.ids)}
    origins = {COMMON: [COMMON]}
    for group in after.groups:
        if group.id in before.ids:
            origins[group.id] = [group.id]
        else:
            homes = [before.of_character(play[key]) for key in group.characters if key in play.characters]
            origins[group.id] = [home for home in dict.fromkeys(homes) if home] or [COMMON]
    origins[after.rest.id] += [group_id for group_id in before.ids if group_id not in after.ids]
    return origins


class Reunion(NamedTuple):
    """People of several groups have come together. It is silent if they do not tell each other what happened."""

    group_id: str | None
    """They are now in this group. None stands for a party that is whole again."""
    earlier_ids: Sequence[str | None]
    """They come from these groups. The first is the one whose scene they all see."""


def _silent_reunion_after(play: Play, command: GroupCommand, earlier_play: Play, origins: Origins) -> Reunion | None:
    """Returns who has met without sharing, if a command has brought anyone together in that way."""
    before = earlier_play.groups
    if isinstance(command, Rejoin) and not command.share:
        earlier_ids = origins[play.groups.rest_id or COMMON]
        has_anyone_stayed = any(before.of_character(member) == before.rest.id for member in play.party)
        if not has_anyone_stayed:
            earlier_ids = earlier_ids[::-1]
        return Reunion(play.groups.rest_id, earlier_ids)
    if isinstance(command, Split):
        group_id = play.groups.ids[-1]
        if len(origins[group_id]) > 1:
            return Reunion(group_id, [None, *origins[group_id]])
    if isinstance(command, Regroup):
        destination = play.groups.find(command.group)
        assert destination
        # A character whom nobody plays has no player to tell or to be told.
        homes = earlier_play.groups_of(play[key] for key in command.characters if play[key].owner)
        others = [home for home in homes if home != destination.id]
        if others:
            return Reunion(destination.id, [destination.id, *others])
    return None


def _handed_on(state: KnownInParts, origins: Origins) -> KnownInParts:
    by_group = {}
    for key, earlier_ids in origins.items():
        by_group[key] = state.pooled(state.knowledge_of(group_id) for group_id in earlier_ids)
    return state.stored_with(by_group)


def _with_new_groups(fight: Encounter, origins: Origins) -> Encounter:
    """Returns an encounter that belongs to the groups which have come of its own."""
    group_ids = []
    for key, earlier_ids in origins.items():
        if key != COMMON and set(earlier_ids) & set(fight.groups):
            group_ids.append(key)
    return fight.but(groups=tuple(group_ids))


def _kept_to_witnesses(play: Play, fight: Encounter, earlier: Encounter, before: Groups, met: Reunion) -> Encounter:
    """Returns a fight that is over as it follows those who know of it, and is kept from those whom they meet."""
    was_there = [group_id in earlier.groups for group_id in met.earlier_ids if group_id]
    if not any(was_there):
        return fight
    if met.group_id and met.group_id not in fight.groups:
        fight = fight.but(groups=(*fight.groups, met.group_id))
    if all(was_there) or fight.witnesses is not None:
        return fight
    witnesses = []
    for user_id in untold.audience(play):
        if set(before.of_member(user_id, play.party)).intersection(earlier.groups):
            witnesses.append(user_id)
    for group_id in earlier.groups:
        backlog.note_fight(play, group_id, fight.id)
    return fight.but(witnesses=tuple(witnesses))


def _store_every_view(play: Play) -> None:
    """Adds what each group sees now to its memory, since it may be about to lose the eyes that it sees with."""
    for group_id in play.groups.ids or (None,):
        witness = witness_of(play, play.stored_world(), group_id)
        remember_view(witness)
        play.adopt(witness.stored_world())


def _hand_on(play: Play, earlier_world: World, origins: Origins, silent_reunion: Reunion | None) -> None:
    """Gives each group the pooled knowledge, the fights and the cards of those that it has come from."""
    before = groups_in(earlier_world.others)
    map_origins = dict(origins)
    if silent_reunion and silent_reunion.group_id:
        # The maps of those who meet are pooled first, and then taken apart again.
        map_origins[silent_reunion.group_id] = [group_id or COMMON for group_id in silent_reunion.earlier_ids]

    world = play.stored_world()
    states: dict[str, Any] = world.parts()
    for key, state in states.items():
        if isinstance(state, KnownInParts) and state.apart:
            if not before.groups:
                # An undo of a split leaves behind the knowledge of groups that are gone.
                states[key] = state.with_knowledge_by_group({})
            elif isinstance(state, MapState):
                states[key] = _handed_on(state, map_origins)
            else:
                states[key] = _handed_on(state, origins)
        elif isinstance(state, Encounter) and state.groups:
            states[key] = _with_new_groups(state, origins)
            if silent_reunion and state.phase == "closed":
                states[key] = _kept_to_witnesses(play, states[key], state, before, silent_reunion)
    if play.game.card_table and CARDS in states:
        states[CARDS] = play.game.card_table.regrouped(play, earlier_world.others[CARDS], states[CARDS])
    # Their backlogs may have grown meanwhile.
    states["groups"] = play.groups
    play.adopt(world.with_parts(states))


def _adopt_knowledge(play: Play, witness: Play) -> None:
    """Takes over what one group now knows. Nothing has happened in the story, so no other group's knowledge changes."""
    earlier: dict[str, Any] = play.stored_world().parts()
    world = witness.stored_world()
    states: dict[str, Any] = world.parts()
    for key, known in witness.world.parts().items():
        if witness.group and isinstance(known, KnownInParts) and states[key] is not earlier[key]:
            by_group = {group_key: earlier[key].knowledge_of(group_key) for group_key in (COMMON, *play.groups.ids)}
            states[key] = known.stored_with(by_group | {witness.group: known.knowledge_type.of(known)})
    play.adopt(world.with_parts(states))


def _meet_without_sharing(play: Play, earlier_world: World, silent_reunion: Reunion) -> None:
    """Leaves those who have met, and do not share what happened, with only what they all know."""
    group_plays = [witness_of(play, earlier_world, group_id) for group_id in silent_reunion.earlier_ids]
    together = witness_of(play, play.stored_world(), silent_reunion.group_id)
    untold.forget_what_not_all_know(together, group_plays, earlier_world)
    meeting.forget_what_not_all_know(together, group_plays)
    companions.forget_what_the_host_did_not_know(together, group_plays[0])
    for group_play in group_plays:
        backlog.note_losses(together, group_play)
    _adopt_knowledge(play, together)


def _share_backlogs(play: Play, before: Groups, meeting_ids: list[str]) -> None:
    """Tells groups that have rejoined what each of them knew before others came to it."""
    together = witness_of(play, play.stored_world(), play.groups.rest_id)
    backlog.share(together, [group.backlog for group in before.groups if group.id in meeting_ids])
    _adopt_knowledge(play, together)


def _tell_states(play: Play, earlier_world: World, met: Reunion, is_shared: bool) -> None:
    """Lets each state that keeps its own record of who knows what, such as a game's missions, follow a meeting."""
    before = groups_in(earlier_world.others)
    world = play.stored_world()
    news = Meeting(
        key=met.group_id or COMMON,
        keys=(COMMON, *play.groups.ids),
        earlier_ids=met.earlier_ids,
        homes={user_id: before.of_member(user_id, play.party) for user_id in untold.audience(play)},
        present=untold.members_here(witness_of(play, world, met.group_id)),
        is_shared=is_shared,
    )
    states = world.parts()
    for key, earlier in earlier_world.others.items():
        state = states.get(key)
        if isinstance(state, KnownInParts):
            states[key] = state.after_meeting(earlier, news)
    play.adopt(world.with_parts(states))


def _keep_own_knowledge(play: Play, earlier_world: World) -> None:
    """Lets each member keep what they knew, if those whom they are now with do not know it."""
    before = groups_in(earlier_world.others)
    for group_id in play.groups.ids or (None,):
        witness = witness_of(play, play.stored_world(), group_id)
        untold.keep_own_acquaintances(witness, earlier_world, before)
        companions.keep_own_companions(witness, earlier_world)
        spectator_ids = set(untold.members_here(witness)) - {member.owner for member in play.party} - set(play.gms)
        for earlier_id in before.ids:
            earlier_witness = witness_of(play, earlier_world, earlier_id)
            from_there = sorted(spectator_ids.intersection(untold.members_here(earlier_witness)))
            meeting.keep_own_memories(witness, earlier_witness, from_there)
        play.adopt(witness.stored_world())


def _gather_tokens(play: Play, earlier_world: World) -> None:
    """Puts whoever has come to a group from another map beside its members."""
    before = groups_in(earlier_world.others)
    for member in play.party:
        earlier_id = before.of_character(member)
        group_id = play.groups.of_character(member)
        if group_id != earlier_id:
            witness = witness_of(play, play.stored_world(), group_id)
            gathering.bring_along(witness, member.id, get_stage(witness_of(play, earlier_world, earlier_id)))
            play.adopt(witness.stored_world())


def regroup(play: Play, command: GroupCommand) -> None:
    """Performs a command that changes who is with whom, and has each group's knowledge follow."""
    _store_every_view(play)
    before = play.groups
    earlier_world = play.stored_world()
    command.perform(play)
    origins = _origins(play, before)
    earlier_play = witness_of(play, earlier_world, None)
    silent_reunion = _silent_reunion_after(play, command, earlier_play, origins)

    _hand_on(play, earlier_world, origins, silent_reunion)
    if silent_reunion:
        _meet_without_sharing(play, earlier_world, silent_reunion)
        _tell_states(play, earlier_world, silent_reunion, is_shared=False)
    elif isinstance(command, Rejoin):
        meeting_ids = origins[play.groups.rest_id or COMMON]
        _share_backlogs(play, before, meeting_ids)
        _tell_states(play, earlier_world, Reunion(play.groups.rest_id, meeting_ids), is_shared=True)
    if before.groups:
        _keep_own_knowledge(play, earlier_world)
        companions.note_departures(play, before)
        _gather_tokens(play, earlier_world)
        tell_apart_after_regrouping(play, earlier_world)
