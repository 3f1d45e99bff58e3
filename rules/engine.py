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
        command.perform(play)
        # The next command must already know of any foe that this one has brought into view.
        if play.encounter_id:
            notice_foes(play)
        notice_on_shown_maps(play)
    settle_all(play, world)
    earlier_play = Play(game, world, ruleset, dice, by)
    remember_changes(play, earlier_play)
    update_last_seen(play, earlier_play)
    return outcome(play)


def outcome(play: Play) -> Outcome:
    """Returns all that has come of a play so far."""
    rolled = tuple(play.server_dice.rolled)
    return Outcome(
        world=play.world,
        events=tuple(play.events),
        result=play.result,
        relied_on=frozenset(play.relied_on),
        dice=rolled,
        entered=play.entered,
        revealing=play.revealing or bool(rolled),
    )


def preview(game: Game, world: World, command: Command, ruleset: Ruleset, by: Viewer = GM) -> View:
    """Returns what the sender may know of a command before sending it, such as its odds."""
    # The odds must not give away what has happened to an NPC behind the sender's back.
    characters_as_seen = {
        character_id: character.as_seen_by(by) for character_id, character in world.characters.items()
    }
    world_as_seen = replace(world, characters=characters_as_seen)
    # A preview is thrown away, so it gets dice of its own.
    play = Play(game, world_as_seen, ruleset, Dice(Random(0)), by)
    command.admit(play)
    return command.preview(play)
