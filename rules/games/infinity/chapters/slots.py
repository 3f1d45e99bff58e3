"""This chapter lets only one item work in each slot of the body."""

from rules.games.infinity.sheet.character import InfinityCharacter
from rules.games.infinity.sheet.rows import Holding
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


def _displaced_items(worn: list[Holding], before: InfinityCharacter | None) -> list[Holding]:
    """Returns the worn items that lose their slot. An item that was just put on beats one that was there before."""
    worn_before = set()
    if before:
        worn_before = {(item.id, item.slot) for item in before.sheet.holdings if item.worn}
    old_items = [item for item in worn if (item.id, item.slot) in worn_before]
    new_items = [item for item in worn if (item.id, item.slot) not in worn_before]

    # The last item to claim a slot keeps it.
    item_in_slot = {item.slot: item for item in old_items + new_items}
    return [item for item in worn if item_in_slot[item.slot] is not item]


def take_off_displaced_items(play: InfinityPlay, before: InfinityCharacter | None, character_id: str) -> None:
    """Takes off each item whose slot another has taken. `before` is the character before the change, if not new."""
    holdings = list(play[character_id].sheet.holdings)
    worn = [holding for holding in holdings if holding.slot and holding.worn]
    if not play.ruleset.chapters.slots or len(worn) < 2:
        return

    displaced = _displaced_items(worn, before)
    for index, holding in enumerate(holdings):
        if holding in displaced:
            holdings[index] = holding.but(worn=False)
    wearer = play.change_sheet(character_id, holdings=tuple(holdings))
    for item in displaced:
        play.emit("displaced", character=wearer, name=item.name, slot=WORDS[str(item.slot)], only=wearer.open_to)
