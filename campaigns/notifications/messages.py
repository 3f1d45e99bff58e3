"""Words a wait or a line of talk as a message for one member, in the language that is active."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from campaigns import queries
from campaigns.log import emphasis
from campaigns.notifications.beginnings import beginning_of
from campaigns.notifications.waits import Wait, viewer_of, waits_for
from core import log
from core.models import Entry, Membership
from core.storage.snapshot import Snapshot
from core.web.language import current_language
from rules.characters import Viewer
from rules.core.channels import SPOKEN
from rules.core.events import Event
from rules.core.text import say

Topic = Literal["turn", "check", "whisper", "name"]
TOPICS: tuple[Topic, ...] = get_args(Topic)

LONGEST_QUOTE = 200
LINE_PREFIX = "line "
"""The key of a message about a line is this and the line's revision."""


@dataclass(frozen=True)
class Message:
    """This is one thing that a member may be told."""

    key: str
    """It is the same for as long as the wait lasts, and in every language."""
    topic: Topic
    at: datetime
    """This is when the wait began, or the line was said."""
    text: str
    """Only its reader may see this."""
    public_text: str | None
    """This may be posted to the table's channel. It is None if the table may not even know that there is a message."""


def _is_known_to_all(snapshot: Snapshot, character_id: str) -> bool:
    """Returns whether a character is one of the party whom every player knows to be there."""
    world = snapshot.seen_by(Viewer()).world([character_id])
    character = world.characters[character_id]
    return not character.npc and world.known_to(character) is None


def about_wait(snapshot: Snapshot, wait: Wait) -> Message:
    """Returns the message that tells a player of a wait."""
    language = current_language()
    beginning = beginning_of(snapshot, wait)
    title = say(wait.title, language)

    topic: Topic
    if wait.what == "check":
        topic = "check"
        # One call is one message, however many of the player's characters it asks.
        key = f"check {wait.call}"
        title = _("The GM calls for a check: %(check)s") % {"check": title}
    else:
        topic = "turn"
        # A contest may wait twice for one character: for their play, and then for a private choice.
        key = f"{wait.what} {wait.character} {beginning.revision} {wait.private}"

    # While the party is split, only a character's own group knows whether they have acted yet.
    is_secret = wait.private or bool(snapshot.groups.groups)
    is_public = beginning.public and not is_secret and _is_known_to_all(snapshot, wait.character)
    text = f"{title} · {say(wait.character_name, language)}"
    # The public text names no character, so nothing has to be taken back from the channel if one is hidden later.
    return Message(key, topic, beginning.at, text, title if is_public else None)


def about_waits(snapshot: Snapshot, member: Membership) -> list[Message]:
    """Returns a message for each thing that waits for a member."""
    return [about_wait(snapshot, wait) for wait in waits_for(snapshot, viewer_of(snapshot, member))]


def _says_name(text: str, name: str) -> bool:
    """Returns whether a text has a name in it. Chinese has no spaces, so only Latin letters make a longer word."""
    # A single character is in too many words, so it counts only after an @.
    at_sign = "[@＠]" if len(name) == 1 else ""
    pattern = at_sign + re.escape(name)
    if name.isascii():
        pattern = rf"(?<![A-Za-z]){pattern}(?![A-Za-z])"
    return re.search(pattern, text, re.IGNORECASE) is not None


def _is_whispered_to(event: Event, viewer: Viewer) -> bool:
    """Returns whether a line is addressed to the viewer. The GM reads every whisper, but is not told of each."""
    if event.code == "whispered":
        return viewer.id in (event.readers or ())
    is_said_in_secret = event.values.get("channel") == "whisper"
    return viewer.gm and is_said_in_secret


def _quote(entry: Entry, event: Event) -> str:
    """Returns the start of a line, after the name of whoever said it."""
    words = Truncator(emphasis.without_stars(event.values["text"])).chars(LONGEST_QUOTE)
    if event.values.get("manner") == "narration":
        return words
    speaker = say(event.values.get("speaker") or entry.author_name, current_language())
    return speaker + _(": ") + words


def about_line(snapshot: Snapshot, member: Membership, entry: Entry) -> Message | None:
    """Returns the message for a line that is whispered to a member or says their name, or None for any other."""
    if entry.undone or entry.author_id == member.user_id:
        return None
    viewer = viewer_of(snapshot, member)
    key = f"{LINE_PREFIX}{entry.revision}"
    for event in log.events_of(entry):
        if event.code not in SPOKEN or not viewer.among(event.readers):
            continue
        if _is_whispered_to(event, viewer):
            text = _("Whisper · %(line)s") % {"line": _quote(entry, event)}
            return Message(key, "whisper", entry.at, text, public_text=None)

        words = event.values["text"]
        says_user = _says_name(words, member.user.name)
        named = [own for own in queries.own_characters(snapshot, viewer) if _says_name(words, own.name)]
        if not says_user and not named:
            continue
        # A mention for a hidden character's name would tell the channel whose that character is.
        name_is_public = says_user or any(_is_known_to_all(snapshot, character.id) for character in named)
        public_text = None
        if event.readers is None and name_is_public:
            public_text = _("Someone said your name.")
        return Message(key, "name", entry.at, _quote(entry, event), public_text)
    return None


def most_public(messages: list[Message]) -> Message | None:
    """Returns one of some messages, and a public one if it can. A secret wait then changes nothing on Discord."""
    return min(messages, key=lambda message: message.public_text is None, default=None)


def with_key(snapshot: Snapshot, member: Membership, key: str) -> Message | None:
    """Returns a message as it reads now, or None if its wait is over or its line has been taken back."""
    if key.startswith(LINE_PREFIX):
        entry = snapshot.campaign.entries.filter(revision=int(key.removeprefix(LINE_PREFIX))).first()
        return about_line(snapshot, member, entry) if entry else None
    return most_public([message for message in about_waits(snapshot, member) if message.key == key])
