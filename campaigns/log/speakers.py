"""Whom the composer can speak as, and the command that its form stands for."""

from typing import Any

from campaigns import queries
from core.storage import sql
from core.storage.snapshot import Snapshot
from rules.characters import Character, Viewer
from rules.core.base import Frozen, Key, Line, Message
from rules.core.commands.talk import Say
from rules.core.looks import Voice

NEWEST_NPCS = 4
AUDIENCES: dict[str, dict[str, Any]] = {"main": {}, "aside": {"channel": "aside"}, "secret": {"secret": True}}


class Composed(Frozen):
    text: Message
    speaker: Line = "self"
    """Or `narrator`, `character:ID`, `alias:NAME`."""
    audience: Key = "main"
    """Or a member's id."""
    faces: str | None = None
    aloud: bool = True
    """Not on a sheet, whose character is the speaker without anyone choosing it."""

    def command(self) -> Say:
        """Returns the line as a command. An aside is said in one's own name, and dice roll whoever speaks."""
        kind, _, who = ("self" if self.audience == "aside" else self.speaker).partition(":")
        fields = {"text": self.text, **AUDIENCES.get(self.audience, {"to": [self.audience]})}
        if kind == "narrator":
            fields["narrating"] = True
        if kind in ("character", "alias"):
            fields[kind] = who
        return Say.model_validate(fields | {"faces": self.faces, "aloud": self.aloud})


def _gms(snapshot: Snapshot, with_newest: bool) -> tuple[Voice, ...]:
    stage = snapshot.singles.get("stage")
    cast = stage.scene.cast if stage and stage.scene else ()
    newest = sql.newest_keys(snapshot.campaign.id, "npcs", NEWEST_NPCS) if with_newest else []
    npcs = [each for each in snapshot.load([*cast, *newest], Character).values() if each.npc and not each.archived]
    return tuple(npc.voice for npc in npcs if npc.id in cast or not npc.extra)


def offered(snapshot: Snapshot, viewer: Viewer) -> tuple[Voice, ...]:
    """A player's characters; or for the GM, those in the scene and, outside a fight, the newest NPCs."""
    if not viewer.gm:
        return tuple(each.voice for each in queries.own_characters(snapshot, viewer))
    fighting = any(each.running for each in snapshot.collection("encounters"))
    return _gms(snapshot, not fighting)
