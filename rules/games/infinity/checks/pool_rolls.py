"""Rolling a pool, and writing the roll in the log."""

from rules.core.text import Name
from rules.games.infinity.checks.dice_pool import Pool
from rules.games.infinity.derived import vitals
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.words import WORDS


def roll_check(play: InfinityPlay, character_id: str, pool: Pool, name: Name, dc: int, secret: bool = False) -> int:
    """Rolls a check that needs `dc` successes, and returns its successes. Refuses to roll for the dead.

    A `secret` roll is shown only to the sender and the GM.
    """
    character = play[character_id]
    play.require_unless_forced(not vitals.is_dead_or_destroyed(character), "is_dead", character=character.name)
    roll = pool.roll(play.dice)
    event = play.emit(
        "checked",
        character=character,
        check=name,
        success=roll.successes >= dc,
        botch=roll.botch,
        verdict=WORDS["botch"] if roll.botch else None,
        details=pool.working(roll),
        only=play.privately(secret),
    )
    play.answer(event, "pool", "successes", "success", "botch")
    return roll.successes


def roll_against(play: InfinityPlay, character_id: str, pool: Pool) -> int:
    """Rolls for someone who resists what another has done, and returns their successes.

    The server's dice are used, so that nobody has to wait for that player.
    """
    roll = pool.roll(play.server_dice)
    play.emit("resisted", character=play[character_id], check=pool.name, details=pool.working(roll))
    return roll.successes
