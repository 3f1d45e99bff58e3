"""Hands on what the groups know when the party splits, and when groups meet again."""

from collections.abc import Mapping
from typing import Any

from rules.board import meeting
from rules.board.memory import remember_view
from rules.core.groups import untold
from rules.core.groups.commands import GroupCommand, Rejoin
from rules.core.groups.knowledge import COMMON, KnownInParts
from rules.core.groups.state import Groups, groups_in
from rules.core.groups.witnesses import witness_of
from rules.core.parts.cards import CARDS
from rules.core.play import Play
from rules.tracker.state import Encounter
from rules.world import World

Origins = Mapping[str, list[str]]
"""For each group after a change, by its key, these are the earlier groups whose knowledge it has."""


def _origins(play: Play, before: Groups) -> Origins:
    """A new group has the knowledge of those that its characters come from, and the rest that of one which ends."""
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


def _handed_on(state: KnownInParts, origins: Origins) -> KnownInParts:
    by_group = {}
    for key, earlier_ids in origins.items():
        by_group[key] = state.pooled(state.knowledge_of(group_id) for group_id in earlier_ids)
    return state.stored_with(by_group)


def _with_heirs(fight: Encounter, origins: Origins) -> Encounter:
    """Returns an encounter that belongs to the groups which have come of its own."""
    heirs = [key for key, earlier_ids in origins.items() if key != COMMON and set(earlier_ids) & set(fight.groups)]
    return fight.but(groups=tuple(heirs))


def _kept_to_witnesses(play: Play, fight: Encounter, before: Groups, meeting_ids: list[str]) -> Encounter:
    """Returns an encounter that only its own groups' players know of, if it is over and others meet them."""
    was_there = [group_id in fight.groups for group_id in meeting_ids]
    if fight.phase != "closed" or fight.witnesses is not None or all(was_there) or not any(was_there):
        return fight
    players = []
    for user_id in play.players:
        if set(before.of_member(user_id, play.party)).intersection(fight.groups):
            players.append(user_id)
    return fight.but(witnesses=tuple(players))


def _store_every_view(play: Play) -> None:
    """Adds what each group sees now to its memory, since it may be about to lose the eyes that it sees with."""
    for group_id in play.groups.ids or (None,):
        witness = witness_of(play, play.stored_world(), group_id)
        remember_view(witness)
        play.adopt(witness.stored_world())


def _hand_on(play: Play, earlier_world: World, origins: Origins, silent_ids: list[str]) -> None:
    """Gives each group the pooled knowledge, the fights and the cards of those that it has come from."""
    before = groups_in(earlier_world.others)
    world = play.stored_world()
    states: dict[str, Any] = world.parts()
    for key, state in states.items():
        if isinstance(state, KnownInParts) and state.apart:
            # An undo of a split leaves behind the knowledge of groups that are gone.
            states[key] = _handed_on(state, origins) if before.groups else state.with_knowledge_by_group({})
        elif isinstance(state, Encounter) and state.groups:
            states[key] = _with_heirs(_kept_to_witnesses(play, state, before, silent_ids), origins)
    if play.game.card_table and CARDS in states:
        states[CARDS] = play.game.card_table.regrouped(play, earlier_world.others[CARDS], states[CARDS])
    play.adopt(World.of(states, world.players, world.gms))


def _meet_in_silence(play: Play, earlier_world: World, meeting_id: str | None, silent_ids: list[str]) -> None:
    """Leaves groups that have met, and do not share what happened, with only what they all know."""
    group_plays = [witness_of(play, earlier_world, group_id) for group_id in silent_ids]
    # The others come to the rest, unless nobody had stayed behind.
    if not group_plays[0].party_here:
        group_plays.reverse()
    together = witness_of(play, play.stored_world(), meeting_id)
    untold.forget_what_not_all_know(together, group_plays, earlier_world)
    meeting.forget_what_not_all_know(together, group_plays)
    play.adopt(together.stored_world())


def _keep_own_knowledge(play: Play, earlier_world: World) -> None:
    """Lets each player keep what they knew, if those whom they are now with do not know it."""
    before = groups_in(earlier_world.others)
    for group_id in play.groups.ids or (None,):
        witness = witness_of(play, play.stored_world(), group_id)
        untold.keep_own_acquaintances(witness, earlier_world, before)
        for earlier_id in before.ids:
            meeting.keep_own_memories(witness, witness_of(play, earlier_world, earlier_id))
        play.adopt(witness.stored_world())


def regroup(play: Play, command: GroupCommand) -> None:
    """Performs a command that changes who is with whom, and has each group's knowledge follow."""
    _store_every_view(play)
    before = play.groups
    earlier_world = play.stored_world()
    command.perform(play)
    origins = _origins(play, before)

    meeting_id = play.groups.rest_id
    keeps_quiet = isinstance(command, Rejoin) and not command.share
    silent_ids = origins[meeting_id or COMMON] if keeps_quiet else []

    _hand_on(play, earlier_world, origins, silent_ids)
    if silent_ids:
        _meet_in_silence(play, earlier_world, meeting_id, silent_ids)
    if before.groups:
        _keep_own_knowledge(play, earlier_world)
