"""Membership, the one write path with its log and undo, and the live feed."""
