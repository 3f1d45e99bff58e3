"""What passes between a view, the renderer and the hub."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rules.base import Frozen

HEADER = "X-Stream"


class Subscription(Frozen):
    campaign: str
    user: str
    role: str
    language: str
    page: str | None = None
    """None for the API's stream, which carries revisions alone."""
    subject: str = ""
    token: str | None = None
    session: str | None = None
    """A page's stream belongs to the session that opened it, as the API's does to its token."""
    password_stamp: str | None = None
    """The session's hash of the user's password. A new password leaves it behind, and so ends the stream."""


@dataclass(frozen=True)
class Frame:
    revision: int
    regions: dict[str, str] = field(default_factory=dict)


Deliver = Callable[[Subscription, Frame | None], None]
"""Takes each frame as soon as it is drawn, or None for a subscription that has ended."""
