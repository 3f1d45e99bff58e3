"""What a split party does to the card table: each group has its own contest, and sees only its own cards move."""

from rules.core.groups.knowledge import COMMON
from rules.errors import RuleError
from rules.games.arcana.state import ArcanaPlay, Cards, Contest, table_of


def groups_in_contest(play: ArcanaPlay, contest: Contest) -> list[str]:
    """Returns the ids of the groups that have a character in a contest."""
    return play.groups_of(play[side.character] for side in contest.sides.values() if side.character)


def table_as_seen(play: ArcanaPlay) -> Cards:
    """Returns the card table without what has been drawn and discarded in other groups than a player's."""
    table = table_of(play)
    if play.is_for_every_group and table.contests:
        return table.but(contest=table.contests[0])
    if table.believed is None or play.by.gm:
        return table
    hands = {hand.character: hand for hand in table.believed.hands}
    for hand in table.hands:
        character = play[hand.character]
        is_here = play.group is not None and play.groups.of_character(character) == play.group
        if is_here or play.by.controls(character) or table.side_of(character.id):
            hands[hand.character] = hand
    return table.but(hands=tuple(hands.values()), discard=table.believed.discard)


def regrouped(play: ArcanaPlay, before: Cards, after: Cards) -> Cards:
    """Returns the table with each contest in the groups of its characters. Raises RuleError if one would have two."""
    by_group = {key: after.knowledge_of(key) for key in (COMMON, *play.groups.ids)}
    contests: dict[str, Contest] = {}
    for contest in before.contests:
        keys = groups_in_contest(play, contest)
        keys = keys or [key for key, memory in by_group.items() if memory.contest == contest]
        if not keys or any(key in contests for key in keys):
            raise RuleError("contests_collide")
        contests |= dict.fromkeys(keys, contest)
    for key, memory in by_group.items():
        # The outcome of one group's last contest must not be left lying for another.
        by_group[key] = memory.but(contest=contests.get(key), last=None if before.apart else memory.last)
    return after.stored_with(by_group)
