"""These models link a vault's characters to their copies, and hold their earlier versions and offers."""

from django.db import models
from django.utils import timezone

from accounts.keys import new_id
from accounts.models import User
from core.models import Record


class Origin(models.Model):
    """Links a campaign's `character` to the one in a user's vault that it is `kept_as`."""

    character = models.ForeignKey(Record, models.CASCADE, to_field="key", related_name="+")
    kept_as = models.ForeignKey(Record, models.CASCADE, to_field="key", related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["character", "user"], name="one_origin_each")]

    def __str__(self) -> str:
        return f"{self.character_id} kept as {self.kept_as_id}"


class Version(models.Model):
    """Holds a vault's character as it was before a newer version took its place."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    character = models.ForeignKey(Record, models.CASCADE, to_field="key", related_name="+")
    file = models.TextField(help_text="As a character is exported in JSON.")
    followed_by = models.CharField(max_length=80, blank=True, help_text="The campaign that the next one came from.")
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.character_id} until {self.at}"


class Offer(models.Model):
    """Holds a character as it was when its player lost their seat. They may still copy it into their vault."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    character = models.CharField(max_length=24, help_text="Its id at the table, where it may since have been deleted.")
    name = models.CharField(max_length=80)
    system = models.CharField(max_length=20)
    campaign_name = models.CharField(max_length=80)
    file = models.TextField(help_text="As a character is exported in JSON.")
    until = models.DateTimeField()
    taken = models.BooleanField(default=False, help_text="It is no longer listed, but a retry still finds it.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["user", "character"], name="one_offer_each")]

    def __str__(self) -> str:
        return f"{self.name} for {self.user_id}"
