"""Says by which ways one member can be reached, and hands a message to each of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from django.urls import reverse

from campaigns.models import Webhook
from campaigns.notifications import devices, push
from campaigns.notifications.messages import Message
from campaigns.notifications.models import Mention, PendingMention
from campaigns.notifications.push import Notification, Push
from core.models import Campaign, Membership
from core.web.language import in_language

Chooser = Callable[[list[str], datetime], Message | None]
"""Takes the topics that a device or a mention is for and when it was set up. Returns the message for it, or None."""


@dataclass
class Addressed:
    """These are the forms in which one message goes to one member."""

    pushes: list[Push] = field(default_factory=list)
    mention: PendingMention | None = None
    """The courier posts this once it has been saved."""


class Recipient:
    """A recipient is a member with the devices and the Discord mention that they have asked for."""

    def __init__(self, campaign: Campaign, member: Membership) -> None:
        self.campaign = campaign
        self.devices = devices.listening(member.user_id, campaign.id)
        self.mention = Mention.objects.filter(member=member, member__user__is_active=True).first()
        self.webhook = None
        if self.mention:
            self.webhook = Webhook.objects.filter(campaign=campaign, stopped=False).first()

    def address(self, choose: Chooser) -> Addressed:
        """Words a message for each device and for Discord. `choose` is called with the language of each active."""
        addressed = Addressed()
        for device in self.devices:
            with in_language(device.language):
                message = choose(device.topics, device.created)
            if message:
                addressed.pushes.append(push.encrypt(device, self._notification(message)))

        if self.mention and self.webhook:
            with in_language(self.mention.language):
                message = choose(self.mention.topics, self.mention.created)
            if message and message.public_text:
                addressed.mention = PendingMention(
                    webhook=self.webhook, mention=self.mention, key=message.key, text=message.public_text
                )
        return addressed

    def _notification(self, message: Message) -> Notification:
        table = reverse("table", args=[self.campaign.id])
        return Notification(self.campaign.name, message.text, table, tag=f"{self.campaign.id} {message.topic}")
