"""This app holds characters: their creation, their sheets, their notes and their portraits."""
