"""Keeps old JSON readable. States, events and house rules are stored and exported with the number of their format.

Older JSON is upgraded each time that it is read. JSON from a newer version of the program is refused.
"""

import json
import zlib
from collections.abc import Callable
from typing import Any

from rules.core.game import Game
from rules.errors import InvalidError, RuleError
from rules.registry import GAMES

Upgrade = Callable[[str, Any], Any]
"""Takes a kind and some JSON of that kind, and returns the JSON in the next format.

The kind is a record's kind, or one of "event", "draft" and "house_rules".
"""

EYE_ART_POINTS_IN_FORMAT_2 = {"D": 500, "C": 1000, "B": 2000, "A": 4000, "S": 8000}


def _to_format_2(kind: str, stored: Any) -> Any:
    """Changes nothing, since all that format 2 adds has a default.

    The number was raised all the same, because a program that knows only format 1 cannot read the additions.
    """
    return stored


def _to_format_3(kind: str, stored: Any) -> Any:
    """Writes out the old prices of an eye art in the catalogue, since the price of one that states none has gone up."""
    if kind != "ware" or stored.get("kind") != "eye_art" or not isinstance(stored.get("tiers"), list):
        return stored
    tiers = []
    for tier in stored["tiers"]:
        # A pack may have been edited by hand, and is checked only after this.
        rank = str(tier.get("rank")) if isinstance(tier, dict) else None
        if rank in EYE_ART_POINTS_IN_FORMAT_2 and not tier.get("price"):
            tier = tier | {"price": f"{rank}+{EYE_ART_POINTS_IN_FORMAT_2[rank]}"}
        tiers.append(tier)
    return stored | {"tiers": tiers}


UPGRADES: list[Upgrade] = [_to_format_2, _to_format_3]
"""The first of these takes format 1 to format 2, and so on. To change the shape of a state, append one.

States are stored without the fields that are at their default, so changing a default needs an upgrade too.
"""


def current_version() -> int:
    """Returns the number of the format that this program writes."""
    return len(UPGRADES) + 1


def check_readable(format: object) -> None:
    """Raises `RuleError` if a format is newer than this program. A value that is not a number is left to validation."""
    if isinstance(format, int) and format > current_version():
        raise RuleError("newer_format")


def upgraded(kind: str, stored: Any, format: int) -> Any:
    """Returns parsed JSON in the current format. Raises `RuleError` if its own format is newer."""
    check_readable(format)
    for upgrade in UPGRADES[format - 1 :]:
        stored = upgrade(kind, stored)
    return stored


def upgraded_text(kind: str, stored: str, format: int) -> str:
    """Returns JSON text in the current format. Text that is empty or up to date is returned without being parsed."""
    if not stored or format == current_version():
        return stored
    return json.dumps(upgraded(kind, json.loads(stored), format))


def pack(states: dict[str, str]) -> bytes:
    """Compresses the states that a write has replaced, for `Entry.before`. Each is JSON text, by its record's key."""
    if not states:
        return b""
    text = json.dumps(states, ensure_ascii=False)
    # Every command waits for this under the lock, and few entries are ever unpacked.
    return zlib.compress(text.encode(), zlib.Z_BEST_SPEED)


def unpack(packed: bytes | memoryview) -> dict[str, str]:
    """Returns the states that `pack` was given."""
    if not packed:
        return {}
    states: dict[str, str] = json.loads(zlib.decompress(packed))
    return states


def check_game(system: str, game: Game) -> None:
    """Raises `InvalidError` unless `system`, the id of the game that a file says it is for, is this game's."""
    if system == game.id:
        return
    other_name = GAMES[system].name if system in GAMES else system
    raise InvalidError("other_game", theirs=other_name, ours=game.name)
