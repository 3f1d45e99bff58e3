"""The film that a team is in, with its missions."""
