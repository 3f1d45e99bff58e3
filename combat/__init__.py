"""Encounters and the table page."""
