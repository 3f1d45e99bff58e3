"""The one way into the rules."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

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
    """The world after some commands taken as one step, or a `RuleError`."""
    play = Play(game, world, ruleset, dice, by)
    for command in commands:
        command.perform(play)
        if play.encounter_id:
            notice_foes(play)
    settle_all(play, world)
    update_last_seen(play, world)
    return outcome(play)


def outcome(play: Play) -> Outcome:
    dice = tuple(play.server_dice.rolled)
    return Outcome(
        play.world,
        tuple(play.events),
        play.result,
        frozenset(play.relied_on),
        dice,
        play.entered,
        play.revealing or bool(dice),
    )


def preview(game: Game, world: World, command: Command, ruleset: Ruleset, by: Viewer = GM) -> View:
    """What the sender may know of a command before sending it, such as its odds."""
    known = {key: character.as_seen_by(by) for key, character in world.characters.items()}
    play = Play(game, replace(world, characters=known), ruleset, Dice(Random(0)), by)
    command.admit(play)
    return command.preview(play)
