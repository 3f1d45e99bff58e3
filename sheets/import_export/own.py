"""Writes and reads our own JSON file for a character, which holds everything that its reader may know."""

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
# The other fields of a character, such as its owner, mean something only in one campaign.
EXPORTED_FIELDS = {"name", "sheet", "effects", "npc", "growth", "colour", "crop", "drawing"}


class CharacterFile(Frozen):
    """This is the whole file. `format` is the version of the character's data, and `system` is the id of its game."""

    kind: Literal["alpha-table character"]
    format: int = Field(ge=1)
    system: Key
    character: dict[str, Any]
    texts: dict[Kind, Prose] = {}
    portrait: Base64Bytes | None = None


def write(game: Game, character: Character, texts: dict[Kind, str], portrait: bytes | None) -> str:
    """Returns the character, its texts and its portrait as JSON."""
    effects = []
    for effect in character.effects:
        # An effect may be timed by someone's place in a fight. The fight stays behind, so it lasts until wrap-up.
        if effect.until and effect.until.slot:
            effects.append(effect.but(until=Until(wrap_up=True)))
        else:
            effects.append(effect)
    state = character.but(effects=tuple(effects)).model_dump(mode="json", include=EXPORTED_FIELDS)

    # Validation is skipped, because it would take the portrait for base64 and decode it.
    file = CharacterFile.model_construct(
        kind="alpha-table character",
        format=formats.current_version(),
        system=game.id,
        character=state,
        texts=texts,
        portrait=portrait,
    )
    return json.dumps(file.model_dump(mode="json"), ensure_ascii=False, indent=2)


def read(document: dict[str, Any], game: Game) -> Arrival:
    """Returns the character in a file, upgraded to today's format. A newer format or another game is refused."""
    formats.check_readable(document.get("format"))
    file = CharacterFile.model_validate(document)
    formats.check_game(file.system, game)

    state = formats.upgraded("character", file.character, file.format)
    fields = {name: state[name] for name in EXPORTED_FIELDS if name in state}
    character = game.character_type.model_validate(fields | {"id": "new"})
    texts = {str(kind): text for kind, text in file.texts.items()}
    return Arrival(character, texts, warnings=[], portrait=file.portrait, exact=True)
