from typing import ClassVar

from django.db import models

from accounts.keys import new_id
from accounts.models import User
from campaigns.models import Campaign, Membership, Record
from campaigns.storage.kinds import Declared, Kind
from rules import characters


def _shelf(character: characters.Character) -> str:
    if character.binned:
        return "erased" if character.erased else "bin"
    if character.archived:
        return "archive"
    return "npcs" if character.npc else "party"


class Character(Record):
    """Its commands are routed by this app, since an edit may carry notes and a copy takes them along."""

    objects: ClassVar[Declared] = Declared(
        Kind(
            "character",
            characters.Character,
            in_game=lambda game: game.character_type,
            shelf=_shelf,
            near=("party",),
            images=lambda character: [character.portrait],
        )
    )

    class Meta:
        proxy = True


class Note(models.Model):
    """Free text on a sheet. It stays outside undo, so that taking back a wound never takes back someone's writing."""

    character = models.ForeignKey(Record, models.CASCADE, to_field="key", related_name="+", db_index=False)
    kind = models.CharField(max_length=12)
    text = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "kind"], name="one_note_of_a_kind")]

    def __str__(self) -> str:
        return f"{self.kind} of {self.character_id}"


class SavedDraft(models.Model):
    """The character that someone is in the middle of making."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    state = models.TextField()
    format = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_draft_each")]

    def __str__(self) -> str:
        return f"draft by {self.user_id}"


class SheetLink(models.Model):
    code = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    character = models.OneToOneField(Record, models.CASCADE, to_field="key", related_name="+")
    member = models.ForeignKey(Membership, models.CASCADE, related_name="+", help_text="It ends when they leave.")

    def __str__(self) -> str:
        return f"link to {self.character_id}"
