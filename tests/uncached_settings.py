"""For a server that draws every part afresh."""

from alpha_site.settings import *  # noqa: F403

ROOM_FOR_PARTS = 0
