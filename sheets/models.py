"""Declares how characters are stored, and the tables for what is kept beside them: notes, drafts and shared links."""

import json
from typing import Any, ClassVar

from django.db import models

from accounts.keys import new_id
from accounts.models import User
from core.models import Campaign, Membership, Record
from core.storage.kinds import Kind, KindManager
from rules import characters


def _collection_of(character: characters.Character) -> str:
    """Returns the name of the one list that a character is found in."""
    if character.binned:
        return "erased" if character.erased else "bin"
    if character.archived:
        return "archive"
    if character.npc:
        return "npcs"
    return "party"


class Character(Record):
    """Stores a character as a state that can be undone.

    Its kind has no `path`, because this app routes its commands: an edit may carry notes, and a copy takes them along.
    """

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "character",
            characters.Character,
            in_game=lambda game: game.character_type,
            collection=_collection_of,
            preloaded=("party",),
            images=lambda character: character.portraits,
        )
    )

    class Meta:
        proxy = True


class Volume(Record):
    """Holds old lines of a character's history. Only those who read the history load it."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "volume",
            characters.Volume,
            in_game=lambda game: game.character_type.volume_type,
            collection=lambda volume: "volumes",
        )
    )

    class Meta:
        proxy = True


class Note(models.Model):
    """Holds a free text on a sheet.

    It stays outside undo, so that taking back a wound never takes back someone's writing.
    """

    PRIVATE = "notes"
    """This kind of note belongs to a player, and not to the character. Each of its players has a row of their own."""
    ANY_PLAYER = ""
    """A note with this as its player goes with the character, whoever plays it."""
    UNKNOWN_PLAYER = "?"
    """Earlier releases did not record whose private notes were. Those of a character with no player get this."""
    AS_LAST_SEEN: ClassVar[dict[str, str]] = {"background": "old_story", "metadata": "old_metadata"}
    """For each kind that other players read, this kind has what a group knows of it. Its `player` is that group."""

    character = models.ForeignKey(Record, models.CASCADE, to_field="key", related_name="+", db_index=False)
    kind = models.CharField(max_length=12)
    player = models.CharField(
        max_length=16,
        blank=True,
        default="",
        help_text="Whose private notes these are. Empty if the GM wrote them for whoever plays it.",
    )
    text = models.TextField(blank=True)
    prepared_text = models.TextField(  # noqa: DJ001 (null and the empty text mean different things)
        null=True, help_text="The text from before a player had the character, if it has changed since."
    )
    version = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "kind", "player"], name="one_note_each")]

    def __str__(self) -> str:
        return f"{self.kind} of {self.character_id}"

    def save(self, *args: Any, **options: Any) -> None:
        """Saves the note. New private notes go to the character's player, however they came to the sheet."""
        if self._state.adding and self.kind == self.PRIVATE and not self.player:
            character_state = json.loads(self.character.state)
            self.player = character_state.get("owner") or self.ANY_PLAYER
        super().save(*args, **options)

    def keep_prepared_text(self) -> None:
        """Keeps the text as the GM prepared it. This is called before any change to a character that a player has."""
        if self.prepared_text is None:
            self.prepared_text = self.text


class SavedDraft(models.Model):
    """Holds the character that someone is in the middle of making, as JSON with the version of its format."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    state = models.TextField()
    format = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_draft_each")]

    def __str__(self) -> str:
        return f"draft by {self.user_id}"


class SheetLink(models.Model):
    """Lets anyone who knows its code read a character's sheet without signing in."""

    code = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    character = models.OneToOneField(Record, models.CASCADE, to_field="key", related_name="+")
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+", help_text="It ends when they leave.")

    def __str__(self) -> str:
        return f"link to {self.character_id}"
