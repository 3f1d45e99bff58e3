"""The tables that every feature stands on: campaigns, their members, their states and their log."""

import json
from typing import Any, ClassVar

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.keys import new_id
from accounts.models import User
from core.storage import formats
from core.storage.kinds import Kind, KindManager
from rules.core.channels import channel_of
from rules.core.events import NIGHT_BEGAN, Event, widest
from rules.core.game import Game
from rules.core.goods import stash
from rules.core.groups.state import Groups as GroupsState
from rules.core.stage.state import GroupStage as GroupStageState
from rules.core.time import clock
from rules.registry import GAMES

APP_LABEL = "campaigns"
"""The tables and migrations of these models belong to the `campaigns` app."""


class Unescaped(json.JSONEncoder):
    """Writes compact JSON with Chinese characters left as they are, so that SQLite can search the text for them."""

    def __init__(self, **options: Any) -> None:
        options.update(ensure_ascii=False, separators=(",", ":"))
        super().__init__(**options)


class Role(models.TextChoices):
    """What a member may do. The GM sees and changes everything, and a spectator only watches."""

    GM = "gm", _("GM")
    PLAYER = "player", _("Player")
    SPECTATOR = "spectator", _("Spectator")


class Campaign(models.Model):
    """One group's game. Its states are in `Record`, and its history is in `Entry`.

    A person's vault is a campaign too, with one player and no GM. Their own characters then need no code of their own.
    """

    id = models.CharField(primary_key=True, max_length=16, default=new_id, editable=False)
    name = models.CharField(max_length=80)
    system = models.CharField(max_length=20)
    revision = models.PositiveIntegerField(default=0, help_text="Every write begins by raising this; it is the lock.")
    house_rules = models.TextField(default="{}", help_text="A JSON merge patch over the game's starter ruleset.")
    house_format = models.PositiveSmallIntegerField(default=1)
    house_stamp = models.PositiveIntegerField(default=0, help_text="The revision that gave it these house rules.")
    handout = models.CharField(max_length=16, blank=True, help_text="The id of the page that is on every screen.")
    handout_at = models.PositiveIntegerField(default=0, help_text="The revision that showed it.")
    has_split = models.BooleanField(default=False, help_text="Until its party first splits, no groups are looked up.")
    created = models.DateTimeField(default=timezone.now)
    key = models.CharField(max_length=64, blank=True, help_text="A digest of the request that made it, for a retry.")
    vault_of = models.ForeignKey(
        User,
        models.CASCADE,
        null=True,
        related_name="vaults",
        help_text="It is no table, but where they keep characters.",
    )
    archived = models.BooleanField(default=False, help_text="It is folded away on the home page.")
    binned = models.DateTimeField(null=True, help_text="From then on, it is not there for anyone.")
    stored = models.PositiveBigIntegerField(default=0, help_text="In bytes, as measured, with every large write since.")
    measured_at = models.PositiveIntegerField(default=0, help_text="The revision at which it was measured.")

    class Meta:
        app_label = APP_LABEL
        constraints = [
            models.UniqueConstraint(fields=["key"], condition=~models.Q(key=""), name="one_campaign_a_key"),
            models.UniqueConstraint(fields=["vault_of", "system"], name="one_vault_a_game"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def game(self) -> Game:
        return GAMES[self.system]

    @property
    def house_rules_now(self) -> str:
        """The JSON text of the house rules, upgraded to the current format."""
        return formats.upgraded_text("house_rules", self.house_rules, self.house_format)


class Membership(models.Model):
    """Gives a user a role in a campaign."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        app_label = APP_LABEL
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each")]

    def __str__(self) -> str:
        return f"{self.user} in {self.campaign}"


class Record(models.Model):
    """Holds one undoable state, such as a character or an encounter. Each kind of state has a proxy of this model.

    The state is JSON in a text column, because PostgreSQL's jsonb would reorder its keys.
    """

    key = models.CharField(max_length=24, unique=True, help_text="The id that the outside world knows.")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="records", db_index=False)
    kind = models.CharField(max_length=12)
    state = models.TextField(blank=True, help_text="Empty once its creation has been undone.")
    format = models.PositiveSmallIntegerField()
    stamp = models.PositiveIntegerField(help_text="The revision whose change gave it this state. Undo winds it back.")
    collection = models.CharField(
        max_length=24, db_column="shelf", help_text="Follows from the state, so that lists need not read it all."
    )

    class Meta:
        app_label = APP_LABEL
        ordering = ["id"]
        indexes = [models.Index(fields=["campaign", "collection", "stamp"], name="campaigns_r_campaig_f5ebb3_idx")]

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"


class Clock(Record):
    """This record holds the time in a campaign's story."""

    objects: ClassVar[KindManager] = KindManager(Kind("clock", clock.Clock, path="clock"))

    class Meta:
        app_label = APP_LABEL
        proxy = True


class Stash(Record):
    """This record holds the goods that the party owns together."""

    objects: ClassVar[KindManager] = KindManager(Kind("stash", stash.Stash, path="stash"))

    class Meta:
        app_label = APP_LABEL
        proxy = True


class Groups(Record):
    """This record says who is with whom while the party is split."""

    objects: ClassVar[KindManager] = KindManager(Kind("groups", GroupsState))

    class Meta:
        app_label = APP_LABEL
        proxy = True


class GroupStash(Record):
    """This record holds what one group of a split party has gathered. Every world has those of the present groups."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "group_stash",
            stash.GroupStash,
            collection=lambda _stash: "stashes",
            companions=lambda snapshot, _states: snapshot.load(snapshot.groups.stash_ids.values(), stash.GroupStash),
        )
    )

    class Meta:
        app_label = APP_LABEL
        proxy = True


class GroupStage(Record):
    """This record holds what one group of a split party is shown. Every world has those of the present groups."""

    objects: ClassVar[KindManager] = KindManager(
        Kind(
            "group_stage",
            GroupStageState,
            collection=lambda stage: "old_stages" if stage.ended else "stages",
            preloaded=("stages",),
            images=lambda stage: [stage.scene.image] if stage.scene else [],
            companions=lambda snapshot, _states: snapshot.load(snapshot.groups.ids, GroupStageState),
        )
    )

    class Meta:
        app_label = APP_LABEL
        proxy = True


class Entry(models.Model):
    """One write in a campaign's log. It holds the events that tell what happened, and all that an undo needs.

    `core.storage.undo` explains how `stamps` and `before` are used.
    """

    class Kind(models.TextChoices):
        ACTION = "action"
        UNDO = "undo"
        REDO = "redo"

    EVERYONE = "*"
    """This is the value of `readers` if every member may read some of the entry."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    revision = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    author_name = models.CharField(max_length=40)
    former_author = models.CharField(
        max_length=16, blank=True, default="", help_text="After an import, the `old_id` of whoever wrote it."
    )
    via = models.CharField(max_length=40, blank=True, default="", help_text="The bot that acted for its author.")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=6, choices=Kind, default=Kind.ACTION)
    format = models.PositiveSmallIntegerField()
    events = models.JSONField(default=list, encoder=Unescaped)
    channel = models.CharField(max_length=7, default="game", help_text="Follows from its events.")
    omitted = models.BooleanField(default=False, help_text="The GM has struck it from the replay.")
    opens_night = models.BooleanField(default=False)
    readers = models.TextField(blank=True, help_text="Who besides the GM may read any of it: * or user ids.")
    dice = models.JSONField(default=list)
    entered = models.BooleanField(default=False)
    revealing = models.BooleanField(default=False, help_text="It showed its author something: only the GM undoes it.")
    stamps = models.JSONField(default=dict, help_text="For each record it touched, the stamps before and after.")
    before = models.BinaryField(default=b"", help_text="The states it replaced, compressed.")
    in_force = models.BooleanField(default=False, db_column="live", help_text="It changed states, and is not undone.")
    struck = models.BooleanField(default=False, help_text="It was taken back, though it has no states to restore.")
    edition = models.PositiveIntegerField(default=0, help_text="Raised whenever its events are rewritten.")
    targets = models.JSONField(default=list, help_text="For an undo or redo, the revisions of the actions.")
    quotes = models.PositiveIntegerField(null=True, help_text="The revision of the line that it answers.")
    key = models.CharField(max_length=64, blank=True, help_text="A digest of its author and idempotency key.")
    request = models.CharField(max_length=64, blank=True, help_text="A digest of the request that came with the key.")
    result = models.JSONField(default=dict)

    class Meta:
        app_label = APP_LABEL
        verbose_name_plural = "entries"
        indexes = [
            models.Index(fields=["campaign", "revision"], condition=models.Q(opens_night=True), name="game_nights"),
            models.Index(fields=["campaign", "channel", "revision"], name="channels"),
            models.Index(fields=["campaign", "revision"], condition=models.Q(in_force=True), name="in_force"),
            models.Index(fields=["campaign"], condition=models.Q(edition__gt=0), name="rewritten"),
            models.Index(fields=["campaign"], condition=models.Q(quotes__isnull=False), name="quoting"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["campaign", "revision"], name="one_entry_a_revision"),
            models.UniqueConstraint(fields=["campaign", "key"], condition=~models.Q(key=""), name="one_entry_a_key"),
        ]

    def __str__(self) -> str:
        return f"revision {self.revision}"

    @property
    def undone(self) -> bool:
        """Whether the entry has been taken back, either by striking it out or by restoring what it replaced."""
        return self.struck or (bool(self.stamps) and not self.in_force)

    @property
    def is_bare_roll(self) -> bool:
        """Whether this is a roll that changed no state. Undoing such a roll only strikes it out."""
        return self.kind == self.Kind.ACTION and bool(self.dice) and not self.stamps

    def tell(self, events: list[Event]) -> None:
        """Sets the entry's events, and the fields that follow from them. It does not save the entry."""
        readers = widest(*(event.readers for event in events))
        self.events = [event.model_dump(mode="json", exclude_defaults=True) for event in events]
        self.readers = self.EVERYONE if readers is None else " ".join(readers)
        self.channel = channel_of(events, self.campaign.game.log.story)
        self.opens_night = any(event.code == NIGHT_BEGAN for event in events)
