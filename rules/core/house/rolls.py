"""Tries an ability's roll once when it is saved, so that a typing mistake shows then and not in the middle of play."""

from random import Random

from rules.characters import GM, Character, Sheet
from rules.core.commands.talk import roll_line
from rules.core.game import Game
from rules.core.growth.state import SheetWithAbilities
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.dice.notation import parse
from rules.dice.source import Dice
from rules.errors import InvalidError, RuleError
from rules.world import World


def sample_character(game: Game, ruleset: Ruleset) -> Character:
    """Returns a character with the numbers that a new foe starts with. It is only for trials, and is not saved."""
    new_foe = ruleset.new_entry("foes") or {}
    character: Character = game.character_type(id="specimen", name="specimen", sheet=new_foe.get("sheet", {}))
    return character


def _reads_the_sheet(text: str) -> bool:
    """Returns whether the text is a valid dice expression that refers to a number on a sheet."""
    try:
        notation = parse(text)
    except InvalidError:
        return False
    return any(branch.data in ("label", "name") for branch in notation.tree.iter_subtrees())


def check_roll(game: Game, ruleset: Ruleset, character: Character, text: str, field: str) -> None:
    """Raises `InvalidError`, for the form's `field`, if the character could never make the roll in `text`."""
    # The trial has a world and dice of its own, so it changes nothing and uses up none of the campaign's rolls.
    world = World(characters={character.id: character})
    trial: Play = Play(game, world, ruleset, Dice(Random(0)), GM)
    try:
        roll_line(trial, character.id, text)
    except RuleError as error:
        # A roll such as `1d20/{Luck}` fails while Luck is 0, and may work once the sheet has other numbers.
        if error.code != "unknown_label" and _reads_the_sheet(text):
            return
        code = error.code
        if code in ("bad_roll", "dice_not_named"):
            code = "not_a_roll"
        values = error.values | {"roll": text}
        raise InvalidError(code, field=field, **values) from None


def _rolls_on(sheet: Sheet) -> list[str]:
    """Returns the roll of each ability on a sheet, in order. It is "" for an ability that has none."""
    if not isinstance(sheet, SheetWithAbilities):
        return []
    return [ability.rolls for ability in sheet.abilities]


def check_new_rolls(play: Play, before: Character | None, after: Character) -> None:
    """Raises `InvalidError` if a roll that has just been written on a sheet could never be made.

    `before` is None for a new character.
    """
    # A roll that comes from the library is not checked, because it is for the GM to correct.
    accepted_rolls = {ability.rolls for ability in play.ruleset.library("abilities").values()}
    if before:
        accepted_rolls.update(_rolls_on(before.sheet))
    for position, text in enumerate(_rolls_on(after.sheet)):
        if not text or text in accepted_rolls:
            continue
        # The roller has no wounds and no effects, so that a passing condition does not make the roll fail.
        roller = sample_character(play.game, play.ruleset).but(sheet=after.sheet.unhurt())
        check_roll(play.game, play.ruleset, roller, text, f"sheet.abilities.{position}.rolls")
