"""The version of all stored JSON: states, the before-images of states, and events."""

import json
import zlib
from collections.abc import Callable
from typing import Any

from rules.core.game import Game
from rules.errors import InvalidError, RuleError
from rules.registry import GAMES

Upgrade = Callable[[str, Any], Any]

EYE_ART_POINTS_IN_FORMAT_2 = {"D": 500, "C": 1000, "B": 2000, "A": 4000, "S": 8000}


def _to_format_2(kind: str, stored: Any) -> Any:
    """All that it adds has a default. The number is raised since format 1 cannot read the additions."""
    return stored


def _to_format_3(kind: str, stored: Any) -> Any:
    """Writes out the prices of a stored eye art, since the price of one that has none has gone up."""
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
"""The first takes format 1 to 2, and so on. Each gets a record's kind (or event, draft or house_rules) and its JSON.

States are stored without the fields that are at their default, so changing a default needs an upgrade too.
"""


def current() -> int:
    return len(UPGRADES) + 1


def check_readable(format: object) -> None:
    if isinstance(format, int) and format > current():
        raise RuleError("newer_format")


def upgraded(kind: str, stored: Any, format: int) -> Any:
    check_readable(format)
    for upgrade in UPGRADES[format - 1 :]:
        stored = upgrade(kind, stored)
    return stored


def upgraded_text(kind: str, stored: str, format: int) -> str:
    return stored if format == current() or not stored else json.dumps(upgraded(kind, json.loads(stored), format))


def pack(states: dict[str, str]) -> bytes:
    return zlib.compress(json.dumps(states, ensure_ascii=False).encode()) if states else b""


def unpack(packed: bytes | memoryview) -> dict[str, str]:
    states: dict[str, str] = json.loads(zlib.decompress(packed)) if packed else {}
    return states


def check_game(system: str, game: Game) -> None:
    if system != game.id:
        raise InvalidError("other_game", theirs=GAMES[system].name if system in GAMES else system, ours=game.name)
