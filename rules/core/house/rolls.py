"""An ability's roll is tried once when it is saved, so that a slip shows then and not in the middle of play."""

from random import Random

from rules.characters import GM, Character, Sheet
from rules.core.commands.talk import roll_line
from rules.core.game import Game
from rules.core.growth.state import AbleSheet
from rules.core.play import Play
from rules.core.ruleset import Ruleset
from rules.dice.notation import parse
from rules.dice.source import Dice
from rules.errors import InvalidError, RuleError
from rules.world import World


def specimen(game: Game, ruleset: Ruleset) -> Character:
    """Returns a character with the game's usual numbers, who exists only to try things on."""
    new_foe = ruleset.new_entry("foes") or {}
    character: Character = game.character_type(id="specimen", name="specimen", sheet=new_foe.get("sheet", {}))
    return character


def _reads_the_sheet(text: str) -> bool:
    try:
        notation = parse(text)
    except InvalidError:
        return False
    return any(branch.data in ("label", "name") for branch in notation.tree.iter_subtrees())


def check_roll(game: Game, ruleset: Ruleset, character: Character, text: str, field: str) -> None:
    """Refuses a roll that this character could never make."""
    scratch: Play = Play(game, World(characters={character.id: character}), ruleset, Dice(Random(0)), GM)
    try:
        roll_line(scratch, character.id, text)
    except RuleError as refusal:
        # A roll such as `1d20/{Luck}` fails only while the sheet has the numbers that it has now.
        if refusal.code != "unknown_label" and _reads_the_sheet(text):
            return
        code = "not_a_roll" if refusal.code in ("bad_roll", "dice_not_named") else refusal.code
        raise InvalidError(code, field=field, **refusal.values | {"roll": text}) from None


def _rolls_on(sheet: Sheet) -> list[str]:
    return [ability.rolls for ability in sheet.abilities] if isinstance(sheet, AbleSheet) else []


def check_new_rolls(play: Play, before: Character | None, after: Character) -> None:
    """Checks the rolls that have just been written on a sheet. Those from the library are the GM's to mend."""
    known = {ability.rolls for ability in play.ruleset.library("abilities").values()}
    if before:
        known.update(_rolls_on(before.sheet))
    for position, text in enumerate(_rolls_on(after.sheet)):
        if text and text not in known:
            roller = specimen(play.game, play.ruleset).but(sheet=after.sheet.unhurt())
            check_roll(play.game, play.ruleset, roller, text, f"sheet.abilities.{position}.rolls")
