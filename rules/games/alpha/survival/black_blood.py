"""This module handles doses of black blood, which add to an Old Human's corruption."""

from rules.characters import Item
from rules.core.goods import stash_goods
from rules.core.import_export.labels import spellings
from rules.core.text import Name
from rules.dice.rolling import roll_formula
from rules.games.alpha import health
from rules.games.alpha.ruleset import WORDS
from rules.games.alpha.state import AlphaPlay


def dose_name(play: AlphaPlay) -> Name:
    """Returns what the item is called in this campaign's library, or its usual name if the library has lost it."""
    library_item = play.ruleset.items.get("black_blood")
    return library_item.name if library_item else WORDS["black_blood"]


def doses_carried(play: AlphaPlay, character_id: str) -> list[Item]:
    """Returns the rows of a character's items that hold black blood, in whichever language they are named."""
    dose_spellings = set(spellings(dose_name(play)))
    rows = []
    for item in play[character_id].sheet.items:
        if item.count and dose_spellings.intersection(spellings(item.name)):
            rows.append(item)
    return rows


def _use_one_from_sheet(play: AlphaPlay, character_id: str, row: Item) -> None:
    items = []
    for item in play[character_id].sheet.items:
        if item is row:
            item = item.but(count=item.count - 1)
        items.append(item)
    play.change_sheet(character_id, items=tuple(items))


def _use_one_from_stash(play: AlphaPlay, character_id: str) -> None:
    """Takes a dose out of the stash at hand. Refuses if there is none, unless the GM is forcing it."""
    name = dose_name(play)
    character = play[character_id]
    if character.exposure == "hidden":
        # Every player would see that a dose is missing.
        play.refuse_unless_forced(
            "no_dose_of_their_own", concerning=(character_id,), character=character.name, name=name
        )
        return

    in_stash = stash_goods.count_named(play.stash, name)
    if not in_stash:
        play.refuse_unless_forced("no_dose", concerning=(character_id,), character=character.name, name=name)
    stash_goods.use_up(play, name, 1)
    if in_stash:
        play.emit("supply_used", name=name, before=in_stash, after=in_stash - 1)


def take_dose(play: AlphaPlay, character_id: str) -> None:
    """Uses up a dose and rolls its corruption. Raises RuleError unless the character is an Old Human.

    The dose comes from the character's own items first. Failing that, it comes from the stash if the campaign counts
    doses, and is free if it does not.
    """
    health.check_has_corruption(play, character_id)
    carried = doses_carried(play, character_id)
    if carried:
        _use_one_from_sheet(play, character_id, carried[0])
    elif play.ruleset.survival.doses_are_counted:
        with play.in_group(play.groups.of_character(play[character_id]) or play.group or play.groups.rest_id):
            _use_one_from_stash(play, character_id)

    rolled = roll_formula(play.ruleset.survival.dose, play.dice)
    character = play[character_id]
    play.emit("dosed", character=character, dice=rolled.dice, only=character.open_to)
    health.corrupt(play, character_id, rolled.total)
