"""Our own file for a character, which holds everything that its reader may know."""

import json
from typing import Any, Literal

from pydantic import Base64Bytes, Field

from core.storage import formats
from rules.characters import Character
from rules.core.base import Frozen, Key, Prose
from rules.core.effects import Until
from rules.core.game import Game
from rules.core.import_export.reading import Arrival
from sheets.notes import Kind

KIND = "alpha-table character"
TRAVELS = {"name", "sheet", "effects", "npc", "growth", "colour", "crop"}


class CharacterFile(Frozen):
    kind: Literal["alpha-table character"]
    format: int = Field(ge=1)
    system: Key
    character: dict[str, Any]
    texts: dict[Kind, Prose] = {}
    portrait: Base64Bytes | None = None


def write(game: Game, character: Character, texts: dict[Kind, str], portrait: bytes | None) -> str:
    """An effect timed by someone's place in a fight lasts until wrap-up instead, since they stay behind."""
    effects = (
        each.but(until=Until(wrap_up=True)) if each.until and each.until.slot else each for each in character.effects
    )
    state = character.but(effects=tuple(effects)).model_dump(mode="json", include=TRAVELS)
    file = CharacterFile.model_construct(
        kind="alpha-table character",
        format=formats.current(),
        system=game.id,
        character=state,
        texts=texts,
        portrait=portrait,
    )
    return json.dumps(file.model_dump(mode="json"), ensure_ascii=False, indent=2)


def read(document: dict[str, Any], game: Game) -> Arrival:
    formats.check_readable(document.get("format"))
    file = CharacterFile.model_validate(document)
    formats.check_game(file.system, game)
    state = formats.upgraded("character", file.character, file.format)
    character = game.character_type.model_validate({key: state[key] for key in TRAVELS & state.keys()} | {"id": "new"})
    return Arrival(character, {str(kind): text for kind, text in file.texts.items()}, [], file.portrait, exact=True)
