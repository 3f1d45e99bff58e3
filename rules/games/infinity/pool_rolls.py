"""Rolling a pool, and telling the table."""

from rules.core.text import Name
from rules.games.infinity import derived
from rules.games.infinity.pools import Pool
from rules.games.infinity.state import InfinityPlay
from rules.games.infinity.traits import WORDS


def roll_check(play: InfinityPlay, character: str, pool: Pool, name: Name, dc: int, secret: bool = False) -> int:
    play.limit(not derived.is_gone(play[character]), "is_dead", character=play[character].name)
    thrown = pool.roll(play.dice)
    event = play.emit(
        "checked",
        character=play[character],
        check=name,
        success=thrown.successes >= dc,
        botch=thrown.botch,
        verdict=WORDS["botch"] if thrown.botch else None,
        details=pool.working(thrown),
        only=play.privately(secret),
    )
    play.answer(event, "pool", "successes", "success", "botch")
    return thrown.successes


def roll_against(play: InfinityPlay, character: str, pool: Pool) -> int:
    """What someone rolls because of another's deed. The server rolls it, so that nobody is waited for."""
    thrown = pool.roll(play.server_dice)
    play.emit("resisted", character=play[character], check=pool.name, details=pool.working(thrown))
    return thrown.successes
