"""Scenes, the stage that shows them, and the notes that open beside it."""
