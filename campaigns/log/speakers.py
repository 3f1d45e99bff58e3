"""This module says whom the chat box offers to speak as, and turns the chat box's form into a command."""

from campaigns import queries
from core.storage import sql
from core.storage.snapshot import Snapshot
from core.storage.undo import Revision
from rules.characters import Character, Viewer
from rules.core.base import Frozen, Key, Line, Message
from rules.core.looks import Voice

NEWEST_NPCS = 4


class ChatForm(Frozen):
    """These are the fields that the chat box posts."""

    text: Message | None = None
    """A line that carries a picture needs no words."""
    quote: Revision | None = None
    speaker: Line = "self"
    """This is `self`, `narrator`, `character:ID` or `alias:NAME`."""
    audience: Key = "main"
    """This is `main`, `aside`, `secret`, or the id of the member to whisper to."""
    faces: str | None = None
    """These are the faces of real dice, for a roll in the text."""
    aloud: bool = True
    """This is false on a sheet, whose character is the speaker without anyone choosing it."""
    group: Key | None = None
    """The line was typed for this group of a split party."""

    def command_fields(self) -> dict[str, object]:
        """Returns the line as the fields of `say`. Any dice in it are rolled for whoever speaks."""
        fields = self.model_dump(include={"text", "quote", "faces", "aloud"}, exclude_none=True)
        return fields | self._audience_fields() | self._speaker_fields()

    def _audience_fields(self) -> dict[str, object]:
        if self.audience == "main":
            return {"group": self.group}
        if self.audience == "aside":
            return {"channel": "aside"}
        if self.audience == "secret":
            return {"secret": True}
        return {"to": [self.audience]}

    def _speaker_fields(self) -> dict[str, object]:
        # An aside is out of character, so it is said in the member's own name.
        if self.audience == "aside":
            return {}
        kind, _, id_or_name = self.speaker.partition(":")
        if kind == "narrator":
            return {"narrating": True}
        if kind in ("character", "alias"):
            return {kind: id_or_name}
        return {}


def _npc_voices(snapshot: Snapshot, viewer: Viewer) -> tuple[Voice, ...]:
    """Returns the voices of the NPCs in the scene and, unless a fight is running, those of the newest NPCs."""
    is_fighting = any(encounter.running for encounter in snapshot.collection("encounters"))
    stage = snapshot.stage_in(viewer.group)
    cast_ids = stage.scene.cast if stage.scene else ()
    character_ids = list(cast_ids)
    if not is_fighting:
        character_ids += sql.newest_keys(snapshot.campaign.id, "npcs", NEWEST_NPCS)

    voices = []
    for character in snapshot.load(character_ids, Character).values():
        if not character.npc or character.archived:
            continue
        # An extra was made only to fill a fight, and is offered only if the GM has put them in the scene.
        if character.id in cast_ids or not character.extra:
            voices.append(character.voice)
    return tuple(voices)


def offered_voices(snapshot: Snapshot, viewer: Viewer) -> tuple[Voice, ...]:
    """Returns whom the chat box offers to speak as: a player's own characters, or for the GM some of the NPCs."""
    if viewer.gm:
        return _npc_voices(snapshot, viewer)
    return tuple(character.voice for character in queries.own_characters(snapshot, viewer))
