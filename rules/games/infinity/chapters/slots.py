"""One working item in each slot."""

from rules.games.infinity.sheet import InfinityCharacter
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS


def keep_one_in_each(play: InfinityPlay, before: InfinityCharacter | None, character: str) -> None:
    """What has just been put on takes the place of what was there."""
    holdings = play[character].sheet.holdings
    worn = [each for each in holdings if each.slot and each.worn]
    if not play.ruleset.chapters.slots or len(worn) < 2:
        return
    earlier = {(each.id, each.slot) for each in before.sheet.holdings if each.worn} if before else set()
    working = {each.slot: each for each in sorted(worn, key=lambda each: (each.id, each.slot) not in earlier)}
    displaced = [each for each in worn if working[each.slot] is not each]
    wearer = play.change_sheet(
        character, holdings=tuple(each.but(worn=False) if each in displaced else each for each in holdings)
    )
    for each in displaced:
        play.emit("displaced", character=wearer, name=each.name, slot=WORDS[str(each.slot)], only=wearer.open_to)
