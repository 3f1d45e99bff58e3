"""These are the tables of a campaign's features. The campaign, its members and its log are in `core.models`."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.keys import new_id
from accounts.models import User
from core.models import Campaign, Entry, Membership, Role


class BotLink(models.Model):
    """A link records that a player allows a bot to act for them."""

    bot = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    player = models.ForeignKey(Membership, models.CASCADE, related_name="+")
    handle = models.CharField(max_length=80, help_text="What the bot knows them by, such as an id in a chat.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["bot", "player"], name="one_link_each"),
            models.UniqueConstraint(fields=["bot", "handle"], name="one_player_a_handle"),
        ]

    def __str__(self) -> str:
        return self.handle


class ReadMark(models.Model):
    """A mark says up to which revision a member has read one channel of the talk."""

    member = models.ForeignKey(Membership, models.CASCADE, related_name="+", db_index=False)
    channel = models.CharField(max_length=24)
    """This is a channel or, for a GM who reads one group's story, `main:` and that group's id."""
    revision = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "channel"], name="one_mark_a_channel")]

    def __str__(self) -> str:
        return f"{self.channel} up to {self.revision}"


class FormerMember(models.Model):
    """A former member sat at a campaign before it was imported. The row stays until the GM matches or forgets them."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="former_members")
    old_id = models.CharField(max_length=16, help_text="The id by which the imported log knows them.")
    account = models.CharField(max_length=16, blank=True, help_text="Their id on the server that the file came from.")
    name = models.CharField(max_length=40)
    has_namesake = models.BooleanField(default=True, help_text="Their name alone does not say who they were.")
    characters = models.JSONField(default=list)
    pages = models.JSONField(default=list)
    draft = models.TextField(blank=True, help_text="The character that they were in the middle of making.")
    draft_format = models.PositiveSmallIntegerField(default=1)

    class Meta:
        ordering = ["name", "old_id"]

    def __str__(self) -> str:
        return self.name


class Invitation(models.Model):
    """An invitation lets any number of people join a campaign in one role, until the GM revokes it."""

    code = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return f"{self.role} in {self.campaign}"


class Image(models.Model):
    """An image is an uploaded picture. It is kept in the database, so that one backup holds everything."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="images")
    name = models.CharField(max_length=500, blank=True, default="", help_text="The path of the GM's file. A secret.")
    webp = models.BinaryField()
    binned = models.DateTimeField(null=True)
    unused_since = models.DateTimeField(null=True, help_text="It is still served, since an undo may want it back.")

    def __str__(self) -> str:
        return self.id


class Sound(models.Model):
    """A sound is an uploaded piece of music or a noise. Its bytes are in its `pieces`, just as they were uploaded."""

    SUFFIX_BY_TYPE = {"audio/mpeg": ".mp3", "audio/ogg": ".ogg", "audio/mp4": ".m4a", "audio/wav": ".wav"}

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="sounds")
    name = models.CharField(max_length=80)
    media_type = models.CharField(max_length=16)
    size = models.PositiveIntegerField()
    binned = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    @property
    def suffix(self) -> str:
        return self.SUFFIX_BY_TYPE[self.media_type]

    @property
    def file_name(self) -> str:
        """A page names the sound by this, as in `![[bell.mp3]]`."""
        return self.name + self.suffix


class SoundPiece(models.Model):
    """A piece holds some of a sound's bytes. The pieces are numbered from 0."""

    sound = models.ForeignKey(Sound, models.CASCADE, related_name="pieces", db_index=False)
    number = models.PositiveSmallIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sound", "number"], name="one_piece_a_number")]

    def __str__(self) -> str:
        return f"piece {self.number} of {self.sound_id}"


class Page(models.Model):
    """A page of the journal is written in Markdown, and may have passages that only the GM reads."""

    class Kind(models.TextChoices):
        """The kind says what a page is about. The journal's index can be filtered by it."""

        NOTE = "note", _("Note")
        PERSON = "person", _("Person")
        PLACE = "place", _("Place")
        QUEST = "quest", _("Quest")
        NIGHT = "night", _("Game night")
        HANDOUT = "handout", _("Handout")

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.NOTE)
    title = models.CharField(max_length=80)
    folder = models.TextField(blank=True, default="", help_text="A path with slashes, which only the GM is shown.")
    tags = models.TextField(blank=True, help_text="One on each line.")
    visibility = models.CharField(max_length=5)
    readers = models.TextField(blank=True, default="", help_text="The ids of the players to whom a GM's page is open.")
    body = models.TextField(blank=True)
    public_body = models.TextField(blank=True, help_text="Without the GM's passages. Players' queries read only this.")
    archived = models.BooleanField(default=False)
    binned = models.DateTimeField(null=True, help_text="Only an archived page goes to the bin.")
    changed = models.DateTimeField(default=timezone.now)
    public_changed = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title


class PageVersion(models.Model):
    """A version holds the title and the text that a page of the journal had after one edit."""

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="versions")
    title = models.CharField(max_length=80)
    body = models.TextField(blank=True)
    author_name = models.CharField(max_length=40)
    at = models.DateTimeField(default=timezone.now)
    public = models.BooleanField(help_text="It changed what the table could read.")
    withdrawn = models.BooleanField(default=False, help_text="The players' history has started again since.")

    def __str__(self) -> str:
        return f"{self.title} at {self.at}"


class IndexedTitle(models.Model):
    """This is one line of the journal's index, which `campaigns.journal.link_index` keeps."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=80, help_text="A name and every link that may lead to it have the same key.")
    title = models.TextField(help_text="Folded.")
    public = models.BooleanField(help_text="A player who reads the page may know it.")

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["campaign", "key"], name="%(class)s_by_key")]

    def __str__(self) -> str:
        return self.title


class PageName(IndexedTitle):
    """This is a name that leads to a page: its title, a former title or an alias."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="names")


class PageLink(IndexedTitle):
    """This is a title that a page links to."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="links")


class Webhook(models.Model):
    """A webhook connects a campaign to a Discord channel, and records how far the log has been posted there."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    path = models.CharField(max_length=240, help_text="A secret: whoever has it can post to the channel.")
    thread = models.CharField(max_length=25, blank=True)
    language = models.CharField(max_length=4)
    talk = models.BooleanField(default=False, help_text="The main channel's public talk is posted too.")
    revision = models.PositiveIntegerField(help_text="The log has been read up to here.")
    behind = models.BooleanField(default=False, help_text="Lines may be waiting to be posted, edited or deleted.")
    not_before = models.DateTimeField(
        default=timezone.now, help_text="Discord's wait, a back-off, or a process's lease."
    )
    failures = models.PositiveSmallIntegerField(default=0)
    stopped = models.BooleanField(default=False)
    last_status = models.PositiveSmallIntegerField(null=True)
    last_posted = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"webhook of {self.campaign_id}"


class DiscordMessage(models.Model):
    """This is a message that a webhook has posted, and can therefore edit or delete."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="messages")
    discord_id = models.CharField(max_length=25)
    outdated = models.BooleanField(default=False, help_text="One of its lines has changed since Discord was told.")
    refused = models.BooleanField(default=False, help_text="Discord would not take the last correction.")

    def __str__(self) -> str:
        return f"message {self.discord_id}"


class DiscordLine(models.Model):
    """This is one line that an entry of the log has on Discord, or is waiting to have."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="lines")
    message = models.ForeignKey(DiscordMessage, models.SET_NULL, null=True, related_name="lines")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="discord_lines")
    edition = models.PositiveIntegerField(help_text="The entry's edition that the text was made from.")
    text = models.TextField(blank=True, help_text="It is empty while the entry has nothing to say here.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
