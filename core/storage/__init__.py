"""Keeping a campaign's state: the write path, snapshots to read from, and undo."""
