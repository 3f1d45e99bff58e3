"""What happens to members, for the apps above this one that keep something of theirs. Each is sent in the write."""

from django.dispatch import Signal

losing_characters = Signal()
"""A member is about to lose their `characters`. It comes with the `seat` that they still have."""

member_matched = Signal()
"""The GM has said that a `former` member of an imported campaign is the member with this `user_id`."""
