"""Declares how a campaign's adventures are stored, and the files that wait to be brought in."""

from typing import ClassVar

from django.db import models
from django.utils import timezone

from accounts.keys import new_id
from accounts.models import User
from core.models import Record
from core.storage.kinds import Kind, KindManager
from table.adventures import arrivals


class Arrival(Record):
    """This record says what one adventure has brought into a campaign."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "adventure",
            arrivals.Arrival,
            collection=lambda arrival: arrivals.COLLECTION,
            images=lambda arrival: [arrival.cover],
        )
    )

    class Meta:
        proxy = True


class Upload(models.Model):
    """An upload is an adventure's file between its preview and its import. The file itself is a temporary one."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    campaign = models.CharField(max_length=16, blank=True, help_text="Empty if it is to start a new campaign.")
    name = models.CharField(max_length=80, help_text="The file's name, which is the title of a folder of notes.")
    path = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    percent = models.PositiveSmallIntegerField(null=True, help_text="Null unless it is being brought in.")
    brought = models.JSONField(null=True, help_text="The answer, once it has been brought in.")

    def __str__(self) -> str:
        return self.name
