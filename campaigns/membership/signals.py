"""These signals tell other apps what happens to a member. Each is sent inside the write that makes the change."""

from django.dispatch import Signal

losing_characters = Signal()
"""A member is about to lose their `characters`. The signal also carries the `seat` that they still have."""

member_matched = Signal()
"""The GM has said that a `former` member of an imported campaign is the member with this `user_id`."""
