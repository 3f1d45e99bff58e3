"""Keeps a campaign's state in the database.

A good order to read it in is the order in which a command meets it:

- `commands` turns JSON into a command, and hands it to the rules.
- `writes` locks the campaign, saves what has changed, and logs it.
- `snapshot` reads the campaign as it is at one revision.
- `kinds`, `records` and `formats` say how a state is stored.
- `undo` and `rewinds` put back what a write replaced.
"""
