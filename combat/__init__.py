"""Encounters, their boards and their forecasts."""
