"""Applies commands to a world, or previews one. The apps change a campaign's states only through this module."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from rules.board.memory import remember_changes
from rules.board.sightings import notice_on_shown_maps
from rules.characters import GM, Viewer
from rules.core.base import View
from rules.core.commands.base import Command
from rules.core.game import Game
from rules.core.groups.commands import GroupCommand
from rules.core.groups.companions import follow_companions
from rules.core.groups.regrouping import regroup
from rules.core.groups.untold import follow_meetings
from rules.core.groups.witnesses import assign_encounters, follow_in_every_group
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.core.secrets.last_seen import update_last_seen
from rules.dice.source import Dice
from rules.tracker.flow import settle_all
from rules.tracker.visibility import notice_foes
from rules.world import Outcome, World


def apply(
    game: Game, world: World, commands: Sequence[Command], ruleset: Ruleset, dice: Dice, by: Viewer = GM
) -> Outcome:
    """Applies some commands as one step, and returns the new world with all that happened.

    Raises RuleError if any of the commands is refused. The world that was passed in is never changed.
    """
    play = Play(game, world, ruleset, dice, by)
    for command in commands:
        if isinstance(command, GroupCommand):
            regroup(play, command)
            # What the groups knew until now has been handed on, so only later changes are looked for.
            world = play.stored_world()
            # The play goes on with copies, or its later changes would show in that world too.
            play.adopt(world)
        else:
            command.perform(play)
        if play.groups.groups:
            # What the GM prepares on a map that is not shown is there for whichever group comes to it.
            play.adopt(play.stored_world(seen_by_all=play.offstage))
        # The next command must already know of any foe that this one has brought into view.
        if play.encounter_id:
            notice_foes(play)
        if not play.is_for_every_group:
            notice_on_shown_maps(play)
    settle_all(play, world)

    if play.groups.groups:
        assign_encounters(play, world)
        follow_in_every_group(play, world)
    else:
        earlier_play = Play(game, world, ruleset, dice, replace(by, group=None))
        remember_changes(play, earlier_play)
        update_last_seen(play, earlier_play)
        follow_meetings(play, earlier_play)
        follow_companions(play, earlier_play)
    return outcome(play)


def outcome(play: Play) -> Outcome:
    """Returns all that has come of a play so far."""
    rolled = tuple(play.server_dice.rolled)
    return Outcome(
        world=play.stored_world(),
        events=tuple(play.events),
        result=play.result,
        relied_on=frozenset(play.relied_on),
        dice=rolled,
        entered=play.entered,
        revealing=play.revealing or bool(rolled),
    )


def preview(game: Game, world: World, command: Command, ruleset: Ruleset, by: Viewer = GM) -> View:
    """Returns what the sender may know of a command before sending it, such as its odds."""
    # A preview is thrown away, so it gets dice of its own.
    play = Play(game, world, ruleset, Dice(Random(0)), by)
    command.admit(play)
    # The odds must not give away what has happened to anyone behind the sender's back.
    play.characters = {key: character.as_seen_by(by) for key, character in play.characters.items()}
    return command.preview(play)
