"""These tables hold who has asked to be notified, and what they have been told."""

from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone

from accounts.keys import new_id
from accounts.models import ApiToken, User
from campaigns.models import Webhook
from core.models import Campaign, Membership


class PushKeys(models.Model):
    """The push services know this installation by these VAPID keys. There is one row at most."""

    private_pem = models.TextField()
    public_pem = models.TextField()
    browser_key = models.TextField(help_text="The public key, in the form that a browser subscribes with.")

    def __str__(self) -> str:
        return "push keys"


class Device(models.Model):
    """A device is one browser's push subscription. It ends with the session or the token that made it."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    token = models.ForeignKey(ApiToken, models.CASCADE, null=True, related_name="+")
    endpoint = models.CharField(max_length=2000, unique=True, help_text="A secret: it is never shown.")
    p256dh = models.CharField(max_length=90)
    auth = models.CharField(max_length=30)
    topics = models.JSONField()
    language = models.CharField(max_length=10)
    created = models.DateTimeField(default=timezone.now)
    last_status = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return f"device of {self.user_id}"


class Mention(models.Model):
    """This records that a member has asked to be mentioned in their campaign's Discord channel."""

    member = models.OneToOneField(Membership, models.CASCADE, related_name="mention")
    discord_id = models.CharField(max_length=20)
    topics = models.JSONField()
    language = models.CharField(max_length=10)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"mention of {self.discord_id}"


class PendingMention(models.Model):
    """This is a message to one member that the Discord courier has yet to post."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="+")
    mention = models.ForeignKey(Mention, models.CASCADE, related_name="+")
    key = models.CharField(max_length=80, help_text="The key of its message. It is not posted once that is over.")
    text = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Watch(models.Model):
    """This records how far a campaign has been searched for things to tell its members."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="watch")
    revision = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"watch of {self.campaign_id}"


class Notice(models.Model):
    """A notice is one thing to tell one member. It stays after it is settled, so that they are not told again."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=80, help_text="It names a wait or a line. The words are made when it is due.")
    due = models.DateTimeField()
    settled = models.BooleanField(default=False, help_text="It was sent, or its reader was looking at the table.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_notice_a_key")]
        indexes = [models.Index(fields=["due"], condition=models.Q(settled=False), name="unsettled_notices")]

    def __str__(self) -> str:
        return self.key


class Retry(models.Model):
    """This records that a device's service was busy or away when a notice was sent, and when to try again."""

    notice = models.ForeignKey(Notice, models.CASCADE, related_name="+")
    device = models.ForeignKey(Device, models.CASCADE, related_name="+")
    due = models.DateTimeField()
    failures = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"retry of {self.notice_id}"
