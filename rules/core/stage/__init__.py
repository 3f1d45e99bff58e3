"""Scenes, and the stage that shows one of them. They are the same in every game."""
