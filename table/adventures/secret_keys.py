"""Gives an adventure's secret entries keys that nobody can guess, such as `monk--` followed by a random id.

A sheet shows the entry that its key names, and a player can bring in a sheet with any key.
"""

import re

from accounts.keys import new_id

ADDED_ID = re.compile("--[a-z2-9]{16}")
ROOM_BEFORE_THE_ID = 22


def unguessable(key: str) -> str:
    """Returns the key with a random id added, unless an earlier arrival has given it one."""
    if ADDED_ID.search(key):
        return key
    return f"{key[:ROOM_BEFORE_THE_ID]}--{new_id()}"


def without_added_ids(text: str) -> str:
    """Returns a key, or JSON that holds keys, as its author wrote it."""
    return ADDED_ID.sub("", text)
