"""This package holds the table page, with its scenes, its travel and its films."""
